// Streams any PLY file: text or binary, plain or gzipped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "formats/input/input.hpp"
#include "header.hpp"

namespace raytrace::ply {

/// Some thousands of consecutive rows of one element. Values need not be finite: scanners write NaN.
struct Rows {
  const Element* element = nullptr;
  std::uint64_t first = 0;  ///< how many of the element's rows came before these
  std::size_t size = 0;
  std::vector<double> cells;       ///< row by row; for a list, where in `lists` it starts
  std::vector<double> lists;       ///< each list's length, then its items
  std::vector<std::size_t> lines;  ///< the line of each row; empty in a binary file

  double value(std::size_t row, std::size_t property) const {
    return cells[row * element->properties.size() + property];
  }
  std::span<const double> list(std::size_t row, std::size_t property) const {
    const double* length = &lists[static_cast<std::size_t>(value(row, property))];
    return {length + 1, static_cast<std::size_t>(*length)};
  }
};

/// Throws InputError for a malformed file, and for one with fewer or more rows than its header announces.
class Reader {
 public:
  /// Reads the header. The input must outlive the Reader.
  explicit Reader(Input& input);

  const Header& header() const { return header_; }

  /// Hands every row of every element to `take`, in the file's order, one call at a time. Call it once.
  void read(const std::function<void(const Rows&)>& take);

  /// Throws InputError about the whole file.
  [[noreturn]] void fail(const std::string& message) const;
  /// Throws InputError about one row, with its line or, in a binary file, its number.
  [[noreturn]] void fail(const Rows& rows, std::size_t row, const std::string& message) const;

 private:
  Input& input_;
  Header header_;
};

}  // namespace raytrace::ply
