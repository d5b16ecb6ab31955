// Lines of text as cells.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/input/words.hpp"

namespace raytrace::particles {

/// How a file writes its rows.
struct Dialect {
  char separator = ' ';  ///< a space stands for any run of spaces and tabs
  bool decimal_comma = false;
  bool short_rows = false;   ///< values after the coordinates may be left out
  bool long_rows = false;    ///< values beyond the last column are remarks
  bool comments = false;     ///< a line that starts with `#` is no row
  bool hash_labels = false;  ///< unless its first cell is a label such as `#12` or `#ff8800`
  bool may_be_cut = false;   ///< programs write it as they run, so a last number that is too short is refused

  /// Takes the first cell off `rest`, without its quotes and the spaces around it. After the last cell
  /// `rest` is unset.
  std::string_view pop_cell(std::optional<std::string_view>& rest) const;
  /// All cells of a line but empty ones at its end.
  std::vector<std::string_view> split(std::string_view line) const;
  /// Whether the line is no row: it has nothing but separators, or is a comment.
  bool is_empty(std::string_view line) const;
  std::optional<double> number(std::string_view cell) const;

  /// Where a tab separates cells, it is no padding.
  const char* skip_padding(const char* at, const char* end) const {
    while (at != end && is_blank(*at) && (separator == ' ' || *at != separator)) ++at;
    return at;
  }
  bool ends_cell(char c) const { return separator == ' ' ? is_blank(c) : c == separator; }
  /// What follows a cell that ends at `at`.
  std::optional<std::string_view> after_cell(const char* at, const char* end) const {
    if (at == end) return std::nullopt;
    at = skip_padding(at + 1, end);
    if (at == end && separator == ' ') return std::nullopt;
    return std::string_view(at, end - at);
  }
};

/// Whether the cell is empty, or one of the usual ways to say that there is no value, such as `nan`.
bool is_missing(std::string_view cell);

}  // namespace raytrace::particles
