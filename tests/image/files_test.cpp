#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <zlib.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>

#include "base/srgb.hpp"
#include "films.hpp"
#include "raytrace/base/error.hpp"
#include "support/catch.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

constexpr std::array all_formats{ImageFormat::png, ImageFormat::jpeg, ImageFormat::hdr, ImageFormat::pfm,
                                 ImageFormat::exr};

Film noisy_film(int width, int height, unsigned seed) {
  std::mt19937 random(seed);
  Film film = flat_film(width, height, {});
  for (int c = 0; c < 3; ++c) {
    for (float& value : film.plane(after(Channel::red, c))) value = srgb_to_linear(random() * 0x1p-32F);
  }
  return film;
}

/// The largest difference from the film's lit layer, after `code`.
template <class Code>
float worst_error(const Film& film, const Decoded& image, Code code) {
  REQUIRE((image.width == film.width() && image.height == film.height()));
  float worst = 0;
  for (int c = 0; c < 3; ++c) {
    const auto plane = film.plane(after(Channel::red, c));
    for (std::size_t i = 0; i < plane.size(); ++i) {
      worst = std::max(worst, std::abs(image.values[i * image.channels + c] - code(plane[i])));
    }
  }
  return worst;
}

float level_of(float linear) { return 255 * linear_to_srgb(linear); }

/// The names of a PNG file's chunks. Has zlib check each CRC, and the compressed stream.
std::string checked_chunks(const FileBytes& file, uLongf pixel_bytes) {
  const auto* bytes = reinterpret_cast<const Bytef*>(file.data());
  const auto number = [&](std::size_t at) {
    return std::uint32_t{bytes[at]} << 24 | bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3];
  };
  std::string names;
  for (std::size_t at = 8; at < file.size(); at += 12 + number(at)) {
    names.append(&file[at + 4], 4);
    CHECK(crc32(0, &bytes[at + 4], 4 + number(at)) == number(at + 8 + number(at)));
    if (!names.ends_with("IDAT")) continue;
    std::vector<Bytef> rows(pixel_bytes);
    CHECK(uncompress(rows.data(), &pixel_bytes, &bytes[at + 8], number(at)) == Z_OK);
    CHECK(pixel_bytes == rows.size());
  }
  return names;
}

}  // namespace

TEST_CASE("the extension picks the format") {
  CHECK(image_format_of("a.PNG") == ImageFormat::png);
  CHECK(image_format_of("a.b.Jpeg") == ImageFormat::jpeg);
  CHECK(image_format_of("a.jpg") == ImageFormat::jpeg);
  CHECK(image_format_of("out/a.hdr") == ImageFormat::hdr);
  CHECK(image_format_of("a.pfm") == ImageFormat::pfm);
  CHECK(image_format_of("out/.exr") == ImageFormat::exr);
  for (const char* bare : {"-", "/dev/stdout", "v1.2/pipe"}) CHECK(image_format_of(bare) == ImageFormat::png);
  CHECK_THROWS_AS(image_format_of("a.tiff"), Error);
  CHECK_THROWS_AS(image_format_of("scene.txt"), Error);
}

TEST_CASE("what a format cannot hold is refused before rendering") {
  for (const ImageFormat format : {ImageFormat::jpeg, ImageFormat::hdr, ImageFormat::pfm}) {
    CHECK_THROWS_AS(check_output({.format = format, .alpha = true}, 8, 8), Error);
    CHECK_NOTHROW(check_output({.format = format, .pass = Pass::depth, .alpha = true}, 8, 8));
  }
  CHECK_THROWS_AS(check_output({.format = ImageFormat::hdr, .pass = Pass::normal}, 8, 8), Error);
  CHECK_THROWS_AS(check_output({.format = ImageFormat::jpeg}, 65536, 1), Error);
  CHECK_THROWS_AS(check_output({}, 65536, 65536), Error);
  CHECK_NOTHROW(check_output({.alpha = true}, 20000, 20000));
  CHECK_NOTHROW(check_output({.format = ImageFormat::pfm}, 30000, 30000));
}

TEST_CASE("pictures of awkward sizes come back upright from each format") {
  const auto [width, height] =
      GENERATE(table<int, int>({{1, 1}, {1, 70}, {70, 1}, {7, 5}, {411, 333}, {9, 64}, {9, 1100}}));
  const Film film = noisy_film(width, height, width);
  const auto same = [](float value) { return value; };
  CHECK(worst_error(film, round_trip(film), level_of) < 1);
  CHECK(worst_error(film, round_trip(film, {ImageFormat::jpeg}), level_of) < 32);
  CHECK(worst_error(film, round_trip(film, {ImageFormat::hdr}), same) <= 1.0F / 128);
  CHECK(worst_error(film, round_trip(film, {ImageFormat::pfm}), same) == 0);
  CHECK(worst_error(film, round_trip(film, {ImageFormat::exr}), same) == 0);
}

