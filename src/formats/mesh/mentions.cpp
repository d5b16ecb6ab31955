#include "mentions.hpp"

#include "formats/input/word_cursor.hpp"
#include "mtl.hpp"

namespace raytrace {
namespace {

std::vector<std::string> names_in(const Input& input, WordCursor& words) {
  const std::string keyword = lower_case(words.word());
  if (keyword == "mtllib") return library_names(words.rest());
  if (is_map_keyword(keyword)) {
    if (const auto map = read_map(input, words)) return {map->file.name};
  } else if (is_among(keyword, {"comment", "obj_info"})) {
    if (const auto name = texture_in_comment(words.rest())) return {std::string(*name)};
  }
  return {};
}

}  // namespace

void add_side_files_named(const Input& input, const Line& line, std::vector<std::filesystem::path>& files) {
  // Nearly every line of a large file is a vertex or a face.
  if (line.text.starts_with('v') || line.text.starts_with('f')) return;
  WordCursor words(input, line);
  for (const std::string& name : names_in(input, words)) {
    if (auto found = search_side_file(input.name(), name).found) files.push_back(std::move(*found));
  }
}

}  // namespace raytrace
