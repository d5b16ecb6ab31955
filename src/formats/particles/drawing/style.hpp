#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// How particles are drawn. Whatever is left unset is chosen from the file's first frame.
struct ParticleStyle {
  Material material = plastic();
  bool keep_color = false;  ///< all particles take the material's colour
  std::string color_by;     ///< a column or an expression; types and words each get their own colour
  std::string color_map;    ///< for a column of numbers
  std::optional<std::pair<double, double>> range;  ///< the values at the two ends of the colour map

  std::optional<double> radius;
  std::string radius_by;  ///< a column or an expression
  double radius_scale = 1;
  /// Radii for single types or elements, and colours for those or for single values of `color_by`.
  std::vector<std::pair<std::string, double>> radii;
  std::vector<std::pair<std::string, Color>> colors;

  std::string filter;  ///< an expression over the columns; a particle stays where it is not zero
  /// The value of a name in `filter` or `radius_by` that is no column.
  std::function<std::optional<double>(std::string_view name)> variables;

  std::optional<bool> bonds;  ///< ball-and-stick
  std::optional<double> bond_radius;
  std::optional<double> bond_length;  ///< the longest; if unset, from covalent radii or the spacing
  struct BondRule {
    std::string first, second;
    double length;
  };
  std::vector<BondRule> bond_rules;
  std::vector<std::string> polyhedra;                         ///< the elements or types at their centres
  std::vector<std::pair<std::string, std::string>> elements;  ///< of types

  std::string seeds;  ///< an expression; only residues within `seed_distance` of where it holds stay
  double seed_distance = 0;
  std::optional<bool> cartoon;
  std::optional<bool> surface;  ///< if unset, for a protein that is see-through
  bool water = false;           ///< beside a cartoon or a surface

  std::optional<bool> isosurface;
  std::optional<double> level;
  std::array<std::string, 3> arrows;  ///< columns or expressions
  std::optional<double> arrow_scale;

  bool whole_range = false;  ///< an automatic range covers all frames
  bool legend = false;
  bool scale_bar = false;
  bool tripod = false;
  bool timestep = false;

  std::optional<bool> periodic;  ///< see `fill_cells`
  std::optional<bool> cell;
  glm::ivec3 replicate{1};  ///< how many copies along each edge of the cell

  /// A `coat` that is 1, or 0 for particles so many that their highlights would be too small to see.
  static constexpr float automatic_coat = -1;
  static Material plastic() { return {.coat = automatic_coat, .coat_roughness = 0.25F}; }
};

/// What came of a frame.
struct Drawn {
  bool is_filtered_out = false;     ///< no particle passed
  std::optional<glm::dvec2> range;  ///< of the colour map, if one is used
  std::size_t count = 0;            ///< of the frame's particles, before the filter
};

}  // namespace raytrace
