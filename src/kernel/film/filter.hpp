// Filtering a piece of the film.
#pragma once

#include "smoothing.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The lit layer, changed by as much as smoothing has changed the product of its signals.
RAYTRACE_INLINE Vec filtered_light(const Pixel& pixel, const Canvas& canvas, int place) {
  const Signals raw(pixel);
  const auto smoothed = [&](Signal signal) { return canvas.signals[signal].at(place); };
  const Vec change = smoothed(albedo_signal) * (smoothed(direct_signal) + smoothed(indirect_signal)) -
                     raw.of[albedo_signal] * (raw.of[direct_signal] + raw.of[indirect_signal]);
  const Mask is_finite = mean_of(abs(change)) < infinity;  // the squares of very bright light overflow
  return max(pixel.lit() + keep(is_finite, change * pixel.lit_cover()), grey(0));
}

RAYTRACE_INLINE Area with_surroundings(const FilmPlanes& film, const Area& area) {
  const auto within = [](int a, int most) { return a < 0 ? 0 : a > most ? most : a; };
  const int x = within(area.x - filter_reach, film.width);
  const int y = within(area.y - filter_reach, film.height);
  return {x, y, within(area.x + area.width + filter_reach, film.width) - x,
          within(area.y + area.height + filter_reach, film.height) - y};
}

RAYTRACE_OUTLINE void filter(const FilmPlanes& film, const Area& area, float* scratch,
                             const FilteredRows& rows) {
  Canvas canvas(film, with_surroundings(film, area), scratch);
  smooth(canvas);
  for_each_run(area, [&](int x, int y) {
    const FilmRun run(film, area, x, y);
    const int place = (area.y - canvas.area.y + y) * canvas.stride + area.x - canvas.area.x + x;
    const auto put = [&](Float values, float* plane) {
      store_first(values, plane + y * rows.stride + x, run.count);
    };
    const Pixel pixel = pixel_from(run);
    const Vec light = filtered_light(pixel, canvas, place);
    put(light.x, rows.color[0]);
    put(light.y, rows.color[1]);
    put(light.z, rows.color[2]);
    if (!has(film, Channel::catcher_blocked)) return;
    put(pixel[Channel::catcher_open] * (1 - canvas.signals[catcher_signal].at(place).x),
        rows.catcher_blocked);
  });
}

RAYTRACE_OUTLINE void read_guides(const FilmPlanes& film, int y, float* albedos, float* normals) {
  for (int x = 0; x < film.width; x += lane_count) {
    const FilmRun run(film, {0, 0, film.width, film.height}, x, y);
    const LaneBits known = bits(run.has_guides());
    const auto put = [&](const Vec& values, float* triples) {
      float stored[3][lane_count];
      store(values.x, stored[0]);
      store(values.y, stored[1]);
      store(values.z, stored[2]);
      for_each_bit(known, [&](int lane) {
        for (int i = 0; i < 3; ++i) triples[3 * (x + lane) + i] = stored[i][lane];
      });
    };
    put(min(unpacked_albedo(run(Channel::guide_albedo)), grey(1)), albedos);
    put(unpacked_normal(run(Channel::guide_normal)), normals);
  }
}

}  // namespace raytrace::RAYTRACE_ISA
