// Scan lines of floats with ZIP compression, after "OpenEXR File Layout". The libraries that write it
// compress with zlib, which takes ten times as long as ISA-L. So the container is made here: a 4K picture
// took 2.09 s of CPU on one thread through tinyexr, and takes 0.25 s this way, in parallel bands.
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "bands.hpp"
#include "deflate.hpp"
#include "writers.hpp"

namespace raytrace {
namespace {

static_assert(std::endian::native == std::endian::little, "as are the file's numbers");

constexpr int block_rows = 16;  // fixed by the kind of compression

using Bytes = BigVector<std::uint8_t>;

template <class... Numbers>
std::string bytes_of(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

/// The format lists channels by the alphabet.
std::string_view channel_names(const RowSource& source) { return source.has_alpha ? "ABGR" : "BGR"; }

const std::vector<float>& channel_of(const Row& row, char name) {
  return name == 'A' ? row.alpha : row.color[std::string_view("RGB").find(name)];
}

std::string header_for(const RowSource& source) {
  constexpr int magic = 20000630;
  constexpr int version = 2;
  constexpr int full_float = 2;  // halves would round depths and object numbers, and overflow on suns
  constexpr std::uint8_t zip = 3;
  constexpr std::uint8_t top_down = 0;

  std::string channels;
  for (const char name : channel_names(source)) {
    channels += bytes_of(name, '\0', full_float, /*flags*/ 0, /*sampling in x and y*/ 1, 1);
  }
  std::string header = bytes_of(magic, version);
  const auto add = [&](const std::string& name, const std::string& type, const std::string& value) {
    header += name + '\0' + type + '\0' + bytes_of(static_cast<int>(value.size())) + value;
  };
  const std::string window = bytes_of(0, 0, source.width - 1, source.height - 1);
  add("channels", "chlist", channels + '\0');
  add("compression", "compression", bytes_of(zip));
  add("dataWindow", "box2i", window);
  add("displayWindow", "box2i", window);
  add("lineOrder", "lineOrder", bytes_of(top_down));
  add("pixelAspectRatio", "float", bytes_of(1.0F));
  add("screenWindowCenter", "v2f", bytes_of(0.0F, 0.0F));
  add("screenWindowWidth", "float", bytes_of(1.0F));
  return header + '\0';
}

/// Each row holds one channel after another.
Bytes raw_block(const RowSource& source, int first, int last) {
  const std::size_t run = sizeof(float) * source.width;
  Bytes block(run * source.channels() * (last - first));
  std::uint8_t* next = block.data();
  Row row(source.width);
  for (int y = first; y < last; ++y) {
    source.fill(y, row);
    for (const char name : channel_names(source)) {
      std::memcpy(next, channel_of(row, name).data(), run);
      next += run;
    }
  }
  return block;
}

/// What ZIP compresses: the even bytes and then the odd ones, each as its difference from the one before.
RAYTRACE_WIDE_LOOPS void predict(const std::uint8_t* raw, std::size_t size, std::uint8_t* __restrict steps) {
  const std::size_t half = size / 2;
  steps[0] = raw[0];
  steps[half] = raw[1] - raw[size - 2] + 128;
  for (std::size_t i = 1; i < half; ++i) {
    steps[i] = raw[2 * i] - raw[2 * i - 2] + 128;
    steps[half + i] = raw[2 * i + 1] - raw[2 * i - 1] + 128;
  }
}

FileBytes encode_block(const RowSource& source, int first, int last) {
  const Bytes raw = raw_block(source, first, last);
  Bytes steps(raw.size());
  predict(raw.data(), raw.size(), steps.data());
  const ZlibStream zipped(steps);

  // Readers take a block that is no smaller than its pixels to be uncompressed.
  const std::size_t size = std::min(zipped.size(), raw.size());
  const std::string label = bytes_of(first, static_cast<int>(size));
  FileBytes block(label.size() + size);
  char* body = block.data() + label.copy(block.data(), label.size());
  if (size < raw.size()) {
    zipped.copy_to(body);
  } else {
    std::memcpy(body, raw.data(), size);
  }
  return block;
}

}  // namespace

FileBytes write_exr(const RowSource& source) {
  const std::string header = header_for(source);
  const std::size_t blocks = (source.height + block_rows - 1) / block_rows;
  const std::size_t table_size = blocks * sizeof(std::uint64_t);
  const std::size_t labels_size = blocks * 2 * sizeof(int);
  FileBytes file;
  file.reserve(header.size() + table_size + labels_size +
               sizeof(float) * source.channels() * source.width * source.height);
  file.resize(header.size() + table_size);

  std::string front = header;
  const auto encode = [&](int first, int last) { return encode_block(source, first, last); };
  for (const std::uint64_t start : append_bands(file, source.height, block_rows, encode))
    front += bytes_of(start);
  front.copy(file.data(), front.size());
  return file;
}

}  // namespace raytrace
