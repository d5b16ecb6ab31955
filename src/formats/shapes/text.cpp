#include "text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "base/lettering.hpp"
#include "base/module.hpp"

namespace raytrace {
namespace {

constexpr double line_spacing = 1.65;

Outline outline_of(const std::vector<Cubic>& contour, glm::dvec2 shift, double tolerance) {
  Outline outline;
  for (const Cubic& p : contour) {
    const auto curve = [&](double t) {
      const double s = 1 - t;
      return glm::dvec4(s * s * s * p[0] + 3 * s * t * (s * p[1] + t * p[2]) + t * t * t * p[3] + shift, 0,
                        0);
    };
    outline.add_curve(curve, tolerance);
  }
  return outline;
}

/// Each hole goes to the smallest outline around it.
void add_glyph(std::vector<Outline> outlines, std::vector<Figure>& figures) {
  std::erase_if(outlines, [](const Outline& outline) { return outline.edges.size() < 3; });
  std::ranges::sort(outlines, {}, &Outline::area);
  const auto first = std::ssize(figures);
  for (const Outline& outline : outlines) {
    if (outline.area() > 0) figures.push_back({outline});
  }
  for (const Outline& hole : outlines) {
    if (hole.area() >= 0) break;
    const auto around = std::find_if(figures.begin() + first, figures.end(), [&](const Figure& figure) {
      return figure[0].area() > -hole.area() && figure[0].holds(hole.edges[0].from);
    });
    if (around != figures.end()) around->push_back(hole);
  }
}

}  // namespace

std::vector<Figure> Text::figures(double tolerance) const {
  const double drop = line_spacing * static_cast<double>(lines.size() - 1);
  double baseline = drop - anchor.y * (drop + 1);
  std::vector<Figure> all;
  for (const std::string& line : lines) {
    const Lettering lettering =
        RAYTRACE_IMPORT(freetype, set_line)(font ? std::string_view(*font) : "", line);
    for (const auto& glyph : lettering.glyphs) {
      std::vector<Outline> outlines;
      outlines.reserve(glyph.size());
      for (const auto& contour : glyph)
        outlines.push_back(outline_of(contour, {-anchor.x * lettering.width, baseline}, tolerance));
      add_glyph(std::move(outlines), all);
    }
    baseline -= line_spacing;
  }
  return all;
}

void Text::add_marks(double size, const Mark& style, std::vector<Mark>& marks) const {
  constexpr double tolerance = 2e-5;  // of the picture's height
  for (const Figure& figure : figures(std::min(tolerance / size, 0.01))) {
    Mark& mark = marks.emplace_back(style);
    for (const Outline& outline : figure) {
      auto& corners = mark.outlines.emplace_back();
      for (const Outline::Edge& edge : outline.edges) corners.push_back(edge.from * size);
    }
  }
}

double round_step(double most) {
  const double power = std::pow(10, std::floor(std::log10(most) + 1e-9));
  return power * (most >= 4.999 * power ? 5 : most >= 1.999 * power ? 2 : 1);
}

std::string spell_number(double number, double step) {
  const double size = std::abs(number);
  const std::string digits =
      size < std::abs(step) * 1e-6
          ? "0"
          : fmt::format("{:.{}g}", size,
                        std::clamp(static_cast<int>(std::log10(size / std::abs(step))) + 5, 5, 15));
  return number < 0 && digits != "0" ? "\u2212" + digits : digits;
}

}  // namespace raytrace
