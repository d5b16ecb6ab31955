#include <fmt/core.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include <algorithm>
#include <filesystem>
#include <glm/common.hpp>
#include <memory>
#include <utility>

#include "base/lettering.hpp"
#include "base/module.hpp"
#include "base/text.hpp"
#include "raytrace/base/error.hpp"

// The default font lies in the module, so that it is there wherever that is installed.
asm(".pushsection .rodata\n"
    "raytrace_font_start: .incbin \"" RAYTRACE_DEFAULT_FONT
    "\"\n"
    "raytrace_font_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char raytrace_font_start[], raytrace_font_end[];

namespace raytrace {
namespace {

std::unique_ptr<FT_LibraryRec_, FT_Error (*)(FT_Library)> open_library() {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
  return {library, FT_Done_FreeType};
}

std::u32string characters_of(std::string_view utf8) {
  try {
    return std::filesystem::path(std::u8string(utf8.begin(), utf8.end())).u32string();
  } catch (const std::filesystem::filesystem_error&) {
    throw Error("this text is not valid UTF-8");
  }
}

/// Follows a glyph's outline, as FreeType's callbacks.
struct Pen {
  std::vector<std::vector<Cubic>> contours;
  glm::dvec2 origin;
  double scale;
  glm::dvec2 at{0};

  static Pen& of(void* self) { return *static_cast<Pen*>(self); }
  glm::dvec2 place(const FT_Vector* point) const { return (origin + glm::dvec2(point->x, point->y)) * scale; }
  int curve(glm::dvec2 first, glm::dvec2 second, glm::dvec2 to) {
    if (to != at) contours.back().push_back({at, first, second, to});
    at = to;
    return 0;
  }
  /// A straight line, or a parabola by its control point.
  int bend(glm::dvec2 toward, glm::dvec2 to) {
    return curve(glm::mix(at, toward, 2.0 / 3), glm::mix(to, toward, 2.0 / 3), to);
  }

  void trace(FT_Outline& outline) {
    using Point = const FT_Vector*;
    const FT_Outline_Funcs steps{
        [](Point to, void* self) {
          of(self).contours.emplace_back();
          of(self).at = of(self).place(to);
          return 0;
        },
        [](Point to, void* self) {
          return of(self).bend((of(self).at + of(self).place(to)) / 2.0, of(self).place(to));
        },
        [](Point toward, Point to, void* self) {
          return of(self).bend(of(self).place(toward), of(self).place(to));
        },
        [](Point first, Point second, Point to, void* self) {
          return of(self).curve(of(self).place(first), of(self).place(second), of(self).place(to));
        },
        0,
        0};
    if (FT_Outline_Get_Orientation(&outline) == FT_ORIENTATION_TRUETYPE) FT_Outline_Reverse(&outline);
    if (FT_Outline_Decompose(&outline, &steps, this) != 0) throw Error("the font is damaged");
  }
};

FT_GlyphSlot load_glyph(FT_Face face, FT_UInt index) {
  if (FT_Load_Glyph(face, index, FT_LOAD_NO_SCALE) != 0 || face->glyph->format != FT_GLYPH_FORMAT_OUTLINE)
    throw Error("the font is damaged, or has no outlines");
  return face->glyph;
}

double capital_height(FT_Face face) {
  const FT_UInt index = FT_Get_Char_Index(face, 'H');
  const FT_Pos height = index != 0 ? load_glyph(face, index)->metrics.height : 0;
  return height > 0 ? static_cast<double>(height) : 0.7 * std::max<int>(face->units_per_EM, 1);
}

}  // namespace

Lettering set_line(std::string_view font, std::string_view utf8) {
  if (font.empty())
    font = {raytrace_font_start, reinterpret_cast<std::uintptr_t>(raytrace_font_end) -
                                     reinterpret_cast<std::uintptr_t>(raytrace_font_start)};
  const auto library = open_library();  // which owns the face
  FT_Face face = nullptr;
  if (FT_New_Memory_Face(library.get(), reinterpret_cast<const FT_Byte*>(font.data()),
                         static_cast<FT_Long>(font.size()), 0, &face) != 0)
    throw Error("the font is not a TrueType or OpenType file, or is damaged");
  const double scale = 1 / capital_height(face);
  Lettering line;
  double across = 0;
  FT_UInt previous = 0;
  for (const char32_t character : characters_of(utf8)) {
    const FT_UInt index = FT_Get_Char_Index(face, character);
    if (index == 0) {
      throw Error(printable(fmt::format("the font has no glyph for '{}' (U+{:04X}); give a 'font' that has",
                                        std::filesystem::path(std::u32string(1, character)).string(),
                                        std::uint32_t{character})));
    }
    FT_Vector kerning{};
    FT_Get_Kerning(face, std::exchange(previous, index), index, FT_KERNING_UNSCALED, &kerning);
    across += static_cast<double>(kerning.x);
    FT_GlyphSlot glyph = load_glyph(face, index);
    Pen pen{{}, {across, 0}, scale};
    pen.trace(glyph->outline);
    line.glyphs.push_back(std::move(pen.contours));
    across += static_cast<double>(glyph->advance.x);
  }
  line.width = across * scale;
  return line;
}

std::vector<std::uint8_t> cover_of(std::span<const std::vector<glm::dvec2>> outlines, glm::ivec2 size) {
  constexpr std::size_t most_points = 32'000;
  constexpr double farthest = 250'000;
  std::vector<FT_Vector> points;
  std::vector<std::remove_pointer_t<decltype(FT_Outline::contours)>> ends;
  for (const auto& outline : outlines) {
    if (points.size() + outline.size() > most_points)
      throw Error("a mark over the picture has too many points");
    for (const glm::dvec2& point : outline) {
      const glm::dvec2 fixed = glm::round(glm::clamp(point, -farthest, farthest) * 64.0);
      points.push_back({static_cast<FT_Pos>(fixed.x), static_cast<FT_Pos>(fixed.y)});
    }
    if (!outline.empty()) ends.push_back(points.size() - 1);
  }
  std::vector<std::remove_pointer_t<decltype(FT_Outline::tags)>> tags(points.size(), FT_CURVE_TAG_ON);
  FT_Outline shape{};
  shape.n_contours = static_cast<short>(ends.size());
  shape.n_points = static_cast<short>(points.size());
  shape.points = points.data();
  shape.tags = tags.data();
  shape.contours = ends.data();
  std::vector<std::uint8_t> cover(static_cast<std::size_t>(size.x) * size.y);
  const FT_Bitmap target{static_cast<unsigned>(size.y),
                         static_cast<unsigned>(size.x),
                         size.x,
                         cover.data(),
                         256,
                         FT_PIXEL_MODE_GRAY,
                         0,
                         nullptr};
  FT_Outline_Get_Bitmap(open_library().get(), &shape, &target);
  return cover;
}

RAYTRACE_EXPORT(set_line);
RAYTRACE_EXPORT(cover_of);

}  // namespace raytrace
