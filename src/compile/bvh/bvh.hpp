// Wide bounding volume hierarchies, built top-down by the binned surface area heuristic (Wald 2007).
#pragma once

#include <tbb/concurrent_vector.h>

#include <array>
#include <bit>
#include <glm/vec3.hpp>
#include <limits>

#include "compile/tables/storage.hpp"
#include "kernel/data/bvh.hpp"
#include "raytrace/base/big_vector.hpp"

namespace raytrace {

struct Box {
  /// x, y, z and a spare, in one register.
  using Corner [[gnu::vector_size(16)]] = float;

  Corner low, high;

  static Box empty() {
    constexpr float far = std::numeric_limits<float>::infinity();
    return {Corner{far, far, far, far}, Corner{-far, -far, -far, -far}};
  }

  /// The box of the thing numbered `id`. The number hides in the spare, as the bits of an ordinary float.
  static Box of(const glm::vec3& low, const glm::vec3& high, std::size_t id) {
    return {Corner{low.x, low.y, low.z, std::bit_cast<float>(static_cast<std::uint32_t>(id) | id_tag)},
            Corner{high.x, high.y, high.z, 0}};
  }
  std::uint32_t id() const { return std::bit_cast<std::uint32_t>(float{low[3]}) & ~id_tag; }

  void add(const Box& other) {
    low = low < other.low ? low : other.low;
    high = high > other.high ? high : other.high;
  }

  float half_area() const {
    const Corner size = high - low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }

  static constexpr std::uint32_t id_tag = 1U << 30;
};

struct TreeNode {
  int size = 0;
  std::array<Box, kernel::max_lanes> boxes;
  std::array<kernel::Link, kernel::max_lanes> links;
  std::array<std::uint32_t, kernel::max_lanes> far_to_near;  ///< as `kernel::NodeArray` describes it
};

struct Tree {
  tbb::concurrent_vector<TreeNode> nodes;  ///< a parent comes before its children
  kernel::Link root = kernel::no_link;
  Box bounds = Box::empty();
  BigVector<std::uint32_t> order;  ///< the id of each row; leaves are runs of rows
};

/// The tree's shape does not depend on the threads. If it `may_be_list`, up to `max_lanes` boxes make a
/// single leaf, whatever the width. Otherwise the root is a node.
Tree build_tree(BigVector<Box> boxes, int width, int leaf_size, bool may_be_list = false);

/// The nodes in the kernel's layout, for rows that start at `first_row`.
kernel::Bvh pack_tree(const Tree& tree, int width, std::size_t first_row, Storage& storage);

/// A tree whose leaves are single rows, numbered as their boxes are.
kernel::Bvh tree_of_rows(BigVector<Box> boxes, int width, Storage& storage);

}  // namespace raytrace
