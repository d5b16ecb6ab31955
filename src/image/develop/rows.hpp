// Images are developed a row at a time, so that every step is a plain loop over floats in the cache.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "raytrace/image/film.hpp"

/// Also compiles a function's loops for AVX2, chosen when the program starts. The results are the same.
#if defined(__x86_64__) && defined(__GLIBC__)
#define RAYTRACE_WIDE_LOOPS __attribute__((target_clones("avx2", "default")))
#else
#define RAYTRACE_WIDE_LOOPS
#endif

namespace raytrace {

using ColorRow = std::array<std::vector<float>, 3>;

struct Row {
  explicit Row(int width) : alpha(width), cover(width) {
    color.fill(alpha);
    layer.fill(alpha);
  }

  ColorRow color;
  std::vector<float> alpha;
  ColorRow layer;  ///< Room to work in, like `cover`.
  std::vector<float> cover;
};

/// An image that is worked out on demand. `fill` may be called from several threads.
struct RowSource {
  int width;
  int height;
  bool has_alpha;
  bool is_color;  ///< Light, which 8-bit files hold as sRGB, rather than plain numbers.
  std::function<void(int y, Row&)> fill;

  int channels() const { return has_alpha ? 4 : 3; }
};

/// A row of the channel that comes `offset` after `channel`: 1 and 2 lead from red to green and blue.
inline const float* row_of(const Film& film, Channel channel, int y, int offset = 0) {
  const auto plane = film.plane(after(channel, offset));
  return plane.data() + static_cast<std::size_t>(y) * film.width();
}

/// Not-a-number gives `low`.
inline float bounded(float value, float low, float high) {
  const float raised = value > low ? value : low;
  return raised < high ? raised : high;
}

}  // namespace raytrace
