// What the module `freetype` offers.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace raytrace {

/// The control points of a cubic Bézier curve.
using Cubic = std::array<glm::dvec2, 4>;

/// One line of text, which starts at the origin and whose capitals are one unit high.
struct Lettering {
  /// For each glyph its contours. They run anticlockwise, and those of holes the other way.
  std::vector<std::vector<std::vector<Cubic>>> glyphs;
  double width = 0;
};

/// `font` holds a font file, or nothing for the default font. Throws Error, also for a glyph that it lacks.
Lettering set_line(std::string_view font, std::string_view utf8);

/// How much of each pixel the outlines cover, out of 255, top row first. They are in pixels from the bottom
/// left.
std::vector<std::uint8_t> cover_of(std::span<const std::vector<glm::dvec2>> outlines, glm::ivec2 size);

}  // namespace raytrace
