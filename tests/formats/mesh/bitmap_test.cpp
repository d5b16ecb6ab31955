// The files are put together here from their specifications.
#include <limits>

#include "formats/bitmap/read_bitmap.hpp"
#include "mesh_support.hpp"

using namespace raytrace;
using namespace raytrace::testing;
using namespace std::string_literals;

namespace {

using Bytes = std::vector<std::uint8_t>;

Bitmap bitmap_of(std::string_view file) {
  const ScratchFolder folder;
  return read_bitmap(folder.write("picture", file));
}

std::string bitmap_error(std::string_view file) {
  return error_of([&] { bitmap_of(file); });
}

/// The checksum is left at zero: stb_image does not look at it.
std::string png_chunk(const char* name, const std::string& data) {
  return bytes_of({static_cast<int>(data.size())}, std::endian::big) + name + data + bytes_of({0});
}

/// One unfiltered row in a stored deflate block.
std::string png(int width, char depth, char color_type, const std::string& row,
                const std::string& chunks = "") {
  const auto length = static_cast<std::uint16_t>(row.size() + 1);
  const std::string packed =
      "\x78\x01\x01" + bytes_of({length, static_cast<std::uint16_t>(~length)}) + '\0' + row + bytes_of({0});
  return "\x89PNG\r\n\x1A\n" +
         png_chunk("IHDR", bytes_of({width, 1}, std::endian::big) + depth + color_type + "\0\0\0"s) + chunks +
         png_chunk("IDAT", packed) + png_chunk("IEND", "");
}

std::string jpeg_segment(char marker, const std::string& data) {
  return "\xFF"s + marker + bytes_of({static_cast<std::uint16_t>(data.size() + 2)}, std::endian::big) + data;
}

/// One grey block. Its only coefficient is a mean of 1, quantised by 80, which decodes to 128 + 80 / 8.
std::string jpeg() {
  const std::string one_code = "\1" + std::string(15, '\0');
  return "\xFF\xD8" + jpeg_segment('\xDB', '\0' + std::string(64, 80)) +
         jpeg_segment('\xC0', "\x08\0\1\0\1\1\1\x11\0"s) + jpeg_segment('\xC4', '\0' + one_code + '\1') +
         jpeg_segment('\xC4', '\x10' + one_code + '\0') + jpeg_segment('\xDA', "\1\1\0\0\x3F\0"s) +
         "\x5F\xFF\xD9";
}

/// Eight pixels of (4, 2, 0), as one run in each of the four channels.
const std::string radiance =
    "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x88\x40\x88\0\x88\x83"s;

std::string exr_attribute(const char* name, const char* type, const std::string& value) {
  return name + "\0"s + type + '\0' + bytes_of({static_cast<int>(value.size())}) + value;
}

/// Two rows of one pixel, (1, 2, 3) above (-1, NaN, 5).
std::string exr(char compression = 0, char bottom_first = 0, int width = 1) {
  std::string channels;
  for (const char* name : {"B", "G", "R"}) channels += name + "\0"s + bytes_of({2, 0, 1, 1});
  const std::string window = bytes_of({0, 0, width - 1, 1});
  const std::string header = bytes_of({20000630, 2}) + exr_attribute("channels", "chlist", channels + '\0') +
                             exr_attribute("compression", "compression", {compression}) +
                             exr_attribute("dataWindow", "box2i", window) +
                             exr_attribute("displayWindow", "box2i", window) +
                             exr_attribute("lineOrder", "lineOrder", {bottom_first}) +
                             exr_attribute("pixelAspectRatio", "float", bytes_of({1.0F})) +
                             exr_attribute("screenWindowCenter", "v2f", bytes_of({0.0F, 0.0F})) +
                             exr_attribute("screenWindowWidth", "float", bytes_of({1.0F})) + '\0';
  const std::string top = bytes_of({0, 12}) + bytes_of<float>({3, 2, 1});
  const std::string bottom =
      bytes_of({1, 12}) + bytes_of<float>({5, std::numeric_limits<float>::quiet_NaN(), -1});
  const std::uint64_t first = header.size() + 16;
  const std::uint64_t second = first + top.size();
  return header + (bottom_first != 0 ? bytes_of({second, first}) + bottom + top
                                     : bytes_of({first, second}) + top + bottom);
}

}  // namespace

