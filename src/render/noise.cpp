#include "noise.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace raytrace {

namespace {

/// The means of the values within `radius` rows, of which there are `height`; transposed.
TileValues blurred_and_turned(const TileValues& values, int radius, int height) {
  TileValues result{};
  for (int y = 0; y < height; ++y) {
    const int first = std::max(y - radius, 0);
    const int last = std::min(y + radius + 1, height);
    std::array<float, tile_side> sums{};
    for (int row = first; row < last; ++row) {
      for (int x = 0; x < tile_side; ++x) sums[x] += values[row * tile_side + x];
    }
    const float share = 1 / static_cast<float>(last - first);
    for (int x = 0; x < tile_side; ++x) result[x * tile_side + y] = sums[x] * share;
  }
  return result;
}

TileValues blurred(const TileValues& values, int radius, const Rectangle& tile) {
  return blurred_and_turned(blurred_and_turned(values, radius, tile.height), radius, tile.width);
}

}  // namespace

void NoiseMeter::estimate(const kernel::FilmPlanes& film, const Rectangle& tile) {
  static_assert(tile_side == kernel::max_judged_side);
  errors_ = {};  // a narrow tile leaves some unset
  scratch_.resize(kernel_.scratch_size(tile_side));
  kernel_.estimate_errors(film, {tile.x, tile.y, tile.width, tile.height}, plan_.noise() * plan_.noise(),
                          scratch_.data(), errors_);
}

/// About how many samples each pixel needs in all.
TileValues NoiseMeter::samples_wanted(const Rectangle& tile, const TileValues& samples,
                                      const Allowance& grain_allowed) const {
  TileValues grain;
  TileValues smear;
  TileValues result;
  for (int i = 0; i < tile_pixels; ++i) {
    const float per_grain = 1 / grain_allowed.after(std::max(samples[i], 1.0F));
    grain[i] = errors_.grain[i] * per_grain;
    smear[i] = samples[i] * errors_.smear[i] / plan_.smear().after(std::max(samples[i], 1.0F));
    result[i] = std::sqrt(errors_.sliver[i] * per_grain);
  }
  // A pixel heeds its neighbours: its own samples may all have missed a thin shadow, or rare light.
  grain = blurred(grain, 1, tile);
  smear = blurred(smear, 4, tile);
  for (int i = 0; i < tile_pixels; ++i)
    result[i] = std::max(result[i] * samples[i], grain[i] * samples[i] + smear[i]);
  return result;
}

void NoiseMeter::judge(const kernel::FilmPlanes& film, const Rectangle& tile, Needs& needs) {
  estimate(film, tile);
  TileValues samples{};
  const float* counts = film.planes[static_cast<int>(Channel::samples)] + tile.x;
  for (int y = 0; y < tile.height; ++y)
    std::copy_n(counts + static_cast<std::size_t>(tile.y + y) * film.width, tile.width,
                &samples[y * tile_side]);
  // A tile that was stored without guides gets no filter, and so no share of what the filter spares.
  const float* guides = film.planes[static_cast<int>(Channel::guide_normal)];
  const bool lacks_guides =
      guides != nullptr &&
      std::bit_cast<std::uint32_t>(guides[static_cast<std::size_t>(tile.y) * film.width + tile.x]) == 0;
  TileValues wanted = samples_wanted(tile, samples, lacks_guides ? Allowance(plan_.noise()) : plan_.grain());

  for (const TinyLamp& lamp : needs.tiny_lamps) {
    constexpr float wanted_hits = 6;
    const std::size_t row = tile.y + lamp.place / tile_side;
    const float around =
        film.planes[static_cast<int>(Channel::green)][row * film.width + tile.x + lamp.place % tile_side];
    if (std::sqrt((around + lamp.brightness) * film.gain) - std::sqrt(around * film.gain) > 2 * plan_.noise())
      wanted[lamp.place] = std::max(wanted[lamp.place], wanted_hits * lamp.samples);
  }

  needs.pixels.reset();
  needs.samples = 0;
  for (int i = 0; i < tile_pixels; ++i) {
    const float more = std::min(wanted[i], static_cast<float>(plan_.most())) - samples[i];
    if (!(more > 0 && samples[i] >= 1)) continue;
    needs.pixels.set(i);
    needs.samples += more;
  }
}

Forecast NoiseMeter::forecast(const kernel::FilmPlanes& film) {
  estimate(film, {0, 0, film.width, film.height});
  Forecast forecast;
  for (int y = 0; y < film.height; ++y) {
    for (int i = y * tile_side; i < y * tile_side + film.width; ++i) {
      forecast.grain.push_back(errors_.grain[i]);
      forecast.smear.push_back(errors_.smear[i]);
    }
  }
  return forecast;
}

}  // namespace raytrace
