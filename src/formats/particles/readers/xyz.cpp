// XYZ: a count, a comment, and a line for each atom. Extended XYZ puts key=value pairs into the comment.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/particles/lines/rows.hpp"
#include "readers.hpp"

namespace raytrace::particles {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool is_count(std::string_view line) { return parse_number(trim(line)).has_value(); }

bool is_vector(std::string_view line) { return lower_case(trim(line).substr(0, 3)) == "vec"; }

bool follows_atoms(std::string_view line) { return is_count(line) || is_vector(line); }

/// Takes a bare word, or text in quotes or brackets, off the front.
std::string_view pop_token(std::string_view& text, std::string_view stops) {
  text = trim(text);
  const std::size_t kind = text.empty() ? nowhere : std::string_view("\"'{[").find(text.front());
  std::size_t end = std::min(text.find_first_of(stops), text.size());
  if (kind != nowhere) {
    int depth = 1;
    for (end = 1; end < text.size(); ++end) {
      if (text[end] == "\"'}]"[kind] && --depth == 0) break;
      if (text[end] == text.front()) ++depth;
      if (text[end] == '\\' && end + 1 < text.size()) ++end;
    }
  }
  const std::string_view token = kind == nowhere ? text.substr(0, end) : text.substr(1, end - 1);
  text = trim(text.substr(kind == nowhere ? end : std::min(end + 1, text.size())));
  return token;
}

std::optional<std::string_view> find_value(std::string_view comment, std::string_view key) {
  while (!comment.empty()) {
    const std::string_view name = pop_token(comment, " \t=");
    if (!comment.starts_with('=')) continue;
    comment.remove_prefix(1);
    const std::string_view value = pop_token(comment, " \t");
    if (lower_case(name) == key) return value;
  }
  return std::nullopt;
}

/// Arrays come as "1 2 3", {1 2 3} and [[1, 2, 3], ...].
std::vector<double> numbers_in(std::string_view value) {
  std::string text(value);
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == '[' || c == ']'; }, ' ');
  std::vector<double> numbers;
  const Dialect dialect;
  for (const auto word : dialect.split(text)) {
    const auto number = dialect.number(word);
    if (!number || std::abs(*number) > max_coordinate) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<Cell> parse_cell(const Input& input, const Line& comment, bool is_extended) {
  const auto lattice = find_value(comment.text, "lattice");
  if (!lattice) return std::nullopt;
  const std::vector<double> edges = numbers_in(*lattice);
  // A plain comment is free to say "lattice=fcc".
  if (edges.size() <= 1 && !is_extended) return std::nullopt;
  if (edges.size() != 9) input.fail(comment, *lattice, "Lattice needs nine numbers");
  Cell cell;
  for (int i = 0; i < 9; ++i) cell.edges[i / 3][i % 3] = edges[i];
  const std::vector<double> origin = numbers_in(find_value(comment.text, "origin").value_or(""));
  if (origin.size() == 3) cell.origin = {origin[0], origin[1], origin[2]};
  return cell;
}

/// Properties are triples of name, type and width, such as `species:S:1:pos:R:3`.
std::vector<Column> parse_properties(const Input& input, const Line& comment, std::string_view properties) {
  const auto parts = Dialect{.separator = ':'}.split(properties);
  if (parts.size() % 3 != 0) input.fail(comment, properties, "Properties needs triples of NAME:TYPE:COUNT");
  std::vector<Column> columns;
  for (std::size_t i = 0; i < parts.size(); i += 3) {
    const std::string name = lower_case(parts[i]);
    const std::string type = lower_case(parts[i + 1]);
    const auto width = parse_count(input, {parts[i + 2], comment.number});
    if (type.size() != 1 || type.find_first_of("sirl") != 0) {
      input.fail(comment, parts[i + 1], "the type of a property must be S, I, R or L");
    }
    if (!width || *width == 0 || columns.size() + *width > max_columns) {
      input.fail(comment, parts[i + 2],
                 fmt::format("expected a count of columns, up to {} in all", max_columns));
    }
    const bool is_position = (name == "pos" || name == "positions") && *width <= 3;
    for (std::size_t k = 0; k < *width; ++k) {
      std::string title = *width == 1 ? name : fmt::format("{}[{}]", name, k + 1);
      if (is_position) title = "xyz"[k];
      if (parts[i] == "Z" || name == "numbers") title = "atomic_number";
      columns.emplace_back(title, type == "s" || type == "l");
    }
  }
  return columns;
}

/// Without Properties, the first atom shows whether there are labels, and further values.
std::vector<Column> plain_columns(std::string_view first_row) {
  const Dialect dialect;
  const auto cells = dialect.split(first_row);
  std::vector<Column> columns;
  if (cells.size() != 3 || !dialect.number(cells[0])) columns.emplace_back("element");
  for (const char* axis : {"x", "y", "z"}) columns.emplace_back(axis);
  while (columns.size() < cells.size()) {
    columns.emplace_back(fmt::format("column{}", columns.size() + 1), !dialect.number(cells[columns.size()]));
  }
  return columns;
}

/// Returns whether the comment named the columns.
bool begin_frame(Input& input, const Line& comment, std::size_t count, Collector& collector) {
  const auto properties = find_value(comment.text, "properties");
  Layout layout;
  layout.cell = parse_cell(input, comment, properties.has_value());
  layout.subject = layout.cell ? Subject::simulation : Subject::molecule;
  layout.line = comment.number;
  layout.expected_rows = count;
  if (properties) {
    layout.columns = parse_properties(input, comment, *properties);
  } else {
    layout.columns = plain_columns(peek_line(input).value_or(Line{}).text);
  }
  collector.begin(std::move(layout), input);
  return properties.has_value();
}

/// ASE and the Amsterdam Modeling Suite give a line such as `VEC1 4 0 0` for each periodic direction.
/// Returns whether a frame follows.
bool read_vectors(Input& input, Collector* collector) {
  Cell cell{.edges = glm::dmat3(0)};
  int count = 0;
  std::optional<Line> line;
  for (; (line = peek_line(input)) && !is_count(line->text); ++count) {
    const Fields fields(input, *line);
    const std::string name = fmt::format("vec{}", count + 1);
    if (count == 3 || lower_case(fields[0]) != name) {
      fields.expected(fields[0], "VEC1 to VEC3 in order, and then a new frame or the end of the file");
    }
    cell.edges[count] = fields.vector(1, "a number for the cell");
    input.line();
  }
  if (count > 0 && collector != nullptr) collector->set_cell(cell);
  return line.has_value();
}

}  // namespace

bool read_xyz(Input& input, Collector* collector) {
  const bool is_first = input.position().offset == 0;
  const auto header = peek_line(input);
  if (!header) input.fail(1, "the file is empty");
  const auto count = parse_count(input, *header);
  if (!count) {
    // Scanners give the same extension to bare columns, whose first line is no count with a remark.
    const auto cells = Dialect{}.split(header->text);
    const bool has_remark = !cells.empty() && cells.size() <= 2 && parse_number(cells.front());
    if (is_first && !has_remark) return read_table(input, collector);
    input.fail(*header, trim(header->text), "expected the number of atoms, alone on its line");
  }
  const std::size_t count_line = header->number;
  input.line();
  const auto comment = input.line();
  if (!comment) input.fail(count_line, "the file ends after the number of atoms");
  const bool is_extended = collector != nullptr && begin_frame(input, *comment, *count, *collector);
  const Dialect dialect{.short_rows = !is_extended, .long_rows = !is_extended, .may_be_cut = true};
  return read_announced_rows(input, *count, count_line, dialect, follows_atoms, collector) &&
         read_vectors(input, collector);
}

}  // namespace raytrace::particles
