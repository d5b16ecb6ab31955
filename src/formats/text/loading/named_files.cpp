// Looks through a file for the names of others, without loading it. The keywords that name files differ
// between the formats, so one look serves for all of them, whatever the file is called.
#include <algorithm>

#include "base/text.hpp"
#include "formats/input/input.hpp"
#include "formats/input/words.hpp"
#include "formats/mesh/mentions.hpp"
#include "formats/particles/particles.hpp"
#include "raytrace/base/error.hpp"
#include "raytrace/formats/text/load.hpp"

namespace raytrace {
namespace {

using Paths = Assets::Paths;

/// A variable or a macro's parameter may hold a path too. The plain shapes come by the million.
bool may_hold_paths(std::string_view statement) {
  constexpr std::string_view between = " \t,";
  statement.remove_prefix(std::min(statement.find_first_not_of(between), statement.size()));
  const std::string keyword = lower_case(statement.substr(0, statement.find_first_of(" \t,\"(")));
  return !is_among(keyword,
                   {"sphere", "plane", "quad", "triangle", "disk", "box", "cylinder", "cone", "instance"});
}

void add_quoted_files(std::string_view statement, const std::filesystem::path& folder, Paths& files) {
  if (statement.find('"') == std::string_view::npos || !may_hold_paths(statement)) return;
  while (true) {
    statement.remove_prefix(std::min(statement.find_first_of("\"#"), statement.size()));
    if (!statement.starts_with('"')) return;
    const std::string_view marks = statement.starts_with(R"(""")") ? R"(""")" : "\"";  // as a sheet has them
    const std::size_t close = statement.find(marks, marks.size());
    if (close == std::string_view::npos) return;
    const std::filesystem::path path = folder / statement.substr(marks.size(), close - marks.size());
    std::error_code missing;
    if (std::filesystem::is_regular_file(path, missing)) files.push_back(path);
    statement.remove_prefix(close + marks.size());
  }
}

/// Returns whether later lines may name files too.
bool look_through(Lines lines, const Input& input, const std::filesystem::path& folder, Paths& files) {
  const bool is_text = lines.text.find('\0') == std::string_view::npos;
  while (lines.count > 0) {
    const Line line = lines.pop();
    if (line.text == "end_header") return false;  // of a PLY file
    add_quoted_files(without_byte_order_mark(line.text), folder, files);
    try {
      add_side_files_named(input, line, files);
    } catch (const InputError&) {  // the other lines still count
    }
  }
  return is_text;
}

void add_files_named(Input input, const std::filesystem::path& folder, Paths& files) {
  for (Lines lines = input.lines(); lines.count > 0; lines = input.lines()) {
    if (!look_through(lines, input, folder, files)) return;
  }
}

/// These may hold gigabytes, and name nothing. A table may be a scene.
bool is_simulation_data(const std::filesystem::path& path) {
  return !is_among(format_extension(path), {".csv", ".tsv", ".dat", ".data"}) && is_particle_file(path);
}

}  // namespace

Paths files_named_in(const std::filesystem::path& path) {
  Paths files;
  try {
    std::error_code missing;
    if (std::filesystem::is_regular_file(path, missing) && !is_simulation_data(path))
      add_files_named(Input(path), path.parent_path(), files);
  } catch (const Error&) {  // a load that needs the file says what is wrong with it
  }
  return files;
}

Paths files_named_in_text(std::string_view text) {
  Paths files;
  try {
    add_files_named(Input::from_text(text, ""), {}, files);
  } catch (const Error&) {  // likewise
  }
  return files;
}

}  // namespace raytrace
