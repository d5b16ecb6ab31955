// Cutting a set of boxes in two.
#pragma once

#include <span>

#include "bvh.hpp"

namespace raytrace {

struct BoxRun {
  std::span<Box> boxes;
  float area;  ///< an estimate for the box around them
};

struct Split {
  BoxRun lower, upper;
  int axis;
};

/// The cheapest cut, judged from at most about `sample_size` boxes. Neither part is empty.
Split split_by_area(std::span<Box> boxes, int leaf_size, std::size_t sample_size);

Split split_in_half(const BoxRun& run);

/// Sets the few boxes that span much of the scene apart, which a sample would miss. `lower` may be empty.
Split split_off_largest(std::span<Box> boxes);

}  // namespace raytrace
