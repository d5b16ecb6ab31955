#include "rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "formats/input/blocks.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::particles {
namespace {

/// The label of a row that a spreadsheet has worked out from the others.
bool names_summary(std::string_view cell) {
  return cell.size() >= 3 &&
         is_among(lower_case(cell), {"total", "totals", "grand total", "sum", "mean", "average"});
}

bool has_grouped_digits(std::string_view cell) {
  return cell.size() > 4 && is_digit(cell.back()) && cell.find_first_not_of("0123456789,.' ", 1) == cell.npos;
}

/// The digits after the point of a plain decimal that ends the line. Empty if there is none.
std::string_view last_decimals(std::string_view line) {
  const std::size_t point = line.find_last_not_of("0123456789");
  return point != std::string_view::npos && line[point] == '.' ? line.substr(point + 1) : std::string_view();
}

/// A file without its last line end may be whole. But if the rows above pad their last number with zeros to a
/// fixed length, a shorter one was cut off.
void refuse_cut_number(const Input& input, Lines lines) {
  constexpr std::size_t enough_rows = 8;
  if (lines.text.ends_with(lines.newline) || lines.count <= enough_rows) return;
  const std::size_t length = last_decimals(Lines(lines).pop().text).size();
  bool is_padded = false;
  while (lines.count > 1) {
    const std::string_view decimals = last_decimals(lines.pop().text);
    if (decimals.size() != length || length < 3) return;
    is_padded |= decimals.ends_with('0');
  }
  const Line last = lines.pop();
  const std::string_view word = last.text.substr(last.text.find_last_of(" \t") + 1);
  if (is_padded && last_decimals(word).size() < length && parse_number(word)) {
    input.fail(last, word, "the file is cut off inside this number; if it is whole, add a line end");
  }
}

}  // namespace

RowParser::RowParser(const Input& input, const Collector& collector, const Dialect& dialect, std::size_t rows)
    : input_(input),
      columns_(collector.layout().columns),
      dialect_(dialect),
      batch_(collector.new_batch(rows)),
      values_(columns_.size()),
      starts_(columns_.size()) {}

void RowParser::fail_as_word(std::size_t column, const Line& line, std::string_view cell) const {
  Dialect other = dialect_;
  other.decimal_comma = !other.decimal_comma;
  std::string hint;
  if (other.number(cell))
    hint = fmt::format("; this file's decimal mark is '{}'", other.decimal_comma ? '.' : ',');
  else if (has_grouped_digits(cell))
    hint = "; write numbers without thousands separators";
  input_.fail(
      line, cell,
      fmt::format("expected a number for '{}', found '{:.40}'{}", columns_[column].title, cell, hint));
}

void RowParser::refuse_spreadsheet_extras(std::size_t column, const Line& line, std::string_view cell) const {
  if (column == 0 && names_summary(cell)) {
    input_.fail(line, cell, "this row is a summary and no particle; remove it, or start it with '#'");
  }
  if (cell.starts_with('"') && std::ranges::count(line.text, '"') % 2 != 0) {
    input_.fail(line, cell, "this quote is not closed; a cell cannot hold a line break");
  }
}

void RowParser::set_cell(std::size_t column, const Line& line, std::string_view cell) {
  starts_[column] = cell.data();
  if (dialect_.separator != ' ') refuse_spreadsheet_extras(column, line, cell);
  if (columns_[column].takes_words) {
    values_[column] = label_value(cell);
  } else if (const auto number = dialect_.number(cell)) {
    values_[column] = *number;
  } else {
    if (!is_missing(cell)) fail_as_word(column, line, cell);
    values_[column] = missing;
  }
}

/// Nearly every cell is a bare number, whose end is found by reading it.
bool RowParser::scan_plain_number(std::size_t column, std::optional<std::string_view>& rest) {
  if (dialect_.decimal_comma || rest->empty() || rest->front() > '9') return false;
  const char* end = rest->data() + rest->size();
  const char* stop = scan_number(rest->data(), end, values_[column]);
  if (stop == nullptr || (stop != end && !dialect_.ends_cell(*stop))) return false;
  starts_[column] = rest->data();
  rest = dialect_.after_cell(stop, end);
  return true;
}

void RowParser::add_line(const Line& line) {
  std::optional rest = line.text;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (rest) {
      if (!scan_plain_number(column, rest)) set_cell(column, line, dialect_.pop_cell(rest));
      continue;
    }
    const std::string_view end = line.text.substr(line.text.size());
    const std::string& name = columns_[column].name;
    if (!dialect_.short_rows || is_axis(name)) {
      input_.fail(line, end, fmt::format("the row ends before its value for '{}'", columns_[column].title));
    }
    set_cell(column, line, end);
  }
  if (rest && !dialect_.long_rows && !dialect_.is_empty(*rest)) {
    input_.fail(line, *rest, fmt::format("the row has more values than the {} columns", columns_.size()));
  }
  add_row(line);
}

