// Follows "OpenEXR File Layout": after the header comes a table of offsets, one for each block of pixels.
#include "exr_guard.hpp"

#include <algorithm>
#include <cstdint>

#include "decoders.hpp"
#include "formats/input/byte_order.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

constexpr std::uint64_t version_bytes = 8;

void require(bool condition) {
  if (!condition) throw Error("the OpenEXR file is cut off or damaged");
}

std::string_view take_bytes(std::string_view& bytes, std::uint64_t count) {
  require(count <= bytes.size());
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class Number>
Number take(std::string_view& bytes) {
  return load_number<Number>(take_bytes(bytes, sizeof(Number)).data(), std::endian::little);
}

std::string_view take_name(std::string_view& bytes) {
  const std::string_view name = take_bytes(bytes, bytes.find('\0'));
  bytes.remove_prefix(1);
  return name;
}

/// A bitmap of the values in use, and then Huffman codes with a header of their own.
void check_piz(std::string_view data) {
  const int first = take<std::uint16_t>(data);
  const int last = take<std::uint16_t>(data);
  if (first <= last) take_bytes(data, last - first + 1);
  std::string_view codes = take_bytes(data, take<std::uint32_t>(data));
  take_bytes(codes, 12);  // the lowest and highest symbol, and the length of their table
  const std::uint64_t bits = take<std::uint32_t>(codes);
  take_bytes(codes, 4);
  require((bits + 7) / 8 <= codes.size());
}

/// `block` starts with the length of its data, which is to unpack to `raw_bytes`.
void check_data(std::string_view block, std::int64_t raw_bytes, int compression) {
  const auto length = take<std::uint32_t>(block);
  const std::string_view data = take_bytes(block, length);
  if (length == raw_bytes) return;  // any method stores what it cannot shrink
  require(compression != TINYEXR_COMPRESSIONTYPE_NONE && length >= raw_bytes / best_compression);
  if (compression == TINYEXR_COMPRESSIONTYPE_PIZ) check_piz(data);
}

std::int64_t rows_in_a_block(const EXRHeader& header) {
  if (header.tiled != 0) return header.tile_size_y;
  if (header.compression_type == TINYEXR_COMPRESSIONTYPE_PIZ) return 32;
  return header.compression_type == TINYEXR_COMPRESSIONTYPE_ZIP ? 16 : 1;
}

std::int64_t bytes_in_a_pixel(const EXRHeader& header) {
  const int* types = header.pixel_types;
  return 4 * header.num_channels - 2 * std::count(types, types + header.num_channels, TINYEXR_PIXELTYPE_HALF);
}

}  // namespace

void check_exr_attributes(std::string_view file) {
  take_bytes(file, version_bytes);
  for (auto name = take_name(file); !name.empty(); name = take_name(file)) {
    take_name(file);  // of its type
    const std::string_view value = take_bytes(file, take<std::uint32_t>(file));
    require(name != "tiles" || value.size() == 9);
  }
}

void check_exr_blocks(std::string_view file, const EXRHeader& header) {
  const EXRBox2i& window = header.data_window;
  require(window.max_y < INT32_MAX);
  const std::int64_t width = std::int64_t{window.max_x} - window.min_x + 1;
  const std::int64_t height = std::int64_t{window.max_y} - window.min_y + 1;
  const std::int64_t across = header.tiled != 0 ? header.tile_size_x : width;
  const std::int64_t down = rows_in_a_block(header);
  const std::int64_t pixel_bytes = bytes_in_a_pixel(header);
  std::string_view offsets = file;
  take_bytes(offsets, version_bytes + header.header_len);
  for (std::int64_t y = 0; y < height; y += down) {
    for (std::int64_t x = 0; x < width; x += across) {
      std::string_view block = file;
      const auto offset = take<std::uint64_t>(offsets);
      require(offset > header.header_len);
      take_bytes(block, offset);
      if (header.tiled != 0) {
        require(take<std::int32_t>(block) == x / across && take<std::int32_t>(block) == y / down);
        require(take<std::int64_t>(block) == 0);  // the level along each axis
      } else {
        require(take<std::int32_t>(block) == window.min_y + y);
      }
      const std::int64_t pixels = std::min(across, width - x) * std::min(down, height - y);
      check_data(block, pixels * pixel_bytes, header.compression_type);
    }
  }
}

}  // namespace raytrace
