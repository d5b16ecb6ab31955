// BMP files with a palette. stb_image refuses those that are run-length coded, and misreads OS/2's palettes.
#include <algorithm>

#include "decoders.hpp"
#include "formats/input/byte_order.hpp"
#include "limits.hpp"
#include "orientation.hpp"

namespace raytrace {
namespace {

enum Compression : std::uint8_t { none, runs_of_8_bits, runs_of_4_bits };

std::string_view slice(std::string_view file, std::size_t at, std::size_t count) {
  if (at > file.size() || count > file.size() - at) throw Error("the file is cut off");
  return file.substr(at, count);
}

template <class Number>
Number field(std::string_view file, std::size_t at) {
  return load_number<Number>(slice(file, at, sizeof(Number)).data(), std::endian::little);
}

struct Header {
  explicit Header(std::string_view file)
      : pixels(field<std::uint32_t>(file, 10)), palette(14 + std::size_t{field<std::uint32_t>(file, 14)}) {
    const bool is_os2 = palette == 14 + 12;
    width = is_os2 ? field<std::uint16_t>(file, 18) : field<std::int32_t>(file, 18);
    height = is_os2 ? field<std::uint16_t>(file, 20) : field<std::int32_t>(file, 22);
    bits = field<std::uint16_t>(file, is_os2 ? 24 : 28);
    compression = is_os2 ? 0 : field<std::uint32_t>(file, 30);
    color_bytes = is_os2 ? 3 : 4;
  }

  std::size_t pixels;   ///< where they start
  std::size_t palette;  ///< likewise
  std::int64_t width;
  std::int64_t height;  ///< negative if the top row comes first
  int bits;
  std::uint32_t compression;
  std::size_t color_bytes;
};

/// Puts the palette's colours into rows, in the file's order.
struct Painter {
  const Header& header;
  std::string_view palette;
  Bitmap& bitmap;

  /// Goes round `indices` again if they are too few. Some programs let runs pass the end of a row.
  void paint(std::int64_t x, std::int64_t y, std::int64_t count, std::string_view indices) const {
    const int bits = header.bits;
    for (std::int64_t i = 0; i < count && x + i < bitmap.width && y < bitmap.height; ++i) {
      const auto byte = static_cast<std::uint8_t>(indices[i * bits / 8 % indices.size()]);
      const std::size_t color = (byte >> (8 - bits - i * bits % 8) & ((1 << bits) - 1)) * header.color_bytes;
      if (color + 3 > palette.size()) throw Error("the BMP file is damaged: a colour is not in its palette");
      std::reverse_copy(&palette[color], &palette[color] + 3, &bitmap.bytes[3 * (y * bitmap.width + x + i)]);
    }
  }
};

/// Pixels that the codes pass over stay black.
void paint_runs(std::string_view file, const Header& header, const Painter& painter) {
  enum Escape : std::uint8_t { end_of_row, end_of_picture, move };
  std::size_t at = header.pixels;
  const auto next = [&] { return field<std::uint8_t>(file, at++); };
  for (std::int64_t x = 0, y = 0; y < std::abs(header.height);) {
    const int count = next();
    const int code = next();
    if (count > 0) {
      painter.paint(x, y, count, file.substr(at - 1, 1));
      x += count;
    } else if (code == end_of_picture) {
      break;
    } else if (code == end_of_row) {
      x = 0;
      ++y;
    } else if (code == move) {
      x += next();
      y += next();
    } else {
      const std::size_t bytes = (code * header.bits + 15) / 16 * 2;
      painter.paint(x, y, code, slice(file, at, bytes));
      at += bytes;
      x += code;
    }
  }
}

}  // namespace

Bitmap decode_bmp(std::string_view file) {
  const Header header(file);
  if (header.bits != 1 && header.bits != 2 && header.bits != 4 && header.bits != 8)
    return decode_with_stb(file);
  const bool has_runs = header.compression == (header.bits == 4 ? runs_of_4_bits : runs_of_8_bits);
  if (!has_runs && header.compression != none) throw Error("this BMP file has an unknown compression");
  const std::int64_t rows = std::abs(header.height);
  check_bitmap_size(header.width, rows);
  const std::int64_t row_bytes = (header.width * header.bits + 31) / 32 * 4;
  if (!has_runs) check_file_holds(file, row_bytes * rows);

  Bitmap bitmap{static_cast<int>(header.width), static_cast<int>(rows), {}, {}};
  bitmap.bytes.resize(3 * header.width * rows);
  const Painter painter{header, slice(file, header.palette, header.pixels - header.palette), bitmap};
  if (has_runs) paint_runs(file, header, painter);
  for (std::int64_t y = 0; !has_runs && y < rows; ++y) {
    painter.paint(0, y, header.width, slice(file, header.pixels + y * row_bytes, row_bytes));
  }
  return upright(std::move(bitmap), {.upward = header.height > 0});
}

}  // namespace raytrace
