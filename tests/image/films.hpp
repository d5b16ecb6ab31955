// Making films, and reading back the files made from them.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "raytrace/image/encode.hpp"

namespace raytrace::testing {

struct Setting {
  Channel first;
  std::vector<float> values;  ///< for that channel and those after it
};

inline void set_pixel(Film& film, int x, int y, const Setting& setting) {
  for (std::size_t i = 0; i < setting.values.size(); ++i) {
    film.plane(after(setting.first, i))[y * film.width() + x] = setting.values[i];
  }
}

/// Every pixel is the same. The lit layer is black unless set.
inline Film flat_film(int width, int height, std::vector<Setting> settings) {
  settings.insert(settings.begin(), {Channel::red, {0, 0, 0}});
  ChannelSet channels;
  for (const Setting& setting : settings) {
    for (std::size_t i = 0; i < setting.values.size(); ++i) channels.set(static_cast<int>(setting.first) + i);
  }
  Film film(width, height, channels);
  for (const Setting& setting : settings) {
    for (std::size_t i = 0; i < setting.values.size(); ++i) {
      std::ranges::fill(film.plane(after(setting.first, i)), setting.values[i]);
    }
  }
  return film;
}

/// A grey picture with the radiance `light(x, y)`.
template <class Light>
Film grey_film(int width, int height, Light light) {
  Film film = flat_film(width, height, {});
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) set_pixel(film, x, y, {Channel::red, std::vector<float>(3, light(x, y))});
  }
  return film;
}

/// Top row first. Values of 8-bit files run from 0 to 255.
struct Decoded {
  int width = 0;
  int height = 0;
  int channels = 0;
  std::vector<float> values;

  float at(int x, int y, int c = 0) const { return values[(y * width + x) * channels + c]; }
  std::vector<float> pixel(int x = 0, int y = 0) const {
    const auto first = values.begin() + (y * width + x) * channels;
    return {first, first + channels};
  }
};

/// Encodes the film and decodes the file.
Decoded round_trip(const Film& film, const Output& output = {});

}  // namespace raytrace::testing
