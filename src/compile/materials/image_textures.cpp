// A picture as a texture: its texels at every size from its own down to one.
#include <bit>
#include <glm/vec4.hpp>

#include "compile/tables/pixels.hpp"
#include "materials.hpp"

namespace raytrace {
namespace {

/// In one of the layouts of `TextureData::floats`.
struct Texels {
  std::int32_t* cells;
  int floats;

  void set(std::size_t index, const Color& color) const {
    if (floats == 0) cells[index] = packed_color(color);
    for (int i = 0; i < floats; ++i) cells[index * floats + i] = std::bit_cast<std::int32_t>(color[i]);
  }
  Color at(std::size_t index) const {
    if (floats == 0) return unpacked_color(cells[index]);
    const auto part = [&](int i) { return std::bit_cast<float>(cells[index * floats + i]); };
    return floats == 1 ? Color(part(0)) : Color(part(0), part(1), part(2));
  }
};

void fill_finest(const Bitmap& bitmap, ImageUse use, const Texels& texels) {
  const LinearPixels pixels(bitmap, use >= ImageUse::color);
  const auto value = [&](std::size_t x, std::size_t y) {
    if (use == ImageUse::alpha)
      return Color(bitmap.alpha.empty() ? 1.0F : bitmap.alpha[y * bitmap.width + x] / 255.0F);
    const Color color = pixels.at(x, y);
    return texels.floats == 1 ? Color(color[static_cast<int>(use)]) : color;
  };
  for_each_pixel(bitmap.width, bitmap.height, [&](std::size_t x, std::size_t y) {
    texels.set(y * bitmap.width + x, value(x, bitmap.height - 1 - y));
  });
}

/// One size of the picture.
struct Level {
  std::int32_t start;
  glm::ivec2 size;

  std::size_t index(std::int64_t x, std::int64_t y) const { return start + y * size.x + x; }
};

/// Each texel is the mean of those that it covers, each counting as much as its weight, if there are any.
void fill_coarser(const Texels& texels, const Texels* weights, const Level& finer, const Level& level) {
  const auto weighted = [&](std::int64_t x, std::int64_t y) {
    return glm::vec4(texels.at(finer.index(x, y)), 1) *
           (weights != nullptr ? weights->at(finer.index(x, y)).x + 1e-9F : 1);
  };
  for_each_pixel(level.size.x, level.size.y, [&](std::size_t x, std::size_t y) {
    const glm::vec4 mean = mean_under({x, y}, level.size, finer.size, weighted);
    texels.set(level.index(x, y), Color(mean) / mean.w);
    if (weights != nullptr) weights->set(level.index(x, y), Color(mean.w));
  });
}

/// What is cut away is mostly black, and would show as a fringe. It takes the colours around it instead.
void fill_holes(const Texels& texels, const Texels& alphas, const Level& coarser, const Level& level) {
  for_each_pixel(level.size.x, level.size.y, [&](std::int64_t x, std::int64_t y) {
    if (alphas.at(level.index(x, y)).x > 1e-6F) return;
    const glm::ivec2 above = glm::i64vec2(x, y) * glm::i64vec2(coarser.size) / glm::i64vec2(level.size);
    glm::vec4 sum = glm::vec4(texels.at(coarser.index(above.x, above.y)), 1) * 1e-6F;
    for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(-1, 0), glm::ivec2(0, 1), glm::ivec2(0, -1)}) {
      const glm::ivec2 beside = (above + step + coarser.size) % coarser.size;
      sum += glm::vec4(texels.at(coarser.index(beside.x, beside.y)), 1) *
             alphas.at(coarser.index(beside.x, beside.y)).x;
    }
    texels.set(level.index(x, y), Color(sum) / sum.w);
  });
}

}  // namespace

kernel::TextureData compile_image(const Bitmap& bitmap, ImageUse use, Storage& storage) {
  std::vector<std::int32_t> starts{0};
  std::vector<std::int32_t> widths{bitmap.width};
  std::vector<std::int32_t> heights{bitmap.height};
  while (widths.back() > 1 || heights.back() > 1) {
    starts.push_back(starts.back() + widths.back() * heights.back());
    widths.push_back(std::max(1, widths.back() / 2));
    heights.push_back(std::max(1, heights.back() / 2));
  }
  const int floats = use <= ImageUse::alpha ? 1 : bitmap.bytes.empty() ? 3 : 0;
  const Texels texels{
      storage.keep(BigVector<std::int32_t>(std::size_t(starts.back() + 1) * std::max(floats, 1))), floats};
  fill_finest(bitmap, use, texels);
  const bool is_cut = use == ImageUse::cut_color;
  BigVector<std::int32_t> room(is_cut ? starts.back() + 1 : 0);
  const Texels alphas{room.data(), 1};
  if (is_cut) fill_finest(bitmap, ImageUse::alpha, alphas);
  const auto level = [&](std::size_t i) { return Level{starts[i], {widths[i], heights[i]}}; };
  for (std::size_t i = 1; i < starts.size(); ++i)
    fill_coarser(texels, is_cut ? &alphas : nullptr, level(i - 1), level(i));
  for (std::size_t i = starts.size() - 1; is_cut && i > 0; --i)
    fill_holes(texels, alphas, level(i), level(i - 1));
  kernel::TextureData data;
  data.texels = texels.cells;
  data.floats = floats;
  data.level_count = static_cast<std::int32_t>(starts.size());
  data.level_starts = storage.keep(std::move(starts));
  data.level_widths = storage.keep(std::move(widths));
  data.level_heights = storage.keep(std::move(heights));
  return data;
}

}  // namespace raytrace
