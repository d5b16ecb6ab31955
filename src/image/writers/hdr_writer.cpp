// Radiance RGBE, through stb_image_write. Rows are coded apart, so each band is written as a picture of its
// own.
#include <fmt/core.h>

#include <new>
#include <string_view>

#include "bands.hpp"
#include "writers.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
// This writer does not check for null.
#define STBIW_MALLOC ::operator new
#define STBIW_FREE ::operator delete
#define STBIW_REALLOC only_the_png_compressor_reallocates
#define STBIW_ZLIB_COMPRESS(...) nullptr
#include <stb_image_write.h>

namespace raytrace {
namespace {

constexpr int band_rows = 16;

/// A band with its header takes no more, though its runs may make noise a little longer.
std::size_t most_bytes(int width, int rows) { return (std::size_t{5} * width + 8) * rows + 256; }

BigVector<float> triples(const RowSource& source, int first, int last) {
  constexpr float largest = 1e38F;  // what the shared exponent holds
  BigVector<float> values(std::size_t{3} * source.width * (last - first));
  float* next = values.data();
  Row row(source.width);
  for (int y = first; y < last; ++y) {
    source.fill(y, row);
    for (int x = 0; x < source.width; ++x) {
      for (const auto& channel : row.color) *next++ = bounded(channel[x], 0, largest);
    }
  }
  return values;
}

FileBytes encode_band(const RowSource& source, int first, int last) {
  FileBytes band;
  band.reserve(most_bytes(source.width, last - first));  // stb would leak under an exception
  const auto write = [](void* file, void* bytes, int count) {
    append(*static_cast<FileBytes*>(file), bytes, count);
  };
  stbi_write_hdr_to_func(write, &band, source.width, last - first, 3, triples(source, first, last).data());

  // A header ends with an empty line and a line for the size.
  const std::string_view text(band.data(), band.size());
  band.erase(band.begin(), band.begin() + text.find('\n', text.find("\n\n") + 2) + 1);
  return band;
}

}  // namespace

FileBytes write_hdr(const RowSource& source) {
  const std::string header =
      fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", source.height, source.width);
  FileBytes file;
  file.reserve(most_bytes(source.width, source.height));
  append(file, header.data(), header.size());
  append_bands(file, source.height, band_rows,
               [&](int first, int last) { return encode_band(source, first, last); });
  return file;
}

}  // namespace raytrace
