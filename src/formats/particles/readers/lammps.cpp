// The text dumps of LAMMPS, styles `atom` and `custom`: sections that each start with "ITEM:".
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/particles/lines/rows.hpp"
#include "readers.hpp"

namespace raytrace::particles {
namespace {

/// Also true of a line that was cut off within the word, which spoils its own frame and not the one before.
bool is_item(std::string_view line) {
  return std::string_view("item:").starts_with(lower_case(trim(line).substr(0, 5)));
}

Line next_line(Input& input) {
  if (!peek_line(input)) {
    input.fail(input.last_line(), "the file ends before ITEM: ATOMS");
  }
  return *input.line();
}

/// Three lines, of `width` numbers each.
std::array<glm::dvec4, 3> read_box_lines(Input& input, std::size_t width) {
  std::array<glm::dvec4, 3> rows{};
  for (auto& row : rows) {
    const Line line = next_line(input);
    const auto words = Dialect{}.split(line.text);
    if (words.size() != width) input.fail(line, {}, fmt::format("expected {} numbers for the box", width));
    for (std::size_t i = 0; i < width; ++i) {
      const auto number = parse_number(words[i]);
      if (!number || std::abs(*number) > max_coordinate)
        input.fail(line, words[i], "expected a number for the box");
      row[static_cast<int>(i)] = *number;
    }
  }
  return rows;
}

Cell read_box(Input& input, std::string_view item) {
  if (item.find(" abc") != std::string_view::npos) {  // each line has an edge and one part of the origin
    const auto [a, b, c] = read_box_lines(input, 4);
    return {{a.w, b.w, c.w}, {glm::dvec3(a), glm::dvec3(b), glm::dvec3(c)}};
  }
  const auto [x, y, z] = read_box_lines(input, item.find(" xy") != std::string_view::npos ? 3 : 2);
  const double xy = x[2];
  const double xz = y[2];
  const double yz = z[2];
  // The bounds of a tilted box are those of the upright box around it.
  const glm::dvec3 low(x[0] - std::min({0.0, xy, xz, xy + xz}), y[0] - std::min(0.0, yz), z[0]);
  const glm::dvec3 high(x[1] - std::max({0.0, xy, xz, xy + xz}), y[1] - std::max(0.0, yz), z[1]);
  const glm::dvec3 size = high - low;
  return {low, {size.x, 0, 0, xy, size.y, 0, xz, yz, size.z}};
}

/// TIME has one line, and so may an unknown item.
void pass_item(Input& input, Line line, std::string_view item) {
  const std::string text(line.text);
  line.text = text;
  next_line(input);
  if (item == "time ") return;
  const auto next = peek_line(input);
  if (next && !is_item(next->text)) input.fail(line, {}, "a dump of atoms has no such ITEM");
}

std::vector<Column> columns_of(std::vector<std::string_view> titles) {
  if (titles.empty()) titles = {"id", "type", "xs", "ys", "zs"};  // old versions name none
  return {titles.begin(), titles.end()};
}

}  // namespace

bool read_lammps(Input& input, Collector* collector) {
  Layout layout;
  layout.subject = Subject::simulation;
  std::size_t count_line = 0;
  while (layout.columns.empty()) {
    const Line line = next_line(input);
    if (!is_item(line.text)) input.fail(line, {}, "expected a line that starts with ITEM:");
    const auto words = Dialect{}.split(line.text);
    std::string item;
    for (std::size_t i = 1; i < words.size(); ++i) item += lower_case(words[i]) + ' ';

    if (item.starts_with("atoms ")) {
      if (count_line == 0) input.fail(line, {}, "ITEM: NUMBER OF ATOMS must come before ITEM: ATOMS");
      layout.columns = columns_of({words.begin() + 2, words.end()});
      layout.line = line.number;
    } else if (item.starts_with("number of atoms ")) {
      const Line value = next_line(input);
      const auto count = parse_count(input, value);
      if (!count) input.fail(value, trim(value.text), "expected the number of atoms");
      layout.expected_rows = *count;
      count_line = value.number;
    } else if (item.starts_with("box bounds ")) {
      layout.cell = read_box(input, item);
    } else if (item == "timestep ") {
      layout.timestep = parse_number(trim(next_line(input).text));
    } else if (item == "units ") {
      layout.has_other_unit = !is_among(lower_case(trim(next_line(input).text)), {"real", "metal"});
    } else if (item.starts_with("number of entries ")) {
      input.fail(line, {}, "a dump of style 'local' has no atoms; use style 'atom' or 'custom'");
    } else {
      pass_item(input, line, item);
    }
  }
  const std::size_t count = layout.expected_rows;
  if (collector != nullptr) collector->begin(std::move(layout), input);
  return read_announced_rows(input, count, count_line, {.may_be_cut = true}, is_item, collector);
}

}  // namespace raytrace::particles
