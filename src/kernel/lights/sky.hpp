#pragma once

#include "kernel/materials/texture.hpp"
#include "light.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_INLINE bool has_map(const SkyData& sky) { return sky.map.width > 0; }

/// From the map's top left corner (0, 0) to (1, 1), and the sine of the angle from the zenith.
struct MapPlace {
  Float x, y, girth;
};

RAYTRACE_INLINE MapPlace place_on(const SkyMap& map, const Vec& direction) {
  const Float girth = sqrt(square(direction.x) + square(direction.z));
  return {fraction(turns_of(direction.z, -direction.x) + map.turn), 2 * turns_of(direction.y, girth), girth};
}

RAYTRACE_OUTLINE Vec map_color(const SkyMap& map, const Vec& direction) {
  const MapPlace place = place_on(map, direction);
  const float half_row = 0.5F / static_cast<float>(map.height);
  return bilinear({place.x, map.width}, {clamp(place.y, half_row, 1 - half_row), map.height},
                  [&](Int x, Int y) -> Vec {
                    const Int at = y * map.width + x;
                    return {gather(map.planes[0], at), gather(map.planes[1], at), gather(map.planes[2], at)};
                  });
}

RAYTRACE_INLINE Vec sky_radiance(const SkyData& sky, const Vec& direction) {
  Vec radiance = splat(sky.horizon);
  if (sky.graded) {
    const Float rise = dot(direction, splat(sky.up));
    radiance = mix(radiance, select(rise > 0, splat(sky.zenith), splat(sky.nadir)), abs(rise));
  }
  return has_map(sky) ? radiance * map_color(sky.map, direction) : radiance;
}

/// The solid angle of a grid cell at this girth, over the cell's chance.
RAYTRACE_INLINE Float cell_inverse_pdf(const SkyMap& map, Float girth, Float chance) {
  return girth * (2 * pi * pi / static_cast<float>(map.grid_width * map.grid_height)) / max(chance, tiny);
}

/// Of `sample_map`, for this direction.
RAYTRACE_OUTLINE Float map_inverse_pdf(const SkyMap& map, const Vec& direction) {
  const MapPlace place = place_on(map, direction);
  const auto cell = [](Float at, int size) { return min(max(to_int(at * to_float(size)), 0), size - 1); };
  const auto step = [](const float* sums, Int at) { return gather(sums, at + 1) - gather(sums, at); };
  const Int row = cell(place.y, map.grid_height);
  const Int column = row * (map.grid_width + 1) + cell(place.x, map.grid_width);
  return cell_inverse_pdf(map, place.girth, step(map.row_sums, row) * step(map.column_sums, column));
}

/// A draw from running sums: a cell, a place from 0 to 1 across all cells, and the cell's chance.
struct Draw {
  Int cell;
  Float place, chance;
};

RAYTRACE_INLINE Draw draw_from(const float* sums, Int start, int size, Float random) {
  Int at = start;
  for (int step = size / 2; step > 0; step /= 2)
    at = select(gather(sums, at + step) <= random, at + step, at);
  const Float below = gather(sums, at);
  const Float chance = gather(sums, at + 1) - below;
  return {at - start, (to_float(at - start) + (random - below) / max(chance, tiny)) / to_float(size), chance};
}

RAYTRACE_OUTLINE LightSample sample_map(const SkyData& sky, Point2 random) {
  const SkyMap& map = sky.map;
  const Draw row = draw_from(map.row_sums, 0, map.grid_height, random.y);
  const Draw column = draw_from(map.column_sums, row.cell * (map.grid_width + 1), map.grid_width, random.x);
  const Point2 polar = on_circle(row.place / 2);
  const Point2 around = on_circle(fraction(column.place - map.turn));
  const Vec direction = {-around.y * polar.y, polar.x, around.x * polar.y};
  const Float inverse_pdf = cell_inverse_pdf(map, abs(polar.y), row.chance * column.chance);
  return {direction, endless, sky_radiance(sky, direction) * (inverse_pdf / pi), inverse_pdf};
}

/// Only for a sky with a map. Other skies are smooth enough to leave to bounces.
struct SkyLight {
  const SkyData& sky;

  template <class Random>
  RAYTRACE_INLINE LightSample sample(const Vec& /*from*/, Random random) const {
    return sample_map(sky, random());
  }
  RAYTRACE_INLINE Float inverse_pdf(const LightHit& hit) const {
    return map_inverse_pdf(sky.map, hit.ray.direction);
  }
  /// Only what is above the ceiling.
  RAYTRACE_INLINE Emission emit(const EmissionDraw& draw) const {
    LightSample sample = sample_map(sky, draw.random);
    sample.light = max(sample.light - grey(sky.ceiling * (1 / pi) * sample.inverse_pdf), grey(0));
    return emission_along(sample, draw);
  }
};
static_assert(Light<SkyLight>);

}  // namespace raytrace::RAYTRACE_ISA
