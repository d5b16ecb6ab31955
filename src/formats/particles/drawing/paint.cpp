#include "paint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <map>
#include <tuple>

#include "base/parallel.hpp"
#include "formats/particles/frame/elements.hpp"
#include "formats/shapes/palette.hpp"
#include "formats/srgb_colors.hpp"

namespace raytrace::particles {
namespace {

constexpr int map_steps = 256;
constexpr std::size_t most_glossy = 100'000;  // a coat costs time
constexpr Color no_value{0.35F};

/// Types count from 1, and words by their rank in the first frame.
std::size_t category_index(double value, const std::vector<double>& known) {
  if (std::isnan(value)) return 0;
  if (std::abs(value) < 1e15) {
    constexpr auto cycle = static_cast<std::int64_t>(category_colors);
    return ((std::llround(value) - 1) % cycle + cycle) % cycle;
  }
  const auto found = std::ranges::lower_bound(known, value);
  if (found != known.end() && *found == value) return found - known.begin();
  const std::size_t spare = known.size() < category_colors ? category_colors - known.size() : category_colors;
  return known.size() + std::bit_cast<std::uint64_t>(value) % 1'000'003 % spare;
}

class Painter {
 public:
  Painter(Frame& frame, const Survey& survey, const ParticleStyle& style, std::vector<Material>& materials)
      : frame_(frame), survey_(survey), style_(style), materials_(materials) {}

  Legend legend;

  void by_kind() {
    list(survey_.kinds, survey_.kinds, survey_.has_elements);
    std::vector<std::uint32_t> of_kind;
    for (const double kind : frame_.kinds.values()) {
      of_kind.push_back(for_category(kind, survey_.kinds, survey_.has_elements));
    }
    assign([&](std::size_t i) { return of_kind[frame_.spheres[i].look.material]; });
  }

  void by_category() {
    Dictionary categories;
    std::vector<std::uint32_t> of_category;
    for (std::size_t i = 0; i < frame_.spheres.size(); ++i) {
      const std::uint32_t index = categories.index_of(frame_.shades[i]);
      if (index == of_category.size()) {
        of_category.push_back(for_category(frame_.shades[i], survey_.shade_words, false));
      }
      frame_.spheres[i].look.material = of_category[index];
    }
    std::vector<double> values = categories.values();
    std::erase_if(values, [](double value) { return std::isnan(value); });
    std::ranges::sort(values);
    list(values, survey_.shade_words, false);
  }

  void by_map() {
    const ColorMap& map = find_color_map(style_.color_map);
    const Range range = range_for(map);
    legend = {&map, {range.low, range.high}};
    const auto first = static_cast<std::uint32_t>(materials_.size());
    for (int step = 0; step < map_steps; ++step) add(map.at(step / (map_steps - 1.0)));
    const std::uint32_t unknown = add(no_value);
    assign([&](std::size_t i) {
      const double shade = frame_.shades[i];
      if (std::isnan(shade) || is_word(shade)) return unknown;
      const double place = range.low == range.high ? 0.5 : (shade - range.low) / (range.high - range.low);
      return first + static_cast<std::uint32_t>(std::clamp(place * map_steps, 0.0, map_steps - 1.0));
    });
  }

  /// Colours that agree in six bits a channel share the first of them, so a few stay exact and a scan's
  /// millions need 262,144 materials at most.
  void by_file() {
    constexpr std::uint32_t unused = 0xFFFFFFFF;
    std::vector<std::uint32_t> of_cell(1 << 18, unused);
    const float scale = survey_.color_scale.value_or(255);
    for (std::size_t i = 0; i < frame_.spheres.size(); ++i) {
      const glm::vec3 coded = glm::min(frame_.colors[i] / scale, 1.0F);
      const glm::uvec3 cell(coded * 63.99F);
      std::uint32_t& material = of_cell[cell.r << 12 | cell.g << 6 | cell.b];
      if (material == unused) material = add(from_srgb(coded));
      frame_.spheres[i].look.material = material;
    }
  }

 private:
  void list(std::span<const double> values, const std::vector<double>& known, bool are_elements) {
    constexpr std::size_t most = 100;  // more than any key has room for
    for (const double value : values.first(std::min(values.size(), most)))
      legend.entries.emplace_back(is_word(value) ? word_of(value) : fmt::format("{}", value),
                                  color_of(value, known, are_elements));
  }

  template <class MaterialOf>
  void assign(const MaterialOf& material_of) {
    in_parallel(frame_.spheres.size(), [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) frame_.spheres[i].look.material = material_of(i);
    });
  }

  std::uint32_t add(Color color) {
    Material& material = materials_.emplace_back(style_.material);
    material.color = color;
    if (material.coat == ParticleStyle::automatic_coat) material.coat = survey_.count <= most_glossy ? 1 : 0;
    return static_cast<std::uint32_t>(materials_.size() - 1);
  }

  Color color_of(double value, const std::vector<double>& known, bool is_element) const {
    const Element element = is_element ? element_of(value, frame_.layout.organic_labels) : 0;
    for (const auto& [name, color] : style_.colors) {
      if (names_value(name, value, element)) return color;
    }
    if (style_.keep_color) return style_.material.color;
    return is_element ? element_color(element) : category_color(category_index(value, known));
  }

  /// A million molecules still have only a dozen colours.
  std::uint32_t for_category(double value, const std::vector<double>& known, bool is_element) {
    const Color color = color_of(value, known, is_element);
    const auto [entry, is_new] = shared_.try_emplace({color.r, color.g, color.b});
    if (is_new) entry->second = add(color);
    return entry->second;
  }

  Range range_for(const ColorMap& map) const {
    if (style_.range) return {style_.range->first, style_.range->second};
    const Range& found = survey_.shades;
    if (found.low > found.high) return {0, 1};
    const glm::dvec2 ends = map.range_for(found.low, found.high);
    return {ends.x, ends.y};
  }

  Frame& frame_;
  const Survey& survey_;
  const ParticleStyle& style_;
  std::vector<Material>& materials_;
  std::map<std::tuple<float, float, float>, std::uint32_t> shared_;
};

}  // namespace

bool uses_color_map(const Frame& frame, const Survey& survey, const ParticleStyle& style) {
  if (frame.shades.empty()) return false;
  if (style.range || !style.color_map.empty()) return true;
  return survey.shade_words.empty() && !is_category(frame.shade_column) && style.colors.empty();
}

bool names_value(std::string_view name, double value, Element element) {
  return label_value(name) == value || (element != 0 && element == element_with_symbol(name));
}

Legend paint(Frame& frame, const Survey& survey, const ParticleStyle& style,
             std::vector<Material>& materials) {
  Painter painter(frame, survey, style, materials);
  if (uses_color_map(frame, survey, style)) {
    painter.by_map();
  } else if (!frame.shades.empty()) {
    painter.by_category();
  } else if (!frame.colors.empty()) {
    painter.by_file();
  } else {
    painter.by_kind();
  }
  return painter.legend;
}

}  // namespace raytrace::particles
