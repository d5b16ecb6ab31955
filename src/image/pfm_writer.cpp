#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <string>

#include "for_each_row.hpp"
#include "writers.hpp"

namespace raytrace {

FileBytes write_pfm(const RowSource& source) {
  // The sign of the scale tells the byte order, and rows run from the bottom up.
  const char* scale = std::endian::native == std::endian::little ? "-1.0" : "1.0";
  const std::string header = fmt::format("PF\n{} {}\n{}\n", source.width, source.height, scale);
  const std::size_t stride = 3 * sizeof(float) * source.width;
  FileBytes file(header.size() + stride * source.height);
  header.copy(file.data(), header.size());
  for_each_row(source, [&](int y, const Row& row) {
    char* out = &file[header.size() + (source.height - 1 - y) * stride];
    for (int x = 0; x < source.width; ++x) {
      const float pixel[] = {row.color[0][x], row.color[1][x], row.color[2][x]};
      std::memcpy(out + x * sizeof pixel, pixel, sizeof pixel);
    }
  });
  return file;
}

}  // namespace raytrace
