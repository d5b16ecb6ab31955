// The steps behind ply::Reader.
#pragma once

#include <functional>

#include "formats/input/input.hpp"
#include "reader.hpp"

namespace raytrace::ply {

/// Longer than a triangle strip over the largest mesh.
constexpr double max_list_length = 2e8;

/// Leaves the input at the first row.
Header read_header(Input& input);

/// Passes over empty lines and remarks, and returns the next line without taking it.
std::optional<Line> peek_row(Input& input);

/// These read one element's rows, or as many as the file has. They leave `Rows::first` to `take`.
void read_text_rows(Input& input, const Element& element, const std::function<void(Rows&)>& take);
void read_binary_rows(Input& input, const Element& element, Encoding encoding,
                      const std::function<void(Rows&)>& take);

inline bool is_list_length(double length) {
  return length >= 0 && length <= max_list_length && length == static_cast<std::uint32_t>(length);
}

}  // namespace raytrace::ply
