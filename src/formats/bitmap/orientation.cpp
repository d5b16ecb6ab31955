#include "orientation.hpp"

#include <algorithm>

namespace raytrace {
namespace {

template <class Value>
void reorder(std::vector<Value>& values, std::size_t width, std::size_t height, Orientation orientation) {
  if (values.empty()) return;
  const std::vector<Value> stored = values;
  for (std::size_t y = 0; y < height; ++y) {
    const std::size_t row = orientation.upward ? height - 1 - y : y;
    for (std::size_t x = 0; x < width; ++x) {
      const std::size_t column = orientation.leftward ? width - 1 - x : x;
      const std::size_t from = orientation.in_columns ? column * height + row : row * width + column;
      std::copy_n(&stored[3 * from], 3, &values[3 * (y * width + x)]);
    }
  }
}

}  // namespace

Bitmap upright(Bitmap stored, Orientation orientation) {
  if (!orientation.leftward && !orientation.upward && !orientation.in_columns) return stored;
  if (orientation.in_columns) std::swap(stored.width, stored.height);
  reorder(stored.bytes, stored.width, stored.height, orientation);
  reorder(stored.floats, stored.width, stored.height, orientation);
  return stored;
}

}  // namespace raytrace
