#pragma once

#include <cmath>

#include "kernel/data/film.hpp"
#include "raytrace/image/film.hpp"

namespace raytrace {

inline kernel::FilmPlanes planes_of(Film& film) {
  kernel::FilmPlanes planes{.width = film.width(), .height = film.height(), .gain = std::exp2(film.exposure)};
  for (int i = 0; i < channel_count; ++i) {
    if (film.channels()[i]) planes.planes[i] = film.plane(static_cast<Channel>(i)).data();
  }
  return planes;
}

}  // namespace raytrace
