#include "passes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/srgb.hpp"
#include "picture.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

/// Each value is `map(value, c)` of the film's channel `first + c * step`, so a step of 0 gives grey.
template <class Map>
RowSource mapped_rows(const Film& film, Channel first, int step, bool is_color, Map map) {
  return {film.width(), film.height(), false, is_color, [&film, first, step, map](int y, Row& row) {
            for (int c = 0; c < 3; ++c) {
              const float* values = row_of(film, first, y, c * step);
              for (int x = 0; x < film.width(); ++x) row.color[c][x] = map(values[x], c);
            }
          }};
}

RowSource intensity_rows(const Film& film, float gain) {
  if (film.has(Channel::intensity)) {
    return mapped_rows(film, Channel::intensity, 0, true, [gain](float value, int) { return value * gain; });
  }
  RowSource rows = picture_rows(film, {.format = ImageFormat::pfm});
  rows.fill = [radiance = rows.fill, gain](int y, Row& row) {
    radiance(y, row);
    auto& [red, green, blue] = row.color;
    for (std::size_t x = 0; x < red.size(); ++x) red[x] = gain * luminance(red[x], green[x], blue[x]);
    blue = green = red;
  };
  return rows;
}

/// Brightness follows 1 / depth, so that a floor that runs to the horizon leaves the subject its contrast.
RowSource viewable_depth_rows(const Film& film) {
  float nearest = std::numeric_limits<float>::max();
  float farthest = 0;
  for (const float depth : film.plane(Channel::depth)) {
    if (depth > 0) nearest = std::min(nearest, depth);
    farthest = std::max(farthest, depth);
  }
  const float range = 1 - nearest / farthest;
  return mapped_rows(film, Channel::depth, 0, false, [nearest, range](float depth, int) {
    return depth > 0 ? 1 - 0.9F * bounded((1 - nearest / depth) / range, 0, 1) : 0;
  });
}

/// Steps through the colour cube by Roberts' R3 sequence, which keeps near numbers far apart.
float object_color(float object, int c) {
  constexpr std::array<std::uint32_t, 3> steps{0xD1B54A33, 0xABC98389, 0x8CB92BA7};
  const std::uint32_t turn = static_cast<std::uint32_t>(object) * steps[c];
  return object > 0 ? 0.2F + 0.8F * 0x1p-32F * static_cast<float>(turn) : 0;
}

}  // namespace

RowSource rows_for(const Film& film, const Output& output) {
  const bool raw = holds_floats(output.format);
  const auto unchanged = [](float value, int) { return value; };
  const auto require = [&](Channel channel) {
    if (film.has(channel)) return;
    throw Error(fmt::format("the render holds no {} pass", pass_names[static_cast<int>(output.pass)]));
  };
  switch (output.pass) {
    case Pass::picture: break;
    case Pass::intensity: return intensity_rows(film, raw ? 1 : std::exp2(output.exposure));
    case Pass::depth:
      require(Channel::depth);
      return raw ? mapped_rows(film, Channel::depth, 0, false, unchanged) : viewable_depth_rows(film);
    case Pass::normal:
      require(Channel::normal_x);
      return mapped_rows(film, Channel::normal_x, 1, false,
                         [raw](float value, int) { return raw ? value : 0.5F + 0.5F * value; });
    case Pass::albedo:
      require(Channel::albedo_red);
      return mapped_rows(film, Channel::albedo_red, 1, true, unchanged);
    case Pass::object:
      require(Channel::object);
      return mapped_rows(film, Channel::object, 0, false,
                         [raw](float object, int c) { return raw ? object : object_color(object, c); });
  }
  return picture_rows(film, output);
}

}  // namespace raytrace