TEST_CASE("an EXR keeps every bit, whether or not its blocks compress") {
  std::mt19937 random(3);
  const Film noise = [&] {
    Film film = flat_film(50, 40, {});
    for (int c = 0; c < 3; ++c) {
      // With one bit of the exponent clear, they are all numbers.
      for (float& value : film.plane(after(Channel::red, c))) {
        value = std::bit_cast<float>(static_cast<std::uint32_t>(random()) & ~(1U << 23));
      }
    }
    return film;
  }();
  const Film slope = grey_film(3000, 40, [](int x, int y) { return (x + y) / 1024.0F; });
  const auto same = [](float value) { return value; };
  CHECK(worst_error(noise, round_trip(noise, {ImageFormat::exr}), same) == 0);
  CHECK(worst_error(slope, round_trip(slope, {ImageFormat::exr}), same) == 0);
  CHECK(encode(slope, {ImageFormat::exr}).size() < encode(slope, {ImageFormat::pfm}).size() / 4);
}

TEST_CASE("a PNG is well formed, and only colour is marked as sRGB") {
  // With its filter byte a row has 1,024 bytes, so 512 rows fill whole bands of the compressor.
  const int height = GENERATE(3, 512, 513);
  const Film flat = flat_film(341, height, {{Channel::normal_x, {0, 1, 0}}});
  CHECK(checked_chunks(encode(noisy_film(341, height, 1), {}), 1024 * height) == "IHDRsRGBIDATIEND");
  CHECK(checked_chunks(encode(flat, {}), 1024 * height) == "IHDRsRGBIDATIEND");
  CHECK(checked_chunks(encode(flat, {.pass = Pass::normal}), 1024 * height) == "IHDRIDATIEND");
}

TEST_CASE("the bytes depend neither on the threads nor on other images being encoded") {
  const Film film = grey_film(640, 400, [](int x, int y) { return 0.3F + 0.1F * std::sin(x * y * 1e-4F); });
  const tbb::global_control many_threads(tbb::global_control::max_allowed_parallelism, 5);
  for (const ImageFormat format : all_formats) {
    const FileBytes alone = tbb::task_arena(1).execute([&] { return encode(film, {format}); });
    std::array<FileBytes, 3> together;
    tbb::task_arena(5).execute(
        [&] { tbb::parallel_for(0, 3, [&](int i) { together[i] = encode(film, {format}); }); });
    CHECK(std::ranges::count(together, alone) == 3);
  }
}

TEST_CASE("flat areas round to the nearest level, right up to their edges") {
  // Stripes, with the rounding noise of a sum of samples.
  const auto light = [](int x, int y) { return (x / 4 * 37 % 101) / 100.0F * (1 + (x + y) % 2 * 2e-7F); };
  const Film film = grey_film(404, 8, light);
  CHECK(worst_error(film, round_trip(film), level_of) < 0.503F);
  CHECK(round_trip(flat_film(9, 9, {{Channel::red, {0.5F, 0.5F, 0.5F}}})).values ==
        std::vector<float>(243, 188));

  const Decoded codes = round_trip(grey_film(256, 4, [](int x, int) { return srgb_to_linear(x / 255.0F); }));
  for (int i = 0; i < 1024; ++i) REQUIRE(codes.at(i % 256, i / 256) == i % 256);
}

TEST_CASE("a slow gradient shows no bands") {
  const bool upright = GENERATE(false, true);
  const auto level = [&](float x, float y) { return 40 + (upright ? y : x) / 64; };
  const Film film = grey_film(256, 256, [&](int x, int y) { return srgb_to_linear(level(x, y) / 255); });
  const Decoded image = round_trip(film);
  CHECK(worst_error(film, image, level_of) < 1);
  float worst = 0;  // plain rounding would leave blocks half a level off
  for (int corner = 0; corner < 256; corner += 4) {
    float sum = 0;
    for (int i = 0; i < 16; ++i) sum += image.at(corner + i % 4, corner + i / 4);
    worst = std::max(worst, std::abs(sum / 16 - level(corner + 1.5F, corner + 1.5F)));
  }
  CHECK(worst < 0.1F);
}

TEST_CASE("values out of range are clamped in 8 bits") {
  using Limits = std::numeric_limits<float>;
  const Film film = flat_film(2, 2, {{Channel::red, {Limits::quiet_NaN(), Limits::infinity(), -1}}});
  CHECK(round_trip(film).pixel() == std::vector<float>{0, 255, 0});
}
