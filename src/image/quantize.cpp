#include "quantize.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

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

/// What to add to a level before rounding it down. Bayer's matrix repeats, so it compresses well.
class Dither {
 public:
  Dither(int width, bool enabled) {
    constexpr int order[period][period] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    for (int y = 0; y < period; ++y) {
      rows_[y].resize(width, 0.5F);
      for (int x = 0; enabled && x < width; ++x) rows_[y][x] = (order[y][x % period] + 0.5F) / 16;
    }
  }

  const float* row(int y) const { return rows_[y % period].data(); }

 private:
  static constexpr int period = 4;
  std::array<std::vector<float>, period> rows_;
};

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

}  // namespace

BigVector<std::uint8_t> quantize(const RowSource& source) {
  const std::size_t stride = static_cast<std::size_t>(source.width) * source.channels();
  auto pixels = room_for<std::uint8_t>(stride * source.height);
  const Dither dither(source.width, source.is_color);
  constexpr int band_rows = 48;  // each band works out one row more than it writes
  tbb::parallel_for(tbb::blocked_range<int>(0, source.height, band_rows), [&](const auto& band) {
    Row row(source.width);
    Levels levels;
    Levels above;
    std::vector<std::uint8_t> codes(stride);
    // The top row has none above it, and takes the one below.
    read_levels(source, band.begin() > 0 ? band.begin() - 1 : std::min(1, source.height - 1), row, above);
    for (int y = band.begin(); y < band.end(); ++y) {
      read_levels(source, y, row, levels);
      for (int c = 0; c < source.channels(); ++c) {
        round_levels(levels[c].data(), above[c].data(), dither.row(y), source.width,
                     &codes[c * source.width]);
      }
      interleave(codes.data(), source.width, source.has_alpha, &pixels[y * stride]);
      std::swap(levels, above);
    }
  });
  return pixels;
}

}  // namespace raytrace
