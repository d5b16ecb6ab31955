// Pictures as textures and as skies.
#include <array>
#include <bit>
#include <glm/exponential.hpp>
#include <glm/gtc/constants.hpp>
#include <numeric>

#include "raytrace/base/srgb.hpp"
#include "raytrace/render/compile/steps.hpp"

namespace raytrace {
namespace {

constexpr int texel_top = (1 << kernel::texel_bits) - 1;
constexpr std::size_t rows_per_task = 16;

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

/// Calls `visit(x, y)` for each pixel, on several threads.
template <class Visit>
void for_each_pixel(std::size_t width, std::size_t height, const Visit& visit) {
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

/// Turns the weights after the first value into sums that rise from 0 to 1. Returns their total.
float accumulate(std::span<float> sums) {
  const double total = std::accumulate(sums.begin() + 1, sums.end(), 0.0);
  double sum = 0;
  sums[0] = 0;
  for (std::size_t i = 1; i < sums.size(); ++i) {
    sum += total > 0 ? sums[i] / total : 1.0 / static_cast<double>(sums.size() - 1);
    sums[i] = static_cast<float>(sum);
  }
  sums.back() = 1;
  return static_cast<float>(total);
}

kernel::SkyMap compile_map(const Bitmap& bitmap, double rotation, Storage& storage) {
  const LinearPixels pixels(bitmap, true);
  const glm::ivec2 size(bitmap.width, bitmap.height);
  const std::size_t area = static_cast<std::size_t>(size.x) * size.y;
  float* planes = storage.keep(BigVector<float>(3 * area));
  for_each_pixel(size.x, size.y, [&](std::size_t x, std::size_t y) {
    const Color color = pixels.at(x, y);
    for (int i = 0; i < 3; ++i) planes[i * area + y * size.x + x] = color[i];
  });

  // Blending spreads a pixel's light halfway into its neighbours, so each cell counts those too.
  const auto brightness = [&](std::int64_t x, std::int64_t y) {
    float sum = 0;
    for (const std::int64_t row :
         {std::max<std::int64_t>(y - 1, 0), y, y, y, std::min<std::int64_t>(y + 1, size.y - 1)}) {
      for (const std::int64_t column : {x > 0 ? x - 1 : size.x - 1, x, x, x, x + 1 < size.x ? x + 1 : 0}) {
        const std::size_t at = row * size.x + column;
        sum += planes[at] + planes[area + at] + planes[2 * area + at];
      }
    }
    return sum;
  };
  const glm::ivec2 grid(std::min(std::bit_ceil<unsigned>(size.x), 1024U),
                        std::min(std::bit_ceil<unsigned>(size.y), 512U));
  const std::size_t stride = grid.x + 1;
  float* columns = storage.keep(BigVector<float>(stride * grid.y));
  for_each_pixel(grid.x, grid.y, [&](std::size_t x, std::size_t y) {
    columns[y * stride + x + 1] = mean_under({x, y}, grid, size, brightness);
  });
  std::vector<float> rows(grid.y + 1);
  for (int y = 0; y < grid.y; ++y) {
    rows[y + 1] =
        accumulate({columns + y * stride, stride}) * std::sin(glm::pi<float>() * (y + 0.5F) / grid.y);
  }
  accumulate(rows);
  return {{planes, planes + area, planes + 2 * area},
          size.x,
          size.y,
          static_cast<float>(glm::fract(rotation / 360)),
          grid.x,
          grid.y,
          storage.keep(std::move(rows)),
          columns};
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

void compile_sky(const Scene& scene, CompiledScene& compiled) {
  const Sky sky = scene.sky.value_or(Sky{});
  kernel::SkyData& data = compiled.data.lights.sky;
  data.shines = sky.zenith + sky.horizon + sky.nadir != Color(0);
  data.graded = sky.zenith != sky.horizon || sky.nadir != sky.horizon;
  data.up = stored(sky.up);
  data.zenith = stored(sky.zenith);
  data.horizon = stored(sky.horizon);
  data.nadir = stored(sky.nadir);
  if (sky.map) data.map = compile_map(*sky.map, sky.rotation, compiled.storage);
  data.has_backdrop = scene.backdrop.has_value();
  data.backdrop = stored(scene.backdrop.value_or(Color(0)));
}

}  // namespace raytrace