TEST_CASE("Every kind of PNG becomes RGB bytes") {
  CHECK(bitmap_of(png(1, 8, 2, "\1\2\3")).bytes == Bytes{1, 2, 3});
  CHECK(bitmap_of(png(1, 8, 6, "\1\2\3\4")).bytes == Bytes{1, 2, 3});
  CHECK(bitmap_of(png(2, 1, 0, "\x40")).bytes == Bytes{0, 0, 0, 255, 255, 255});
  CHECK(bitmap_of(png(1, 8, 4, "\7\1")).bytes == Bytes{7, 7, 7});
  CHECK(bitmap_of(png(1, 16, 2, "\1\1\2\2\xFF\xFF")).bytes == Bytes{1, 2, 255});
  CHECK(bitmap_of(png(1, 8, 3, "\1", png_chunk("PLTE", "\1\2\3\4\5\6"))).bytes == Bytes{4, 5, 6});
}

TEST_CASE("JPEG becomes bytes, and Radiance HDR floats") {
  CHECK(bitmap_of(jpeg()).bytes == Bytes{138, 138, 138});
  const Bitmap sky = bitmap_of(radiance);
  REQUIRE(sky.floats.size() == 24);
  CHECK(sky.floats[21] == Approx(4).epsilon(0.01));
  CHECK(sky.floats[22] == Approx(2).epsilon(0.01));
}

TEST_CASE("OpenEXR has its top row first in either line order, and no negative values or NaNs") {
  for (const char bottom_first : {0, 1}) {
    CHECK(bitmap_of(exr(0, bottom_first)).floats == std::vector<float>{1, 2, 3, 0, 0, 5});
  }
}

TEST_CASE("An image is refused wherever it is cut off") {
  for (const auto& file : {png(1, 8, 2, "\1\2\3"), jpeg(), radiance, tga_row(std::string(300, 'x')), exr()}) {
    for (std::size_t length = 0; length < file.size(); ++length) {
      CAPTURE(file.size(), length);
      check_holds(bitmap_error(file.substr(0, length)), "picture': ");
    }
  }
}

TEST_CASE("An image that cannot be read names the cause") {
  constexpr char dwa = 8;
  check_holds(bitmap_error(exr(dwa)), "ZIP or PIZ");
  check_holds(bitmap_error(exr(0, 0, 1'000'000)), "past the limit");
  check_holds(bitmap_error(png(1'000'000, 8, 2, "")), "past the limit");
  check_holds(bitmap_error("<html>Not found</html>"), "not a PNG");
  check_holds(error_of([] { read_bitmap("not/there.png"); }), "not/there.png");
}

TEST_CASE("A damaged image cannot make the decoders overrun their tables or take much memory") {
  const std::string start = jpeg().substr(0, jpeg().size() - 2);
  const std::string end = "\xFF\xD9";
  const std::string overfull = jpeg_segment('\xC4', '\0' + std::string(16, '\xFF'));
  check_holds(bitmap_error("\xFF\xD8" + overfull + jpeg().substr(2)), "Huffman table");
  check_holds(bitmap_error(start + overfull + end), "Huffman table");
  std::string scans = start;
  for (int i = 0; i < 200; ++i) scans += jpeg_segment('\xDA', "\1\1\0\0\x3F\0"s);
  check_holds(bitmap_error(scans + end), "too many scans");

  std::string huge = jpeg();
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "\x20\0\x20\0"s);
  check_holds(bitmap_error(huge), "too short for its size");
  check_holds(bitmap_error(exr(3, 0, 32'000)), "too short for its size");
  const std::string long_chunk = bytes_of({1 << 29}, std::endian::big) + "IDAT";
  check_holds(bitmap_error(png(1, 8, 2, "\1\2\3", long_chunk)), "more than its pixels");
}

TEST_CASE("An OpenEXR file is refused if its blocks or attributes are not what they claim") {
  const auto with = [](std::string file, std::size_t from_end, int value) {
    return file.replace(file.size() - from_end, 4, bytes_of({value}));
  };
  constexpr char piz = 4;
  std::string short_tiles = exr().insert(8, exr_attribute("tiles", "tiledesc", "12345678"));
  short_tiles[5] = 2;                                       // the flag for tiles
  for (const auto& file : {with(exr(), 20, 0),              // the second row claims to be the first
                           with(exr(), 16, 4),              // or is too short
                           with(exr(piz), 32, 0x1FFF0000),  // a bitmap longer than its block
                           short_tiles}) {
    check_holds(bitmap_error(file), "cut off or damaged");
  }
}
