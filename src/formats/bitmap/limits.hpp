// What every decoder holds a file to. The checks come before anything of the stated size is allocated.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <limits>
#include <string_view>

#include "raytrace/base/error.hpp"
#include "read_bitmap.hpp"

namespace raytrace {

inline void check_bitmap_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw Error("the image has no pixels");
  if (width > max_bitmap_side || height > max_bitmap_side || width * height > max_bitmap_pixels) {
    throw Error(fmt::format("{} x {} pixels is past the limit of {} on a side and {} in all", width, height,
                            max_bitmap_side, max_bitmap_pixels));
  }
}

/// `fewest_bytes` is what the pixels would take at the format's best compression.
inline void check_file_holds(std::string_view file, std::int64_t fewest_bytes) {
  if (std::ssize(file) < fewest_bytes) {
    throw Error("the file is cut off: it is too short for its size in pixels");
  }
}

/// Filters leave negative values beside a sun, and the sun itself overflows half floats.
inline float usable_radiance(float value) {
  constexpr float largest_half = 65'504;
  if (value == std::numeric_limits<float>::infinity()) return largest_half;
  return value > 0 ? value : 0;
}

}  // namespace raytrace
