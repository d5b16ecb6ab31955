// Surfaces that coincide would win by chance of rounding, so some move by a few rounding errors: glass
// swells into what it touches, and flat shapes lift off what they are laid on.
#pragma once

#include <vector>

#include "scene/extent.hpp"
#include "view.hpp"

namespace raytrace {

/// How far a glass solid swells, if its coordinates in the kernel's space reach this far.
double glass_swelling(double reach, std::uint32_t object);

/// The placement, in the kernel's space, of a glass solid within `bounds`.
Placement swollen(const Placement& placement, const Bounds& bounds, std::uint32_t object);

/// For each of a group's shapes, how far it moves along the cross product of its first two axes. A flat shape
/// lifts toward the eye, above the larger ones and the solids that it lies on; on a solid's far side,
/// outward. `eye` and the result are in the kernel's space.
std::vector<double> lifts_of(const std::vector<Shape>& shapes, const Space& space, const glm::dvec3& eye,
                             const std::vector<Material>& materials);

}  // namespace raytrace
