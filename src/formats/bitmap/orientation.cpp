#include "orientation.hpp"

#include <algorithm>

#include "base/module.hpp"
#include "decoders.hpp"

namespace raytrace {
namespace {

template <class Value>
void reorder(std::vector<Value>& values, std::size_t width, std::size_t height, Orientation orientation) {
  if (values.empty()) return;
  const std::size_t parts = values.size() / (width * height);
  const std::vector<Value> stored = values;
  for (std::size_t y = 0; y < height; ++y) {
    const std::size_t row = orientation.upward ? height - 1 - y : y;
    for (std::size_t x = 0; x < width; ++x) {
      const std::size_t column = orientation.leftward ? width - 1 - x : x;
      const std::size_t from = orientation.in_columns ? column * height + row : row * width + column;
      std::copy_n(&stored[parts * from], parts, &values[parts * (y * width + x)]);
    }
  }
}

}  // namespace

Bitmap upright(Bitmap stored, Orientation orientation) {
  if (!orientation.leftward && !orientation.upward && !orientation.in_columns) return stored;
  if (orientation.in_columns) std::swap(stored.width, stored.height);
  reorder(stored.bytes, stored.width, stored.height, orientation);
  reorder(stored.floats, stored.width, stored.height, orientation);
  reorder(stored.words, stored.width, stored.height, orientation);
  reorder(stored.alpha, stored.width, stored.height, orientation);
  return stored;
}

Orientation orientation_of_tag(int tag) {
  return {.leftward = tag == 2 || tag == 3 || tag == 6 || tag == 7,
          .upward = tag == 3 || tag == 4 || tag == 7 || tag == 8,
          .in_columns = tag >= 5 && tag <= 8};
}

Bitmap upright_by_exif(Bitmap stored, std::string_view exif) {
  if (exif.empty()) return stored;
  return upright(std::move(stored), orientation_of_tag(RAYTRACE_IMPORT(codecs, exif_orientation)(exif)));
}

}  // namespace raytrace