void RowParser::add_row(const Line& line) {
  if (const RowFault fault = batch_.add(values_))
    input_.fail(line, {starts_[fault.column], 0}, fault.message);
}

Fields::Fields(const Input& input, const Line& line, std::string_view remark)
    : input_(input),
      line_(line),
      words_(Dialect{}.split(line.text.substr(0, line.text.find_first_of(remark)))) {}

Fields Fields::next(Input& input, std::string_view what, std::string_view remark) {
  if (!peek_line(input)) input.fail(input.last_line(), fmt::format("the file ends before {}", what));
  return {input, *input.line(), remark};
}

std::string_view Fields::operator[](std::size_t index) const {
  return index < words_.size() ? words_[index] : line_.text.substr(line_.text.size());
}

glm::dvec3 Fields::vector(std::size_t first, std::string_view what) const {
  return {number(first, what), number(first + 1, what), number(first + 2, what)};
}

std::string_view Fields::columns(std::size_t first, std::size_t last) const {
  return trim(line_.text.substr(std::min(first - 1, line_.text.size()), last - first + 1));
}

double Fields::number_in(std::string_view part, std::string_view what) const {
  const auto value = Dialect{}.number(part);
  if (!value || std::abs(*value) > max_coordinate) expected(part, what);
  return *value;
}

std::size_t Fields::count_in(std::string_view part, std::string_view what) const {
  const double value = number_in(part, what);
  if (value < 0 || value != std::floor(value)) expected(part, what);
  if (value > max_particles) expected(part, fmt::format("{}, {} at most", what, max_particles));
  return static_cast<std::size_t>(value);
}

void Fields::expected(std::string_view part, std::string_view what) const {
  input_.fail(line_, part,
              fmt::format("expected {}, found {}", what, part.empty() ? "nothing" : quote(part)));
}

std::optional<Line> peek_line(Input& input, const Dialect& dialect) {
  return input.peek_line([&](std::string_view text) { return dialect.is_empty(text); });
}

std::size_t read_rows(Input& input, std::size_t most, const Dialect& dialect, Collector* collector) {
  std::size_t rows = 0;
  const auto parse = [&](Lines lines) -> KeepBlock {
    if (dialect.may_be_cut) refuse_cut_number(input, lines);
    const auto parser = std::make_shared<RowParser>(input, *collector, dialect, lines.count);
    while (lines.count > 0) {
      if (const Line line = lines.pop(); !dialect.is_empty(line.text)) parser->add_line(line);
    }
    return [&, parser] {
      collector->keep(parser->batch());
      rows += parser->batch().size();
    };
  };
  // Each round takes as many lines as rows are still due, so none reads past the last.
  while (rows < most && peek_line(input, dialect)) {
    if (collector != nullptr) {
      parse_blocks(input, most - rows, parse);
      continue;
    }
    for (Lines lines = input.lines(most - rows); lines.count > 0;)
      rows += dialect.is_empty(lines.pop().text) ? 0 : 1;
  }
  return rows;
}

std::optional<std::size_t> parse_count(const Input& input, const Line& line) {
  const std::string_view text = trim(line.text);
  const auto count = parse_number(text);
  if (!count || *count < 0 || *count != std::floor(*count)) return std::nullopt;
  if (*count > max_particles) {
    input.fail(line, text, fmt::format("a frame can have {} particles at most", max_particles));
  }
  return static_cast<std::size_t>(*count);
}

bool read_announced_rows(Input& input, std::size_t count, std::size_t count_line, const Dialect& dialect,
                         bool (*is_header)(std::string_view line), Collector* collector) {
  const std::string claim = fmt::format("line {} announces {} atoms", count_line, count);
  std::size_t found = 0;
  try {
    found = read_rows(input, count, dialect, collector);
  } catch (const InputError& error) {
    Diagnostic fault = error.diagnostics().front();
    if (fault.source.empty() || !is_header(fault.source)) throw;
    fault.message = claim + ", but this line is not an atom; is the count too high?";
    fault.column = 1;
    throw InputError(std::move(fault));
  }
  if (found < count) {
    input.fail(input.last_line(), fmt::format("{}, but the file ends after {}", claim, found));
  }
  const auto next = peek_line(input);
  if (next && !is_header(next->text)) {
    input.fail(*next, {}, claim + ", so a new frame or the end of the file should come here");
  }
  return next.has_value();
}

}  // namespace raytrace::particles
