// Where the unit shapes go to become the round ones that scenes and particle files speak of.
#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "raytrace/scene/shapes.hpp"

namespace raytrace {

/// Two unit vectors that make a right-handed frame with the unit vector `axis`. The first is level.
inline std::pair<glm::dvec3, glm::dvec3> axes_around(const glm::dvec3& axis) {
  const bool upright = std::hypot(axis.x, axis.z) < 1e-12;
  const glm::dvec3 level = upright ? glm::dvec3(1, 0, 0) : glm::normalize(glm::dvec3(axis.z, 0, -axis.x));
  return {level, glm::cross(axis, level)};
}

/// Of a cylinder or cone, whose ends must differ.
inline Placement rod_placement(const glm::dvec3& from, const glm::dvec3& to, double radius) {
  const auto [u, v] = axes_around(glm::normalize(to - from));
  return {u * radius, v * radius, to - from, from};
}

/// Its shaft and its head, without looks. The ends must differ.
inline std::array<Shape, 2> arrow_parts(const glm::dvec3& from, const glm::dvec3& to, double radius,
                                        std::optional<double> head_radius = {},
                                        std::optional<double> head_length = {}) {
  const double width = head_radius.value_or(2.6 * radius);
  const double share = head_length.value_or(2.8 * width) / glm::distance(from, to);
  const glm::dvec3 neck = to + (from - to) * std::min(share, head_length ? 0.999 : 0.6);
  return {{{Shape::Form::cone, rod_placement(from, neck, radius)},
           {Shape::Form::cone, rod_placement(neck, to, width), 0}}};
}

/// A ball has its poles on z, and a sphere on y.
inline Placement ball_placement(const glm::dvec3& center, double radius) {
  return {glm::dvec3(radius, 0, 0), glm::dvec3(0, 0, -radius), glm::dvec3(0, radius, 0), center};
}

}  // namespace raytrace
