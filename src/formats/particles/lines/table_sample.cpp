#include "table_sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "dialect.hpp"

namespace raytrace::particles {
namespace {

bool has_decimal_comma(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  return comma != std::string_view::npos && comma > 0 && comma + 1 < cell.size() &&
         Dialect{.decimal_comma = true}.number(cell);
}

}  // namespace

bool is_number(std::string_view cell) { return Dialect{}.number(cell) || has_decimal_comma(cell); }

std::optional<bool> TableSample::has_decimal_commas(char separator) const {
  std::size_t points = 0;
  std::size_t commas = 0;
  bool could_be_thousands = separator != ';';
  for (const Cells& row : rows_) {
    for (const auto cell : row) {
      if (cell.find('.') != std::string_view::npos && is_number(cell)) ++points;
      if (!has_decimal_comma(cell)) continue;
      ++commas;
      const std::size_t comma = cell.find(',');
      const std::size_t digit = cell.find_first_of("0123456789");
      if (cell.size() - comma != 4 || cell[digit] == '0' || comma - digit > 3) could_be_thousands = false;
    }
  }
  if (commas > points && could_be_thousands) return std::nullopt;
  return commas > points || (points == 0 && separator == ';');
}

bool TableSample::holds_numbers(std::size_t column) const {
  std::ptrdiff_t lead = 0;
  for (const Cells& row : rows_) {
    if (column < row.size() && !is_missing(row[column])) lead += is_number(row[column]) ? 2 : -1;
  }
  return lead > 0;
}

bool TableSample::holds_bytes(std::size_t column) const {
  return std::ranges::all_of(rows_, [&](const Cells& row) {
    const double value = column < row.size() ? parse_number(row[column]).value_or(-1) : -1;
    return value >= 0 && value <= 255 && row[column].find('.') == std::string_view::npos;
  });
}

bool TableSample::counts_rows(std::size_t column) const {
  const auto number = [&](const Cells& row) {
    return column < row.size() ? parse_number(row[column]) : std::nullopt;
  };
  double next = number(rows_.front()) == 0 ? 0 : 1;
  return rows_.size() > 3 &&
         std::ranges::all_of(rows_, [&](const Cells& row) { return number(row) == next++; });
}

void TableSample::name_axes(Layout& layout, bool has_header, const Input& input) const {
  auto& columns = layout.columns;
  std::vector<std::size_t> numeric;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].takes_words) numeric.push_back(i);
  }
  if (numeric.size() < 2 || (has_header && numeric.size() > 3)) {
    input.fail(layout.line, fmt::format("cannot tell which columns ({}) are the position; name them x, y "
                                        "and z in a header, or with 'columns' in a scene",
                                        layout.list()));
  }
  if (numeric.size() > 3 && counts_rows(numeric.front())) {
    input.fail(layout.line,
               "the first column of numbers counts the rows, so it may be an id or x; name the columns in "
               "a header such as \"id x y z\", or with 'columns'");
  }
  for (std::size_t axis = 0; axis < std::min<std::size_t>(numeric.size(), 3); ++axis) {
    columns[numeric[axis]].name = "xyz"[axis];
  }
  if (has_header) return;
  if (numeric.front() > 0) columns[numeric.front() - 1].name = "element";
  // A PTS file has an intensity before the colour.
  const std::size_t red = numeric.size() == 7 ? 4 : 3;
  if (numeric.size() >= 6 && holds_bytes(numeric[red]) && holds_bytes(numeric[red + 1]) &&
      holds_bytes(numeric[red + 2])) {
    for (std::size_t i = 0; i < 3; ++i) columns[numeric[red + i]].name = "rgb"[i];
    layout.color_scale = 255;
  }
}

std::size_t TableSample::usual_width() const {
  std::map<std::size_t, std::size_t> rows_by_width;
  for (const Cells& row : rows_) ++rows_by_width[row.size()];
  const auto fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
  return std::max_element(rows_by_width.rbegin(), rows_by_width.rend(), fewer)->first;
}

}  // namespace raytrace::particles
