#include <algorithm>

#include "nudges.hpp"

namespace raytrace {

double glass_swelling(double reach, std::uint32_t object) {
  // Neighbours swell by different amounts, in case they share an outer face too.
  return reach * 4 * kernel::surface_margin * (2 + object % 4);
}

Placement swollen(const Placement& placement, const Bounds& bounds, std::uint32_t object) {
  const Bounds placed = Extent::of(bounds, placement).bounds();
  const glm::dvec3 furthest = glm::abs(placed.center()) + placed.half();
  Placement stretch(1);
  for (int axis = 0; axis < 3; ++axis) {
    // Only coordinates across a face blur it, so a wide, level sea rises no more than a glass of water.
    const double across = glm::dot(glm::abs(glm::normalize(placement[axis])), furthest);
    const double swelling = glass_swelling(std::max(across, std::min(glm::length(furthest), 1.0)), object);
    const double half = bounds.half()[axis] * glm::length(placement[axis]);
    const double growth = swelling / std::max(half, 100 * swelling);
    stretch[axis][axis] += growth;
    stretch[3][axis] = -growth * bounds.center()[axis];
  }
  return compose(placement, stretch);
}

}  // namespace raytrace
