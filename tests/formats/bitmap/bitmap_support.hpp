#pragma once

#include "formats/bitmap/read_bitmap.hpp"
#include "formats/mesh/mesh_support.hpp"

namespace raytrace::testing {

using Bytes = std::vector<std::uint8_t>;
using Floats = std::vector<float>;

inline Bitmap bitmap_of(std::string_view file) {
  const ScratchFolder folder;
  return read_bitmap(folder.write("picture", file));
}

inline std::string bitmap_error(std::string_view file) {
  return error_of([&] { bitmap_of(file); });
}

inline void check_near(const Floats& values, const Floats& expected, float margin) {
  REQUIRE(values.size() == expected.size());
  for (std::size_t i = 0; i < values.size(); ++i) REQUIRE(values[i] == Approx(expected[i]).margin(margin));
}

template <class Value>
std::vector<Value> reds(const std::vector<Value>& triples) {
  std::vector<Value> values;
  for (std::size_t i = 0; i < triples.size(); i += 3) values.push_back(triples[i]);
  return values;
}

}  // namespace raytrace::testing
