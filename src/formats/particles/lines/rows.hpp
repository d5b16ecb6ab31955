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

/// A line's words, for headers and for formats that split their own rows. `what` is the thing that an error
/// says was expected. Valid until the input's next read.
class Fields {
 public:
  /// A remark starts at any of the characters of `remark`.
  Fields(const Input& input, const Line& line, std::string_view remark = {});
  /// Takes the next line that is not empty.
  static Fields next(Input& input, std::string_view what, std::string_view remark = {});

  const Line& line() const { return line_; }
  std::size_t size() const { return words_.size(); }
  /// Empty past the last.
  std::string_view operator[](std::size_t index) const;

  double number(std::size_t index, std::string_view what) const { return number_in((*this)[index], what); }
  std::size_t count(std::size_t index, std::string_view what) const { return count_in((*this)[index], what); }
  glm::dvec3 vector(std::size_t first, std::string_view what) const;

  /// For fixed columns, which count from 1 as in the specifications.
  std::string_view columns(std::size_t first, std::size_t last) const;
  double number_in(std::string_view part, std::string_view what) const;
  std::size_t count_in(std::string_view part, std::string_view what) const;

  [[noreturn]] void expected(std::string_view part, std::string_view what) const;

 private:
  const Input& input_;
  Line line_;
  std::vector<std::string_view> words_;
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
