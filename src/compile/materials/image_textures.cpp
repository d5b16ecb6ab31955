// A picture as a texture: packed texels, at every size from its own down to one.
#include <glm/exponential.hpp>
#include <numeric>

#include "compile/tables/pixels.hpp"
#include "materials.hpp"

namespace raytrace {
namespace {

constexpr int texel_top = (1 << kernel::texel_bits) - 1;

std::int32_t packed(const Color& color) {
  const glm::ivec3 root = glm::sqrt(color) * static_cast<float>(texel_top) + 0.5F;
  return root.x | root.y << kernel::texel_bits | root.z << 2 * kernel::texel_bits;
}

Color unpacked(std::int32_t texel) {
  const Color root =
      Color(glm::ivec3(texel, texel >> kernel::texel_bits, texel >> 2 * kernel::texel_bits) & texel_top) /
      static_cast<float>(texel_top);
  return root * root;
}

}  // namespace

kernel::TextureData compile_image(const Bitmap& bitmap, bool is_color, Storage& storage) {
  std::vector<std::int32_t> starts{0};
  std::vector<std::int32_t> widths{bitmap.width};
  std::vector<std::int32_t> heights{bitmap.height};
  while (widths.back() > 1 || heights.back() > 1) {
    starts.push_back(starts.back() + widths.back() * heights.back());
    widths.push_back(std::max(1, widths.back() / 2));
    heights.push_back(std::max(1, heights.back() / 2));
  }
  std::int32_t* texels = storage.keep(BigVector<std::int32_t>(starts.back() + 1));
  const float peak = std::accumulate(bitmap.floats.begin(), bitmap.floats.end(), 1.0F,
                                     [](float a, float b) { return std::max(a, b); });
  const LinearPixels pixels(bitmap, is_color);
  for_each_pixel(bitmap.width, bitmap.height, [&](std::size_t x, std::size_t y) {
    texels[y * bitmap.width + x] = packed(pixels.at(x, bitmap.height - 1 - y) / peak);
  });
  for (std::size_t level = 1; level < starts.size(); ++level) {
    const glm::ivec2 size(widths[level], heights[level]);
    const glm::ivec2 finer(widths[level - 1], heights[level - 1]);
    const auto finer_at = [&](std::int64_t x, std::int64_t y) {
      return unpacked(texels[starts[level - 1] + y * finer.x + x]);
    };
    for_each_pixel(size.x, size.y, [&](std::size_t x, std::size_t y) {
      texels[starts[level] + y * size.x + x] = packed(mean_under({x, y}, size, finer, finer_at));
    });
  }
  kernel::TextureData data;
  data.first = {peak, peak, peak};
  data.texels = texels;
  data.level_count = static_cast<std::int32_t>(starts.size());
  data.level_starts = storage.keep(std::move(starts));
  data.level_widths = storage.keep(std::move(widths));
  data.level_heights = storage.keep(std::move(heights));
  return data;
}

}  // namespace raytrace
