#include "colors.hpp"

#include <algorithm>
#include <charconv>

#include "css_colors.hpp"
#include "formats/srgb_colors.hpp"

namespace raytrace::language {
namespace {

constexpr Range channels{0, 1e6, "from 0 to 1 (for a light, to 1e6)"};

/// "#rrggbb", or "#rgb" with each digit doubled.
Color hex_color(std::string_view text, const Statement& s) {
  std::uint32_t rgb = 0;
  const char* end = std::from_chars(text.data() + 1, text.data() + text.size(), rgb, 16).ptr;
  if (end != text.data() + text.size() || (text.size() != 7 && text.size() != 4)) {
    s.fail_value(quote(text) + " is not a colour of the form \"#rrggbb\"");
  }
  if (text.size() == 4) rgb = ((rgb & 0xF00) << 8 | (rgb & 0xF0) << 4 | (rgb & 0xF)) * 0x11;
  return from_hex(rgb);
}

Color named_color(std::string_view text, const Statement& s) {
  const std::string name = lower_case(text);
  const auto* found = std::partition_point(std::begin(css_colors), std::end(css_colors),
                                           [&](const CssColor& color) { return color.name < name; });
  if (found != std::end(css_colors) && found->name == name) return from_hex(found->rgb);
  std::vector<std::string_view> names;
  for (const auto& color : css_colors) names.push_back(color.name);
  std::string hint = did_you_mean(name, names);
  if (hint.empty()) hint = "; a colour is three numbers, a CSS name or \"#rrggbb\"";
  s.fail_value("unknown colour " + quote(text) + hint);
}

/// Three numbers in a text, as `-D 'tint=1 0.5 0'` gives them.
Color spelt_out_color(std::string_view text, const Statement& s) {
  try {
    Statement numbers(text, nullptr);
    const Color color = numbers.triple(channels);
    if (numbers.at_end()) return color;
  } catch (const Fault&) {  // its place is in the text, not in the line
  }
  s.fail_value(quote(text) + " is not a colour; it needs three numbers from 0 to 1");
}

}  // namespace

Color read_color(Statement& s) {
  if (s.at_number()) return s.triple(channels);
  const std::string_view text = s.word("a colour");
  if (text.starts_with('#')) return hex_color(text, s);
  if (!text.empty() && (is_digit(text[0]) || text[0] == '.')) return spelt_out_color(text, s);
  return named_color(text, s);
}

void check_surface_color(const Color& color, std::size_t offset) {
  if (color.x > 1 || color.y > 1 || color.z > 1) {
    throw Fault{
        offset,
        "a surface's colour runs from 0 to 1, and only a lamp's may exceed it; for values from 0 to 255, "
        "write \"#rrggbb\" or divide by 255"};
  }
}

Color read_surface_color(Statement& s) {
  const Color color = read_color(s);
  // Where more numbers follow, their error is the more telling one.
  if (!s.at_number()) check_surface_color(color, s.name_offset());
  return color;
}

}  // namespace raytrace::language
