#include "quantize.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace raytrace {
namespace {

/// Unrounded levels from 0 to 255, for each channel of a row. One more at the end repeats the last but
/// one, so that every pixel has a neighbour to its right.
using Levels = std::array<std::vector<float>, 4>;

/// The sRGB curve to within 0.003 levels. Unlike `pow`, a polynomial in the fourth root is vectorised.
RAYTRACE_WIDE_LOOPS void srgb_levels(const float* linear, int width, float* levels) {
  for (int x = 0; x < width; ++x) {
    const float value = bounded(linear[x], 0, 1);
    const float t = std::sqrt(std::sqrt(value));
    const float curved =
        ((((-16.675559F * t + 71.661565F) * t - 144.70449F) * t + 318.70806F) * t + 41.686825F) * t -
        15.677715F;
    levels[x] = value <= 0.0031308F ? value * (12.92F * 255) : curved;
  }
}

void read_levels(const RowSource& source, int y, Row& row, Levels& levels) {
  source.fill(y, row);
  const int width = source.width;
  for (int c = 0; c < source.channels(); ++c) {
    const std::vector<float>& values = c < 3 ? row.color[c] : row.alpha;
    levels[c].resize(width + 1);
    if (source.is_color && c < 3) {
      srgb_levels(values.data(), width, levels[c].data());
    } else {
      for (int x = 0; x < width; ++x) levels[c][x] = 255 * bounded(values[x], 0, 1);
    }
    levels[c][width] = levels[c][std::max(width - 2, 0)];
  }
}

/// Only a gentle slope shows bands. Flat areas, edges and noise are rounded plainly.
RAYTRACE_WIDE_LOOPS void round_levels(const float* levels, const float* above, const float* dither, int width,
                                      std::uint8_t* codes) {
  constexpr float flat = 5e-4F;  // levels per pixel; just above the rounding error of a pixel's mean
  constexpr float steep = 1;
  for (int x = 0; x < width; ++x) {
    const float across = std::abs(levels[x] - levels[x + 1]);
    const float down = std::abs(levels[x] - above[x]);
    const float slope = across > down ? across : down;
    const float dithered = dither[x];
    const float offset = slope > flat && slope < steep ? dithered : 0.5F;
    codes[x] = static_cast<std::uint8_t>(static_cast<int>(levels[x] + offset));
  }
}

/// `codes` holds one channel's row after another's.
RAYTRACE_WIDE_LOOPS void interleave(const std::uint8_t* codes, std::size_t width, bool has_alpha,
                                    std::uint8_t* pixels) {
  // Only a constant number of channels is vectorised.
  if (has_alpha) {
    for (std::size_t x = 0; x < width; ++x) {
      for (int c = 0; c < 4; ++c) pixels[4 * x + c] = codes[c * width + x];
    }
  } else {
    for (std::size_t x = 0; x < width; ++x) {
      for (int c = 0; c < 3; ++c) pixels[3 * x + c] = codes[c * width + x];
    }
  }
}

constexpr int dither_period = 4;
/// What to add to a level before rounding it down.
using Dither = std::array<std::vector<float>, dither_period>;

Dither dither_for(const RowSource& source) {
  Dither dither;
  // Bayer's matrix repeats, so it compresses well.
  constexpr int order[dither_period][dither_period] = {
      {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
  for (int y = 0; y < dither_period; ++y) {
    dither[y].resize(source.width, 0.5F);
    if (!source.is_color) continue;
    for (int x = 0; x < source.width; ++x) dither[y][x] = (order[y][x % dither_period] + 0.5F) / 16;
  }
  return dither;
}

/// It works out one row more than it writes.
void quantize_rows(const RowSource& source, const Dither& dither, int first, int last, std::uint8_t* pixels) {
  const int width = source.width;
  Row row(width);
  Levels levels;
  Levels above;
  std::vector<std::uint8_t> codes(std::size_t{1} * width * source.channels());
  // The top row has none above it, and takes the one below.
  read_levels(source, first > 0 ? first - 1 : std::min(1, source.height - 1), row, above);
  for (int y = first; y < last; ++y) {
    read_levels(source, y, row, levels);
    for (int c = 0; c < source.channels(); ++c) {
      round_levels(levels[c].data(), above[c].data(), dither[y % dither_period].data(), width,
                   &codes[c * width]);
    }
    interleave(codes.data(), width, source.has_alpha, pixels + y * codes.size());
    std::swap(levels, above);
  }
}

}  // namespace

BigVector<std::uint8_t> quantize(const RowSource& source) {
  constexpr int band_rows = 48;
  const Dither dither = dither_for(source);
  auto pixels = room_for<std::uint8_t>(std::size_t{1} * source.width * source.height * source.channels());
  const auto fill = [&](int first, int last) { quantize_rows(source, dither, first, last, pixels.data()); };
  in_parallel(source.height, fill, band_rows);
  return pixels;
}

}  // namespace raytrace
