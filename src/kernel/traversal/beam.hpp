// Bounding the rays of a wave, so that they can be tested against many things at once.
#pragma once

#include "query.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Rays whose directions differ by more than this are not worth keeping together.
constexpr float max_spread = 0.1F;

/// The rays of some packets that take part in a search.
struct ActiveRays {
  int packets[wave_packets];
  Mask masks[wave_packets];
  int size = 0;
  RayBits rays = 0;

  /// Lists every packet, even one with no ray left, and leaves `rays` unset, which is quicker.
  RAYTRACE_INLINE static ActiveRays of_all(Probes probes) {
    ActiveRays all;
    for (int packet = 0; packet < probes.size; ++packet) {
      all.packets[packet] = packet;
      all.masks[packet] = probes[packet].searching();
    }
    all.size = probes.size;
    return all;
  }

  RAYTRACE_INLINE bool is_searching(Probes probes) const {
    Mask searching = no_lanes();
    for (int i = 0; i < size; ++i) searching |= masks[i] & probes[packets[i]].searching();
    return any(searching);
  }

  /// Lists the packet only if it has rays.
  RAYTRACE_INLINE void add(int packet, Mask mask) {
    packets[size] = packet;
    masks[size] = mask;
    size += any(mask) ? 1 : 0;
    rays |= ray_bits(mask, packet);
  }

  RAYTRACE_INLINE ActiveRays only(int member) const {
    ActiveRays one;
    one.add(packets[member], masks[member]);
    return one;
  }
};

RAYTRACE_INLINE bool heads_one_way(Probes probes, const ActiveRays& active) {
  const Vec leader = permute(probes[active.packets[0]].ray.direction, first_bit(bits(active.masks[0])));
  Mask astray = no_lanes();
  for (int i = 0; i < active.size; ++i) {
    astray |= active.masks[i] &
              (dot(probes[active.packets[i]].ray.direction, leader) < 1 - max_spread * max_spread / 2);
  }
  return none(astray);
}

struct Range {
  Vec low = grey(infinity);
  Vec high = grey(-infinity);

  RAYTRACE_INLINE void add(const Vec& a, Mask mask) {
    low = select(mask, min(low, a), low);
    high = select(mask, max(high, a), high);
  }

  /// Over all the lanes, and wider by a share for rounding.
  RAYTRACE_INLINE Range total(float rounding) const {
    const Vec least = {min_of_lanes(low.x), min_of_lanes(low.y), min_of_lanes(low.z)};
    const Vec most = {max_of_lanes(high.x), max_of_lanes(high.y), max_of_lanes(high.z)};
    return {neg_mul_add(abs(least), rounding, least), mul_add(abs(most), rounding, most)};
  }
};

/// Only good for a spread below a half.
RAYTRACE_INLINE Beam beam_of(const Ray& axis, Float width, Float spread, const Range& origins,
                             const Range& headings) {
  return {axis,
          width,
          spread,
          mul_add(spread, 2, 1),
          origins.low,
          origins.high,
          inverse_of(headings.low),
          inverse_of(headings.high)};
}

RAYTRACE_INLINE Beam beam_around(Probes probes, const ActiveRays& active) {
  Range origins;
  Range headings;
  for (int i = 0; i < active.size; ++i) {
    origins.add(probes[active.packets[i]].ray.origin, active.masks[i]);
    headings.add(probes[active.packets[i]].ray.direction, active.masks[i]);
  }
  origins = origins.total(0x1p-22F);
  headings = headings.total(0x1p-21F);
  const Vec middle = (headings.low + headings.high) * 0.5F;
  // The middle of the directions is within `spread` of unit length.
  const Float spread = length(headings.high - middle);
  return beam_of({(origins.low + origins.high) * 0.5F, normalize(middle)},
                 length(origins.high - origins.low) * 0.5F, mul_add(spread, spread, spread), origins,
                 headings);
}

/// A looser beam, around one of the rays, that is much quicker to find. Its spread may be any size.
RAYTRACE_INLINE Beam rough_beam_around(Probes probes, const ActiveRays& active) {
  int middle = active.size / 2;
  while (none(active.masks[middle])) middle = middle > 0 ? middle - 1 : active.size - 1;
  const Ray& leaders = probes[active.packets[middle]].ray;
  const Int leader = first_bit(bits(active.masks[middle]));
  const Ray axis{permute(leaders.origin, leader), permute(leaders.direction, leader)};
  Float width = 0;
  Float spread = 0;
  for (int i = 0; i < active.size; ++i) {
    const Ray& ray = probes[active.packets[i]].ray;
    const auto widen = [&](Float& most, const Vec& offset) {
      most = select(active.masks[i], max(most, dot(offset, offset)), most);
    };
    widen(width, ray.origin - axis.origin);
    widen(spread, ray.direction - axis.direction);
  }
  width = mul_add(largest(abs(axis.origin)), 0x1p-21F, sqrt(max_of_lanes(width)));
  spread = sqrt(max_of_lanes(spread)) + 0x1p-20F;
  return beam_of(axis, width, spread, {axis.origin - grey(width), axis.origin + grey(width)},
                 {axis.direction - grey(spread), axis.direction + grey(spread)});
}

/// The furthest that any ray of the active still looks.
RAYTRACE_INLINE Float furthest(Probes probes, const ActiveRays& active) {
  Float limit = 0;
  for (int i = 0; i < active.size; ++i)
    limit = max(limit, keep(active.masks[i], probes[active.packets[i]].hit.distance));
  return max_of_lanes(limit);
}

}  // namespace raytrace::RAYTRACE_ISA
