// Rays, and beams that bound many of them.
#pragma once

#include "lanes/math.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The end of a ray that has none. Finite, so that a miss is never nearer.
constexpr float endless = 1e30F;

enum class Find { nearest, any };

struct Ray {
  Vec origin;
  Vec direction;  ///< unit length

  RAYTRACE_INLINE Vec at(Float distance) const { return mul_add(direction, distance, origin); }
};

/// A bound on a packet of rays, the same in every lane: at distance t, each lies within
/// `width + t × spread` of the axis.
struct Beam {
  Ray axis;
  Float width;
  Float spread;
  Float widening;  ///< at least 1 / (1 - spread)

  // For boxes: the corners of the box around the origins, and 1 / the bounds of the directions.
  Vec origin_low, origin_high;
  Vec inverse_low, inverse_high;
};

/// Keeps clear of zero, so that slab tests never see infinity times zero.
RAYTRACE_INLINE Vec inverse_of(const Vec& direction) {
  const auto inverse = [](Float a) { return 1 / copy_sign(max(abs(a), 1e-18F), a); };
  return {inverse(direction.x), inverse(direction.y), inverse(direction.z)};
}

RAYTRACE_INLINE Mask may_hit_box(const Vec& low, const Vec& high, const Beam& beam, Float limit) {
  Float enter = 0;
  Float leave = limit;
  // On each axis, some ray must have passed the low side, and some ray must not have passed the high side.
  const auto slab = [&](Float Vec::*axis) {
    const Float passes_low = (low.*axis - beam.origin_high.*axis) * beam.inverse_high.*axis;
    const Float passes_high = (high.*axis - beam.origin_low.*axis) * beam.inverse_low.*axis;
    const Mask some_rise = beam.inverse_high.*axis > 0;
    const Mask some_fall = beam.inverse_low.*axis < 0;
    enter = max(enter, max(keep(some_rise, passes_low), keep(some_fall, passes_high)));
    leave =
        min(leave, min(select(some_rise, infinity, passes_low), select(some_fall, infinity, passes_high)));
  };
  slab(&Vec::x);
  slab(&Vec::y);
  slab(&Vec::z);
  return enter <= leave;
}

}  // namespace raytrace::RAYTRACE_ISA
