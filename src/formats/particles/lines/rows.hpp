// Lines of text as rows of values.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "dialect.hpp"
#include "formats/input/input.hpp"
#include "formats/particles/frame/collector.hpp"

namespace raytrace::particles {

/// Turns rows into particles, on one thread. Any fault is an InputError at its cell.
class RowParser {
 public:
  RowParser(const Input& input, const Collector& collector, const Dialect& dialect, std::size_t rows);

  /// Splits a line that is not empty, and adds it.
  void add_line(const Line& line);

  /// For formats that split their own lines: a call for each column, and then `add_row`.
  void set_cell(std::size_t column, const Line& line, std::string_view cell);
  void set_value(std::size_t column, double value) { values_[column] = value; }
  void add_row(const Line& line);

  const Batch& batch() const { return batch_; }

 private:
  bool scan_plain_number(std::size_t column, std::optional<std::string_view>& rest);
  void refuse_spreadsheet_extras(std::size_t column, const Line& line, std::string_view cell) const;
  [[noreturn]] void fail_as_word(std::size_t column, const Line& line, std::string_view cell) const;

  const Input& input_;
  const std::vector<Column>& columns_;
  Dialect dialect_;
  Batch batch_;
  std::vector<double> values_;
  std::vector<const char*> starts_;  ///< of the cells, for the caret
};

/// Passes over empty lines, and returns the next line without taking it.
std::optional<Line> peek_line(Input& input, const Dialect& dialect = {});

/// Reads `most` rows, or all that are left, on all cores; without a collector it only passes over them.
/// Returns how many. Empty lines do not count.
std::size_t read_rows(Input& input, std::size_t most, const Dialect& dialect, Collector* collector);

/// The count that a whole line states, if it is one. Throws if it is above the limit.
std::optional<std::size_t> parse_count(const Input& input, const Line& line);

/// Reads the rows that line `count_line` announced, or throws. `is_header` tells the next frame's first
/// line from a row. Returns whether a frame follows.
bool read_announced_rows(Input& input, std::size_t count, std::size_t count_line, const Dialect& dialect,
                         bool (*is_header)(std::string_view line), Collector* collector);

}  // namespace raytrace::particles
