#include "legend.hpp"

#include <glm/geometric.hpp>

#include "formats/shapes/text.hpp"

namespace raytrace::particles {
namespace {

// In heights of the picture.
constexpr double letters = 0.02;
constexpr double margin = 0.04;
constexpr double swatch = 0.03;

void add_box(Mark style, glm::dvec2 low, glm::dvec2 high, std::vector<Mark>& marks) {
  style.outlines = {{low, {high.x, low.y}, high, {low.x, high.y}}};
  marks.push_back(std::move(style));
}

/// `alignment` is 0 for text that starts at the style's place, and 1 for text that ends there.
void add_words(const Mark& style, const std::string& words, double alignment, std::vector<Mark>& marks) {
  Text{{words}, {alignment, 0.5}}.add_marks(letters, style, marks);
}

/// At this height above the middle of the right edge, and this far from it.
Mark at_right(double inset, double height) {
  return {.outlines = {}, .anchor = {1, 0.5}, .offset = {-margin - inset, height}};
}

double mark_color_bar(const Legend& legend, std::vector<Mark>& marks) {
  constexpr double length = 0.5;
  constexpr int bands = 128;
  for (int i = 0; i < bands; ++i) {  // each covers the rest of the bar, so that no seam shows
    Mark band = at_right(0, -length / 2);
    band.color = legend.map->at((i + 0.5) / bands);
    add_box(band, {-swatch, length * i / bands}, {0, length}, marks);
  }
  const double span = legend.range.y - legend.range.x;
  const double step = span == 0 ? std::abs(legend.range.x) + 1e-300 : round_step(std::abs(span) / 3);
  const double first = std::ceil(std::min(legend.range.x, legend.range.y) / step - 1e-9);
  for (int i = 0; i < 9 && (first + i - 1e-9) * step <= std::max(legend.range.x, legend.range.y); ++i) {
    const double value = (first + i) * step;
    const double height = span == 0 ? 0 : length * ((value - legend.range.x) / span - 0.5);
    add_box(at_right(swatch, height), {-0.008, -0.001}, {0, 0.001}, marks);
    add_words(at_right(swatch + 0.015, height), spell_number(value, step), 1, marks);
  }
  return length / 2;
}

double mark_key(const Legend& legend, std::vector<Mark>& marks) {
  constexpr std::size_t most_rows = 16;
  constexpr double pitch = 0.042;
  const std::size_t rows = std::min(legend.entries.size(), most_rows);
  const double top = pitch * static_cast<double>(rows) / 2;
  for (std::size_t i = 0; i < rows; ++i) {
    const double height = top - pitch * (static_cast<double>(i) + 0.5);
    const bool is_rest = i + 1 == rows && rows < legend.entries.size();
    Mark box = at_right(0, height);
    box.color = legend.entries[i].second;
    if (!is_rest) add_box(box, {-swatch, -swatch / 2}, {0, swatch / 2}, marks);
    add_words(at_right(swatch + 0.012, height), is_rest ? "…" : legend.entries[i].first, 1, marks);
  }
  return top;
}

}  // namespace

void mark_legend(const Legend& legend, const std::string& title, std::vector<Mark>& marks) {
  const double top = legend.map != nullptr ? mark_color_bar(legend, marks) : mark_key(legend, marks);
  add_words(at_right(0, top + 2 * letters), title, 1, marks);
}

void mark_scale_bar(double length, std::string_view unit, std::vector<Mark>& marks) {
  const Mark bar{.outlines = {},
                 .anchor = {1, 0},
                 .offset = {-margin, margin},
                 .arm = {length, 0, 0},
                 .grip = Mark::Grip::measured};
  add_box(bar, {-1, 0}, {0, 0.007}, marks);
  add_words({.outlines = {}, .anchor = {1, 0}, .offset = {-margin, margin + 1.5 * letters}},
            spell_number(length, length) + std::string(unit), 1, marks);
}

void mark_tripod(const glm::dmat3& axes, std::string_view names, std::vector<Mark>& marks) {
  constexpr double length = 0.075;
  constexpr std::array colors{Color(0.7F, 0.03F, 0.03F), Color(0.02F, 0.35F, 0.05F),
                              Color(0.03F, 0.1F, 0.7F)};
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::length(axes[axis]) == 0) continue;
    Mark style{.outlines = {},
               .color = colors[axis],
               .offset = glm::dvec2(margin + length + letters),
               .arm = glm::normalize(axes[axis]) * (length + letters)};
    add_words(style, std::string(1, names[axis]), 0.5, marks);
    style.arm = glm::normalize(axes[axis]) * length;
    style.grip = Mark::Grip::stretched;
    style.outlines = {
        {{0, -0.002}, {0.75, -0.002}, {0.75, -0.008}, {1, 0}, {0.75, 0.008}, {0.75, 0.002}, {0, 0.002}}};
    marks.push_back(std::move(style));
  }
}

void mark_caption(const std::string& text, std::vector<Mark>& marks) {
  add_words({.outlines = {}, .anchor = {0, 1}, .offset = {margin, -margin - letters / 2}}, text, 0, marks);
}

}  // namespace raytrace::particles
