#include "sheet.hpp"

#include <algorithm>

#include "formats/input/input.hpp"
#include "formats/text/values/names.hpp"

namespace raytrace::language {
namespace {

/// A keyword alone could be a column's title or a particle's type. With one of its names and a value it is
/// not.
constexpr std::pair<std::string_view, std::string_view> telltales[] = {
    {"sphere", "center"}, {"disk", "center"},   {"box", "center"}, {"box", "min"},     {"quad", "corner"},
    {"triangle", "a"},    {"cylinder", "from"}, {"cone", "from"},  {"plane", "point"}, {"camera", "from"},
    {"point", "at"},      {"sun", "direction"}, {"image", "size"}, {"mesh", "file"},   {"particles", "file"},
};

/// Takes any separator, so that a wrong one gets the scene reader's message.
std::string_view pop_word(std::string_view& line) {
  constexpr std::string_view between = " \t,;|\"";
  line.remove_prefix(std::min(line.find_first_not_of(between), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(between));
  line.remove_prefix(word.size());
  return word;
}

bool is_statement(std::string_view line) {
  const std::string_view keyword = pop_word(line);
  for (std::string_view name = pop_word(line), value; !(value = pop_word(line)).empty(); name = value) {
    const auto tells = [&](const auto& pair) {
      return same_word(pair.first, keyword) && same_word(pair.second, name);
    };
    if (std::ranges::any_of(telltales, tells) && (same_word(name, "file") || !is_letter(value[0])))
      return true;
  }
  return false;
}

}  // namespace

bool is_scene_sheet(const std::filesystem::path& path) {
  constexpr std::size_t first_lines = 100;
  std::error_code unreadable;
  if (!is_among(format_extension(path), {".csv", ".tsv", ".dat"})) return false;
  if (!std::filesystem::is_regular_file(path, unreadable)) return false;  // a pipe can be read only once
  Input input(path);
  for (Lines lines = input.lines(first_lines); lines.count > 0;) {
    if (is_statement(lines.pop().text)) return true;
  }
  return false;
}

}  // namespace raytrace::language
