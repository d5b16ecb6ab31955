#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/input/input.hpp"
#include "formats/particles/frame/layout.hpp"

namespace raytrace::particles {

using Cells = std::vector<std::string_view>;

/// With either decimal mark.
bool is_number(std::string_view cell);

/// The first rows of a table, and what they show about its columns. It needs at least one.
class TableSample {
 public:
  void add(Cells row) { rows_.push_back(std::move(row)); }

  std::size_t usual_width() const;
  /// By majority, so that a stray word is reported and does not turn its column into labels.
  bool holds_numbers(std::size_t column) const;
  /// Nothing if the commas could as well mark thousands.
  std::optional<bool> has_decimal_commas(char separator) const;

  /// Without names, the first three columns of numbers are the position. Words before them are elements or
  /// types, and three bytes after them a colour, as scanners write it. Throws InputError where that is in
  /// doubt.
  void name_axes(Layout& layout, bool has_header, const Input& input) const;

 private:
  bool holds_bytes(std::size_t column) const;
  /// Whether the column numbers the rows, from 0 or 1. A few rows may do so by chance.
  bool counts_rows(std::size_t column) const;

  std::vector<Cells> rows_;
};

}  // namespace raytrace::particles
