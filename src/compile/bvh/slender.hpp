// Long, thin, slanted shapes, whose boxes are nearly empty. A bundle of them that share a direction gets a
// tree whose boxes lie along it. The others are cut into lengths, each with a box of its own (early split
// clipping, Ernst and Greiner 2007).
#pragma once

#include <glm/mat3x3.hpp>
#include <span>
#include <vector>

#include "bvh.hpp"

namespace raytrace {

/// All points within `radius` of a line between two points, which hold one shape.
struct Capsule {
  glm::vec3 from, to;
  float radius;
};

/// Whether a shape with this surface area wastes most of its box.
inline bool is_slender(const Box& box, float area) { return box.half_area() > 10 * area; }

struct Bundle {
  glm::mat3 axes;        ///< as columns
  BigVector<Box> boxes;  ///< along them
};

/// `boxes[i]` has the id i, and `capsules` go with the rising ids in `slender`. Takes the bundles' shapes out
/// of `boxes`, and cuts up what is worth it. Pieces keep their shape's id.
std::vector<Bundle> refine_slender(BigVector<Box>& boxes, std::span<const std::uint32_t> slender,
                                   std::span<const Capsule> capsules);

}  // namespace raytrace
