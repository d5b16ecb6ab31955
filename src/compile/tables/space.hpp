#pragma once

#include <cmath>

#include "raytrace/scene/shapes.hpp"

namespace raytrace {

/// Floats are precise near zero, so each model has an origin and a unit of its own. The world's origin is
/// where the camera's rays start, and its unit is about the size of the view. Rounding errors then stay far
/// below a pixel, wherever and however large the scene is.
struct Space {
  glm::dvec3 origin{0};
  double scale = 1;

  /// Scaling by a power of two rounds nothing.
  static Space around(const glm::dvec3& origin, double size) {
    return {origin, std::exp2(-std::round(std::log2(size)))};
  }

  glm::dvec3 operator()(const glm::dvec3& point) const { return (point - origin) * scale; }
  Placement operator()(const Placement& placement) const {
    return {placement[0] * scale, placement[1] * scale, placement[2] * scale, (*this)(placement[3])};
  }

  /// The way back out of it.
  Placement undoing() const {
    Placement back(1 / scale);
    back[3] = origin;
    return back;
  }
};

}  // namespace raytrace
