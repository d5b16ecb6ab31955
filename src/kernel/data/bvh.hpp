// Wide bounding volume hierarchies as the kernel reads them.
#pragma once

#include <cstdint>

#include "lanes/vec3.hpp"

namespace raytrace::kernel {

/// A child of a BVH node: a node's index, or if negative a leaf, which is a run of rows.
using Link = std::int32_t;
constexpr Link no_link = INT32_MIN;
constexpr int leaf_size_bits = 4;
constexpr std::int32_t max_rows = (1 << (31 - leaf_size_bits)) - 2;
constexpr int max_tree_depth = 24;

/// A node has `Kernel::tree_width` children, and is these arrays of that length, one after another.
/// An unused child has an inverted box.
enum NodeArray {
  low_x,
  high_x,
  low_y,
  high_y,
  low_z,
  high_z,
  links,
  /// Four bits for each octant of directions (bit 0: toward -x, and so on) name the children, far to near.
  far_to_near,
  node_array_count
};

struct Bvh {
  const float* nodes = nullptr;
  Link root = no_link;
  Vec3<float> low{}, high{};
};

/// Its boxes lie along three perpendicular unit vectors of its own.
struct OrientedBvh {
  Bvh bvh;
  Vec3<float> x, y, z;
};

}  // namespace raytrace::kernel
