#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "raytrace/scene/shapes.hpp"
#include "statement.hpp"

namespace raytrace::language {

/// A placement, and what it does to a sphere.
struct Transform {
  Placement placement{1};
  double even_scale = 1;  ///< 0 if it stretches some directions more than others
  bool turns = false;     ///< an axis changes its direction

  glm::dvec3 point(const glm::dvec3& p) const { return placement * glm::dvec4(p, 1); }
  glm::dvec3 vector(const glm::dvec3& v) const { return placement * glm::dvec4(v, 0); }
  /// Of unit length, as the next one is.
  glm::dvec3 direction(const glm::dvec3& v) const;
  glm::dvec3 normal(const glm::dvec3& n) const;
  /// What becomes of lengths that have no direction.
  double mean_scale() const;
  /// First `inner`, then this.
  Placement operator*(const Placement& inner) const;
};

/// The material on a shape under this placement, whose solid patterns grow with it.
Material enlarged(Material material, const Placement& placement);

/// The `translate`, `rotate` and `scale` of one statement.
class TransformValues {
 public:
  /// Offers its names to the statement, and reads the value of the one that matches.
  void read(Statement& s) {
    if (!s.matched()) read_value(s);
  }

  bool is_given() const { return given_; }
  /// Scale, rotation, translation, and then `outer`.
  Transform within(const Transform& outer, const Statement& s) const;

 private:
  void read_value(Statement& s);

  glm::dvec3 translation_{0};
  glm::dvec3 degrees_{0};
  glm::dvec3 scale_{1};
  bool given_ = false;
};

/// These throw a Fault for what transforms have taken out of the range that a scene may use.
void check_position(const glm::dvec3& position, const Statement& s);
void check_length(double length, const Statement& s);
void check_placement(const Placement& placement, const Statement& s);

}  // namespace raytrace::language
