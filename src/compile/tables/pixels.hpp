// Reading and shrinking pictures, for textures and skies.
#pragma once

#include <array>
#include <glm/ext/vector_int2_sized.hpp>

#include "base/parallel.hpp"
#include "base/srgb.hpp"
#include "raytrace/scene/material.hpp"

namespace raytrace {

/// `is_color` says that 8-bit values are sRGB.
class LinearPixels {
 public:
  LinearPixels(const Bitmap& bitmap, bool is_color) : bitmap_(bitmap) {
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      const float value = static_cast<float>(i) / 255;
      levels_[i] = is_color ? srgb_to_linear(value) : value;
    }
  }

  Color at(std::size_t x, std::size_t y) const {
    const std::size_t i = 3 * (y * bitmap_.width + x);
    if (bitmap_.bytes.empty()) return {bitmap_.floats[i], bitmap_.floats[i + 1], bitmap_.floats[i + 2]};
    return {levels_[bitmap_.bytes[i]], levels_[bitmap_.bytes[i + 1]], levels_[bitmap_.bytes[i + 2]]};
  }

 private:
  const Bitmap& bitmap_;
  std::array<float, 256> levels_{};
};

/// Calls `visit(x, y)` for each pixel, on several threads.
template <class Visit>
void for_each_pixel(std::size_t width, std::size_t height, const Visit& visit) {
  constexpr std::size_t rows_per_task = 16;
  in_parallel(
      height,
      [&](std::size_t first, std::size_t last) {
        for (std::size_t y = first; y < last; ++y) {
          for (std::size_t x = 0; x < width; ++x) visit(x, y);
        }
      },
      rows_per_task);
}

/// The mean of `value(x, y)` over the part of a `from` grid that one cell of a `to` grid covers.
template <class Value>
auto mean_under(glm::ivec2 cell, glm::ivec2 to, glm::ivec2 from, const Value& value) {
  const glm::i64vec2 first = glm::i64vec2(cell) * glm::i64vec2(from) / glm::i64vec2(to);
  const glm::i64vec2 last =
      (glm::i64vec2(cell + 1) * glm::i64vec2(from) + glm::i64vec2(to - 1)) / glm::i64vec2(to);
  decltype(value(0, 0)) sum{0};
  for (auto y = first.y; y < last.y; ++y) {
    for (auto x = first.x; x < last.x; ++x) sum += value(x, y);
  }
  return sum / static_cast<float>((last.x - first.x) * (last.y - first.y));
}

}  // namespace raytrace
