#include "layers.hpp"

#include <algorithm>

#include "rows.hpp"

namespace raytrace {

void read_lit_cover(const Film& film, int y, std::span<float> cover) {
  std::fill(cover.begin(), cover.end(), 1.0F);
  for (const Channel other : {Channel::lamp_cover, Channel::background_cover}) {
    if (!film.has(other)) continue;
    const float* taken = row_of(film, other, y);
    for (std::size_t x = 0; x < cover.size(); ++x) cover[x] -= taken[x];
  }
}

void read_shade(const Film& film, int y, std::span<float> shade) {
  const float* cover = row_of(film, Channel::catcher_cover, y);
  const float* open = row_of(film, Channel::catcher_open, y);
  const float* blocked = row_of(film, Channel::catcher_blocked, y);
  // Where no light would arrive, 0 / 0 is bounded to no shadow.
  for (std::size_t x = 0; x < shade.size(); ++x) shade[x] = cover[x] * bounded(blocked[x] / open[x], 0, 1);
}

}  // namespace raytrace
