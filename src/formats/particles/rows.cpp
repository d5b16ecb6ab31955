#include "raytrace/formats/particles/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "raytrace/base/error.hpp"
#include "raytrace/base/text.hpp"
#include "raytrace/formats/input/blocks.hpp"

namespace raytrace::particles {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// Where a tab separates cells, it is no padding.
const char* skip_padding(const char* at, const char* end, char separator) {
  while (at != end && is_blank(*at) && (separator == ' ' || *at != separator)) ++at;
  return at;
}

bool ends_cell(char c, char separator) { return separator == ' ' ? is_blank(c) : c == separator; }

/// What follows a cell that ends at `at`.
std::optional<std::string_view> after_cell(const char* at, const char* end, char separator) {
  if (at == end) return std::nullopt;
  at = skip_padding(at + 1, end, separator);
  if (at == end && separator == ' ') return std::nullopt;
  return std::string_view(at, end - at);
}

/// The quote that closes the one at `at`, or `end`. Two in a row stand for one in the text.
const char* closing_quote(const char* at, const char* end) {
  for (++at; at != end; ++at) {
    if (*at != '"') continue;
    if (at + 1 == end || at[1] != '"') break;
    ++at;
  }
  return at;
}

/// The label of a row that a spreadsheet has worked out from the others.
bool names_summary(std::string_view cell) {
  constexpr std::array<std::string_view, 6> labels{"total", "totals", "grand total",
                                                   "sum",   "mean",   "average"};
  return cell.size() >= 3 && std::ranges::find(labels, lower_case(cell)) != labels.end();
}

/// A spreadsheet's stand-in for a value, such as `#N/A`, `#DIV/0!`, `#NAME?`, or `#NV` in German.
bool is_failed_formula(std::string_view cell) {
  const bool is_code =
      cell.size() >= 5 && cell.find_first_not_of("#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") == cell.size() - 1;
  return cell == "#N/A" || cell == "#NV" || (is_code && (cell.ends_with('!') || cell.ends_with('?')));
}

bool is_hash_label(std::string_view cell) {
  const char* digits = cell.size() == 7 ? "0123456789abcdefABCDEF" : "0123456789";
  return cell.size() > 1 && cell.find_first_not_of(digits, 1) == std::string_view::npos;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view Dialect::pop_cell(std::optional<std::string_view>& rest) const {
  const char* end = rest->data() + rest->size();
  const char* first = skip_padding(rest->data(), end, separator);
  const char* at = first != end && *first == '"' ? closing_quote(first, end) : first;
  while (at != end && !ends_cell(*at, separator)) ++at;
  rest = after_cell(at, end, separator);
  const std::string_view cell = trim({first, at});
  const bool is_quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return is_quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

std::vector<std::string_view> Dialect::split(std::string_view line) const {
  std::vector<std::string_view> cells;
  for (std::optional rest = line; rest && cells.size() <= max_columns;) cells.push_back(pop_cell(rest));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool Dialect::is_empty(std::string_view line) const {
  constexpr char dos_end_of_file = 0x1A;
  for (const char& c : line) {
    if (is_blank(c) || c == separator || c == '"' || c == dos_end_of_file) continue;
    if (!comments || c != '#') return false;
    std::optional rest = line.substr(&c - line.data());
    std::string_view cell = pop_cell(rest);
    if (cell.ends_with('"')) cell.remove_suffix(1);
    return !is_failed_formula(cell) && !(hash_labels && is_hash_label(cell));
  }
  return true;
}

std::optional<double> Dialect::number(std::string_view cell) const {
  std::string plain(cell);
  if (plain.starts_with("\u2212")) plain.replace(0, 3, "-");
  for (char& c : plain) {
    if (decimal_comma && c == '.') return std::nullopt;
    if (decimal_comma && c == ',') c = '.';
    if (c == 'D' || c == 'd') c = 'e';  // Fortran's exponent
  }
  return parse_number(plain);
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 12> spellings{"",     "nan", "-nan", "na",   "n/a", "#n/a",
                                                       "null", "?",   ".",    "none", "inf", "-inf"};
  return cell.size() <= 4 && std::ranges::find(spellings, lower_case(cell)) != spellings.end();
}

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
  if (stop == nullptr || (stop != end && !ends_cell(*stop, dialect_.separator))) return false;
  starts_[column] = rest->data();
  rest = after_cell(stop, end, dialect_.separator);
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
    if (!dialect_.short_rows || name == "x" || name == "y" || name == "z") {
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

std::optional<Line> peek_line(Input& input, const Dialect& dialect) {
  while (true) {
    const Input::Position start = input.position();
    const auto line = input.line();
    if (line && dialect.is_empty(line->text)) continue;
    input.seek(start);
    return line;
  }
}

std::size_t read_rows(Input& input, std::size_t most, const Dialect& dialect, Collector* collector) {
  std::size_t rows = 0;
  const auto parse = [&](Lines lines) -> KeepBlock {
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
    input.fail(input.position().line - 1, fmt::format("{}, but the file ends after {}", claim, found));
  }
  const auto next = peek_line(input);
  if (next && !is_header(next->text)) {
    input.fail(*next, {}, claim + ", so a new frame or the end of the file should come here");
  }
  return next.has_value();
}

}  // namespace raytrace::particles
