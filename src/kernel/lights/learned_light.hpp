// Reading what trial paths have learned: where light comes from, and how much has bounced.
#pragma once

#include "bricks.hpp"
#include "kernel/surfaces/surface.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The row is 0 where there is none.
struct PlaceRow {
  Int row;
  Mask found;
};

RAYTRACE_INLINE PlaceRow row_of(const PlaceTable& table, const BrickPlace& place, Mask mask) {
  if (table.checks == nullptr) return {0, no_lanes()};
  const auto [index, found] = look_up(table.checks, table.index_mask, place, mask);
  return {any(found) ? keep(found, gather(table.rows, index)) : 0, found};
}

RAYTRACE_INLINE BrickPlace region_of(const Surface& surface) {
  const Float size = power_of_two_below(mul_add(length(surface.point), 1.0F / 6, 1.0F / 24));
  return surface_brick_at(surface.point, surface.normal, size);
}

/// For lamps, regions are cubes, and a point takes one of those around it by chance: a sliver of a surface
/// that had its own would learn nothing.
RAYTRACE_INLINE BrickPlace lamp_region_of(const Vec& point, const Draws& draws) {
  const Float size = power_of_two_below(mul_add(length(point), 1.0F / 4, 1.0F / 16));
  return volume_brick_at(mul_add(in_cube(draws.pair(Purpose::region)), size, point), size);
}

/// A path's visit to a cell of the cache.
struct CellVisit {
  Int hash, check;  ///< the check is zero where it may not use one
  Vec start;
  Mask sees_anchor;

  RAYTRACE_INLINE static CellVisit absent() { return {0, 0, grey(0), no_lanes()}; }
};

/// The octahedral map (Meyer et al. 2010) folds its lower half over the corners.
RAYTRACE_INLINE Point2 folded(Float x, Float y, Mask is_below) {
  return {select(is_below, copy_sign(1 - abs(y), x), x), select(is_below, copy_sign(1 - abs(x), y), y)};
}

struct DirectionBin {
  Int bin;
  Float solid_angle;  ///< of a whole bin, were it all like this direction's part
};

RAYTRACE_INLINE DirectionBin bin_of(const Vec& direction) {
  const Float sum = abs(direction.x) + abs(direction.y) + abs(direction.z);
  const Point2 place = folded(direction.x / sum, direction.z / sum, direction.y < 0);
  const auto step = [](Float a) {
    return min(max(to_int(mul_add(a, bin_side / 2.0F, bin_side / 2.0F)), 0), bin_side - 1);
  };
  return {step(place.y) * bin_side + step(place.x), sum * sum * sum * (4.0F / bin_count)};
}

RAYTRACE_INLINE Vec direction_in(Int bin, Point2 random) {
  const auto place = [](Int step, Float within) {
    return mul_sub(to_float(step) + within, 2.0F / bin_side, 1);
  };
  static_assert(bin_side == 16);
  const Float x = place(bin & 15, random.x);
  const Float z = place(bin >> 4, random.y);
  const Float y = 1 - abs(x) - abs(z);
  const Point2 across = folded(x, z, y < 0);
  return normalize({across.x, y, across.y});
}

/// A ray from a matte lobe.
struct GuidedRay {
  Vec direction;
  Float cosine_pdf;  ///< MIS goes by this one, so that samples of lights need not ask the guide
  Float pdf;

  /// For the ray's weight.
  RAYTRACE_INLINE Float correction() const { return keep(cosine_pdf > 0, cosine_pdf / pdf); }
};

RAYTRACE_OUTLINE GuidedRay guided_ray(const Learned& learned, const Surface& surface, const Vec& normal,
                                      Point2 random, Mask mask) {
  const auto [row, has_guide] = row_of(learned.guided_regions, region_of(surface), mask);
  const Float share = keep(has_guide, Float(guided_share));
  const Mask guided = random.x < share;
  Vec direction =
      basis_around(normal).combine(cosine_direction({max(random.x - share, 0) / (1 - share), random.y}));
  const auto entry = [&, first = row * bin_count](Int at) { return gather(learned.guides, first + at); };
  if (any(guided)) {
    const Float at = min(random.x * (bin_count / guided_share), bin_count - 1e-3F);
    direction = select(guided, direction_in(entry(to_int(at)) & 255, {fraction(at), random.y}), direction);
  }
  const Float cosine_pdf = max(dot(direction, normal), 0) * (1 / pi);
  if (none(has_guide)) return {direction, cosine_pdf, cosine_pdf};
  const auto [bin, solid_angle] = bin_of(direction);
  return {direction, cosine_pdf,
          mix(cosine_pdf, to_float(entry(bin) >> 8) / (solid_angle * bin_count), share)};
}

/// Whether rays from matte lobes go by way of `guided_ray`.
RAYTRACE_INLINE bool uses_guides(const Learned& learned) {
  return learned.guides != nullptr || learned.lessons != nullptr;
}

}  // namespace raytrace::RAYTRACE_ISA
