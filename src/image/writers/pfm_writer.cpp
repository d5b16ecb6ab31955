#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <string>

#include "base/parallel.hpp"
#include "writers.hpp"

namespace raytrace {
namespace {

constexpr int band_rows = 16;

/// The header leaves the floats unaligned.
void interleave_colors(const Row& row, char* out) {
  const auto& [red, green, blue] = row.color;
  for (std::size_t x = 0; x < red.size(); ++x) {
    const float pixel[] = {red[x], green[x], blue[x]};
    std::memcpy(out + x * sizeof pixel, pixel, sizeof pixel);
  }
}

}  // namespace

FileBytes write_pfm(const RowSource& source) {
  // The sign of the scale tells the byte order, and rows run from the bottom up.
  const char* scale = std::endian::native == std::endian::little ? "-1.0" : "1.0";
  const std::string header = fmt::format("PF\n{} {}\n{}\n", source.width, source.height, scale);
  const std::size_t stride = 3 * sizeof(float) * source.width;
  FileBytes file = room_for<char>(header.size() + stride * source.height);
  header.copy(file.data(), header.size());
  const auto write_rows = [&](int first, int last) {
    Row row(source.width);
    for (int y = first; y < last; ++y) {
      source.fill(y, row);
      interleave_colors(row, &file[header.size() + (source.height - 1 - y) * stride]);
    }
  };
  in_parallel(source.height, write_rows, band_rows);
  return file;
}

}  // namespace raytrace
