// The files are put together here from their specifications.
#include <limits>

#include "bitmap_support.hpp"

using namespace raytrace;
using namespace raytrace::testing;
using namespace std::string_literals;

namespace {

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

/// Two lines of three pixels, which count from 1 to 6.
std::string counting_radiance(const std::string& variables, const std::string& resolution = "-Y 2 +X 3") {
  std::string file = "#?RADIANCE\n" + variables + "\n" + resolution + "\n";
  for (char i = 1; i <= 6; ++i) file += std::string(3, static_cast<char>(16 * i)) + '\x84';
  return file;
}

/// The palette's colours have a red of 10, 20, 30 and so on.
std::string bmp(int width, int height, std::uint16_t bits, int compression, const std::string& pixels) {
  std::string palette;
  for (int i = 0; i < std::min(1 << bits, 4); ++i) palette += bytes_of({(i + 1) * 10 << 16});
  return "BM" + bytes_of({0, 0, 54 + static_cast<int>(palette.size()), 40, width, height}) +
         bytes_of<std::uint16_t>({1, bits}) + bytes_of({compression, 0, 0, 0, 0, 0}) + palette + pixels;
}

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

TEST_CASE("Every kind of PNG becomes RGB") {
  CHECK(bitmap_of(png(1, 8, 2, "\1\2\3")).bytes == Bytes{1, 2, 3});
  CHECK(bitmap_of(png(1, 8, 6, "\1\2\3\4")).bytes == Bytes{1, 2, 3});
  CHECK(bitmap_of(png(2, 1, 0, "\x40")).bytes == Bytes{0, 0, 0, 255, 255, 255});
  CHECK(bitmap_of(png(1, 8, 4, "\7\1")).bytes == Bytes{7, 7, 7});
  CHECK(bitmap_of(png(1, 16, 2, "\1\1\2\3\xFF\xFF")).words ==
        std::vector<std::uint16_t>{0x101, 0x203, 0xFFFF});
  CHECK(bitmap_of(png(1, 8, 3, "\1", png_chunk("PLTE", "\1\2\3\4\5\6"))).bytes == Bytes{4, 5, 6});
}

TEST_CASE("JPEG becomes bytes, and Radiance HDR floats") {
  CHECK(bitmap_of(jpeg()).bytes == Bytes{138, 138, 138});
  const Bitmap sky = bitmap_of(radiance);
  REQUIRE(sky.floats.size() == 24);
  CHECK(sky.floats[21] == Approx(4).epsilon(0.01));
  CHECK(sky.floats[22] == Approx(2).epsilon(0.01));
}

TEST_CASE("A PNG's gamma counts unless it stands for sRGB") {
  const auto gamma = [](int value) { return png_chunk("gAMA", bytes_of({value}, std::endian::big)); };
  check_near(bitmap_of(png(1, 8, 2, "\0\x33\xFF"s, gamma(100'000))).floats, {0, 0.2F, 1}, 1e-6F);
  check_near(bitmap_of(png(1, 8, 0, "\x33", gamma(50'000))).floats, Floats(3, 0.04F), 1e-6F);
  check_near(bitmap_of(png(1, 16, 0, "\0\x40"s, gamma(100'000))).floats, Floats(3, 64 / 65'535.0F), 1e-6F);
  for (const auto& chunks :
       {gamma(45'455), gamma(45'000), gamma(0), gamma(100'000) + png_chunk("sRGB", "\1")}) {
    CHECK(bitmap_of(png(1, 8, 0, "\7", chunks)).bytes == Bytes{7, 7, 7});
  }
}

TEST_CASE("Radiance HDR is read in all eight orientations") {
  const std::pair<const char*, Floats> cases[] = {
      {"-Y 2 +X 3", {1, 2, 3, 4, 5, 6}}, {"-Y 2 -X 3", {3, 2, 1, 6, 5, 4}}, {"+Y 2 +X 3", {4, 5, 6, 1, 2, 3}},
      {"+Y 2 -X 3", {6, 5, 4, 3, 2, 1}}, {"+X 2 -Y 3", {1, 4, 2, 5, 3, 6}}, {"-X 2 -Y 3", {4, 1, 5, 2, 6, 3}},
      {"+X 2 +Y 3", {3, 6, 2, 5, 1, 4}}, {"-X 2 +Y 3", {6, 3, 5, 2, 4, 1}}};
  for (const auto& [resolution, expected] : cases) {
    INFO(resolution);
    const Bitmap bitmap = bitmap_of(counting_radiance("", resolution));
    CHECK(bitmap.width == (resolution[1] == 'Y' ? 3 : 2));
    CHECK(reds(bitmap.floats) == expected);
  }
  check_holds(bitmap_error(counting_radiance("", "-Y 2 +Y 3")), "no size");
}

TEST_CASE("Radiance HDR is divided by all its exposures and colour corrections") {
  const auto first_pixel = [](const std::string& variables) {
    const Floats values = bitmap_of(counting_radiance(variables)).floats;
    return Floats(values.begin(), values.begin() + 3);
  };
  CHECK(first_pixel("EXPOSURE=4\n") == Floats(3, 0.25F));
  CHECK(first_pixel("EXPOSURE= 4.0e+00\n# EXPOSURE=9\nEXPOSURE=.5\nCOLORCORR=1 2 4\n") ==
        Floats{0.5F, 0.25F, 0.125F});
  check_holds(bitmap_error(counting_radiance("EXPOSURE=0\n")), "EXPOSURE");
  check_holds(bitmap_error(counting_radiance("FORMAT=32-bit_rle_xyze\n")), "XYZE");
}

TEST_CASE("A TGA file may start at any corner") {
  const auto from = [](int corner) {
    const std::uint16_t grey = 3;
    const auto depth = static_cast<std::uint16_t>(8 | corner << 12);
    return reds(bitmap_of(bytes_of<std::uint16_t>({0, grey, 0, 0, 0, 0, 2, 2, depth}) + "\1\2\3\4").bytes);
  };
  CHECK(from(0) == Bytes{3, 4, 1, 2});
  CHECK(from(1) == Bytes{4, 3, 2, 1});
  CHECK(from(2) == Bytes{1, 2, 3, 4});
  CHECK(from(3) == Bytes{2, 1, 4, 3});
}

TEST_CASE("A BMP file with a palette is read in each depth, plain or in runs") {
  const auto shown = [](const std::string& file) { return reds(bitmap_of(file).bytes); };
  CHECK(shown(bmp(2, 2, 8, 0, "\0\1..\2\3.."s)) == Bytes{30, 40, 10, 20});
  CHECK(shown(bmp(2, -2, 4, 0, "\x01...\x23..."s)) == Bytes{10, 20, 30, 40});
  CHECK(shown(bmp(3, 1, 1, 0, "\xA0..."s)) == Bytes{20, 10, 20});
  // Three pixels as they are and a run of one; a new row; one step to the right, and a run that is too long.
  CHECK(shown(bmp(4, 2, 8, 1, "\0\3\0\1\2.\1\3\0\0\0\2\1\0\5\1\0\1"s)) ==
        Bytes{0, 20, 20, 20, 10, 20, 30, 40});
  CHECK(shown(bmp(6, 1, 4, 2, "\3\x12\0\3\x30\x10\0\1"s)) == Bytes{20, 30, 20, 40, 10, 20});
  const std::string os2 =
      "BM" + bytes_of({0, 0, 32, 12}) + bytes_of<std::uint16_t>({2, 1, 1, 1}) + "\1\2\3\4\5\6\x80...";
  CHECK(bitmap_of(os2).bytes == Bytes{6, 5, 4, 3, 2, 1});
  check_holds(bitmap_error(bmp(1, 1, 8, 0, "\4...")), "not in its palette");
}

TEST_CASE("OpenEXR has its top row first in either line order, and no negative values or NaNs") {
  for (const char bottom_first : {0, 1}) {
    CHECK(bitmap_of(exr(0, bottom_first)).floats == std::vector<float>{1, 2, 3, 0, 0, 5});
  }
}

TEST_CASE("An image is refused wherever it is cut off") {
  for (const auto& file : {png(1, 8, 2, "\1\2\3"), jpeg(), radiance, tga_row(std::string(300, 'x')), exr(),
                           bmp(1, 1, 8, 0, "\1..."), bmp(1, 1, 8, 1, "\1\1\0\1"s)}) {
    for (std::size_t length = 0; length < file.size(); ++length) {
      CAPTURE(file.size(), length);
      check_holds(bitmap_error(file.substr(0, length)), "picture': ");
    }
  }
}

TEST_CASE("An image that cannot be read names the cause") {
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

  std::string huge = jpeg();
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "\x20\0\x20\0"s);
  check_holds(bitmap_error(huge), "too short for its size");
  check_holds(bitmap_error(exr(3, 0, 32'000)), "cut off or damaged");
  const std::string long_chunk = bytes_of({1 << 29}, std::endian::big) + "IDAT";
  check_holds(bitmap_error(png(1, 8, 2, "\1\2\3", long_chunk)), "more than its pixels");
}

TEST_CASE("An OpenEXR file is refused if its blocks are not what they claim") {
  const auto with = [](std::string file, std::size_t from_end, int value) {
    return file.replace(file.size() - from_end, 4, bytes_of({value}));
  };
  constexpr char piz = 4;
  check_holds(bitmap_error(with(exr(), 20, 0)), "damaged");  // the second row claims to be the first
  check_holds(bitmap_error(with(exr(piz), 32, 0x1FFF0000)), "damaged");  // a bitmap longer than its block
}
