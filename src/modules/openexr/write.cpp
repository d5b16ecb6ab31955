// Scan lines with ZIP compression, in full floats: halves would round depths and object numbers, and overflow
// on suns.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>

#include <algorithm>
#include <array>

#include "base/module.hpp"
#include "base/parallel.hpp"
#include "image/writers/writers.hpp"
#include "threads.hpp"

namespace raytrace {
namespace {

constexpr std::array channel_names{"R", "G", "B", "A"};
constexpr int block_rows = 16;  // fixed by the kind of compression

class Sink : public Imf::OStream {
 public:
  explicit Sink(FileBytes& file) : OStream("the image"), file_(file) {}

  void write(const char* bytes, int count) override {
    file_.resize(std::max<std::size_t>(file_.size(), place_ + count));
    std::copy_n(bytes, count, file_.data() + place_);
    place_ += count;
  }
  std::uint64_t tellp() override { return place_; }
  void seekp(std::uint64_t place) override { place_ = place; }

 private:
  FileBytes& file_;
  std::uint64_t place_ = 0;
};

Imf::Header header_for(const RowSource& source) {
  Imf::Header header(source.width, source.height);
  header.compression() = Imf::ZIP_COMPRESSION;
  header.zipCompressionLevel() = 1;  // the low bits of floats are noise, on which more effort is wasted
  for (int c = 0; c < source.channels(); ++c) header.channels().insert(channel_names[c], Imf::FLOAT);
  return header;
}

/// Each row holds one channel after another.
void develop_band(const RowSource& source, int top, int rows, float* band) {
  const auto develop = [&](int first, int last) {
    Row row(source.width);
    float* next = band + std::size_t{1} * first * source.channels() * source.width;
    for (int y = first; y < last; ++y) {
      source.fill(top + y, row);
      for (const auto& channel : row.color) next = std::copy(channel.begin(), channel.end(), next);
      if (source.has_alpha) next = std::copy(row.alpha.begin(), row.alpha.end(), next);
    }
  };
  in_parallel(rows, develop, block_rows);
}

Imf::FrameBuffer slices_of(const RowSource& source, int top, int rows, const float* band) {
  const std::size_t row_bytes = sizeof(float) * source.channels() * source.width;
  Imf::FrameBuffer slices;
  for (int c = 0; c < source.channels(); ++c) {
    slices.insert(channel_names[c], Imf::Slice::Make(Imf::FLOAT, band + c * source.width, Imath::V2i(0, top),
                                                     source.width, rows, sizeof(float), row_bytes));
  }
  return slices;
}

/// A band at a time, with a few blocks for each thread, so that no step holds a second copy of the image.
void write_bands(const RowSource& source, Sink& sink) {
  const int threads = exr_threads();
  const int band_rows = std::min(source.height, 4 * block_rows * std::max(threads, 1));
  BigVector<float> band(std::size_t{1} * band_rows * source.channels() * source.width);
  Imf::OutputFile file(sink, header_for(source), threads);
  for (int top = 0; top < source.height; top += band_rows) {
    const int rows = std::min(band_rows, source.height - top);
    develop_band(source, top, rows, band.data());
    file.setFrameBuffer(slices_of(source, top, rows, band.data()));
    file.writePixels(rows);
  }
}

}  // namespace

FileBytes write_exr(const RowSource& source) {
  // A block that does not shrink is stored as it is, and takes 16 bytes more with its entry in the table.
  constexpr std::size_t header_bytes = 1024;
  FileBytes file;
  file.reserve(header_bytes + (sizeof(float) * source.channels() * source.width + 16) * source.height);
  Sink sink(file);
  write_bands(source, sink);
  return file;
}

RAYTRACE_EXPORT(write_exr);

}  // namespace raytrace
