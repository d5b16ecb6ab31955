// What the statements of shapes that are drawn as meshes have in common.
#pragma once

#include "formats/shapes/palette.hpp"
#include "formats/text/values/formula.hpp"
#include "statements.hpp"

namespace raytrace::language {

/// Adds the shape to the current group.
PlacedMesh& add_recipe(Recipe recipe, const Material& material, const Placement& placement,
                       const Statement& s, Context& context);
inline void add_recipe(Recipe recipe, const ShapeValues& values, const Statement& s, Context& context) {
  add_recipe(std::move(recipe), values.material.resolve(), values.transform(s).placement, s, context);
}

/// One or more points of two or three numbers each, with zeros for the rest.
std::vector<glm::dvec4> read_points(Statement& s, int parts);
/// Two numbers that differ.
glm::dvec2 read_interval(Statement& s);
const ColorMap& read_color_map(Statement& s);

/// `color_by`, `color_map` and `range`.
class Coloring {
 public:
  /// The formula is of x, y and z, and then of the shape's own parameters.
  Coloring(Variables& variables, std::vector<std::string_view> parameters)
      : variables_(&variables), parameters_(std::move(parameters)) {}

  /// Offers its names to the statement, and reads the value of the one that matches.
  void read(Statement& s);
  bool is_given() const { return formula_ != nullptr; }
  /// The statement's material, made to show the colours.
  Material material(const ShapeValues& values, const Statement& s) const;

  /// Gives the mesh its vertex colours, if there is a formula. `parameters_of` takes a vertex's UV.
  void paint(Mesh& mesh, const std::function<glm::dvec2(glm::dvec2)>& parameters_of = {}) const;

 private:
  Variables* variables_;  ///< only while the statement is read
  std::vector<std::string_view> parameters_;
  std::shared_ptr<const Formula> formula_;
  const ColorMap* map_ = nullptr;
  std::optional<glm::dvec2> range_;
};

}  // namespace raytrace::language
