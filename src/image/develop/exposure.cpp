#include "raytrace/image/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/srgb.hpp"
#include "layers.hpp"
#include "picture.hpp"

namespace raytrace {
namespace {

/// At most `most` positions, spread evenly from 0 to `size`.
std::vector<int> spread_over(int size, int most) {
  std::vector<int> positions(std::min(size, most));
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = (2 * i + 1) * size / (2 * positions.size());
  return positions;
}

/// The luminance of lit surfaces and of the sky, at pixels that they mostly fill.
std::vector<float> meter_readings(const Film& film) {
  constexpr int grid = 256;
  // The sky counts whether or not it has a layer of its own, so that transparency changes no colour.
  const bool add_sky = film.has(Channel::background_cover) && !film.background_is_backdrop;
  const std::vector<int> columns = spread_over(film.width(), grid);
  std::vector<float> lit_cover(film.width());
  std::vector<float> readings;
  for (const int y : spread_over(film.height(), grid)) {
    read_lit_cover(film, y, lit_cover);
    for (const int x : columns) {
      const auto light_of = [&](Channel red) {
        return luminance(row_of(film, red, y, 0)[x], row_of(film, red, y, 1)[x], row_of(film, red, y, 2)[x]);
      };
      const float cover = lit_cover[x] + (add_sky ? row_of(film, Channel::background_cover, y)[x] : 0);
      const float light = light_of(Channel::red) + (add_sky ? light_of(Channel::background_red) : 0);
      if (cover > 0.5F && light > 0 && std::isfinite(light)) readings.push_back(light / cover);
    }
  }
  return readings;
}

}  // namespace

float automatic_exposure(const Film& film) {
  constexpr double middle_grey = 0.18;
  std::vector<float> readings = meter_readings(film);
  if (readings.empty()) return 0;
  // The brightest fiftieth may burn out: glints and fireflies must not darken the rest.
  const auto highlight = readings.end() - 1 - readings.size() / 50;
  std::nth_element(readings.begin(), highlight, readings.end());
  double sum = 0;
  for (const float reading : readings) sum += std::min(reading, *highlight);
  const double gain = std::min(middle_grey * readings.size() / sum, 1.0 / *highlight);
  return std::clamp(static_cast<float>(std::log2(gain)), -max_exposure, max_exposure);
}

Brightness judge_brightness(const Film& film, const Output& output) {
  constexpr float black = 0.015F;  // 32 of 255
  constexpr float white = 0.96F;   // 250 of 255
  const RowSource rows = picture_rows(film, {.exposure = output.exposure, .alpha = output.alpha});
  Row row(film.width());
  std::size_t shown = 0;
  std::size_t above_black = 0;
  std::size_t below_white = 0;
  std::size_t burnt = 0;  // unlike a white backdrop
  for (const int y : spread_over(film.height(), 32)) {
    rows.fill(y, row);
    const auto& [red, green, blue] = row.color;
    for (int x = 0; x < film.width(); ++x) {
      if (rows.has_alpha && row.alpha[x] < 0.5F) continue;
      ++shown;
      above_black += std::max({red[x], green[x], blue[x]}) > black;
      burnt += std::min({red[x], green[x], blue[x]}) > 2;
      below_white += std::min({red[x], green[x], blue[x]}) < white;
    }
  }
  if (above_black <= shown / 200) return Brightness::nearly_black;
  return below_white <= shown / 200 || burnt > shown * 2 / 3 ? Brightness::nearly_white : Brightness::fine;
}

}  // namespace raytrace
