// Reading and shrinking pictures, for textures and skies.
#pragma once

#include <glm/exponential.hpp>
#include <glm/ext/vector_int2_sized.hpp>

#include "base/parallel.hpp"
#include "base/srgb.hpp"
#include "kernel/data/table.hpp"
#include "raytrace/scene/material.hpp"

namespace raytrace {

/// `is_color` says that whole numbers are sRGB.
class LinearPixels {
 public:
  LinearPixels(const Bitmap& bitmap, bool is_color)
      : bitmap_(bitmap), levels_(bitmap.words.empty() ? 256 : 65'536) {
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      const float value = static_cast<float>(i) / static_cast<float>(levels_.size() - 1);
      levels_[i] = is_color ? srgb_to_linear(value) : value;
    }
  }

  Color at(std::size_t x, std::size_t y) const {
    const std::size_t i = 3 * (y * bitmap_.width + x);
    const auto looked_up = [&](const auto& codes) {
      return Color(levels_[codes[i]], levels_[codes[i + 1]], levels_[codes[i + 2]]);
    };
    if (!bitmap_.bytes.empty()) return looked_up(bitmap_.bytes);
    if (!bitmap_.words.empty()) return looked_up(bitmap_.words);
    return {bitmap_.floats[i], bitmap_.floats[i + 1], bitmap_.floats[i + 2]};
  }

 private:
  const Bitmap& bitmap_;
  std::vector<float> levels_;
};

constexpr int packed_top = (1 << kernel::packed_bits) - 1;

/// Of a colour from 0 to 1.
inline std::int32_t packed_color(const Color& color) {
  const glm::ivec3 root = glm::sqrt(color) * static_cast<float>(packed_top) + 0.5F;
  return root.x | root.y << kernel::packed_bits | root.z << 2 * kernel::packed_bits;
}

inline Color unpacked_color(std::int32_t packed) {
  const glm::ivec3 levels(packed, packed >> kernel::packed_bits, packed >> 2 * kernel::packed_bits);
  const Color root = Color(levels & packed_top) / static_cast<float>(packed_top);
  return root * root;
}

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
