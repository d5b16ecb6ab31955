#pragma once

#include "light.hpp"

namespace raytrace::RAYTRACE_ISA {

struct SunLight {
  const SunData& sun;

  template <class Random>
  RAYTRACE_INLINE LightSample sample(const Vec& /*from*/, Random random) const {
    if (sun.cone == 0) return {splat(sun.direction), endless, splat(sun.light), 0};
    const Vec direction = basis_around(splat(sun.direction)).combine(cone_direction(random(), sun.cone));
    return {direction, endless, splat(sun.light) / (1 - sun.cone / 2),
            2 * pi * sun.cone};  // over the disc's mean cosine
  }

  RAYTRACE_INLINE Float inverse_pdf(const LightHit& /*hit*/) const { return 2 * pi * sun.cone; }

  RAYTRACE_INLINE Emission emit(const EmissionDraw& draw) const {
    return emission_along(sample(draw.aim, [&] { return draw.random; }), draw);
  }

  /// The mean over a beam of directions, `spread` radians wide. A beam much wider than the sun would seldom
  /// hit it, so it finds a soft disc of its own width and the same power.
  RAYTRACE_INLINE Vec radiance(const Vec& direction, Float spread = 0) const {
    const Vec offset = direction - splat(sun.direction);
    const Float drop = 0.5F * dot(offset, offset);  // 1 - cosine
    const Float soft_cone = min(2 * square(spread), 0.5F);
    const Float profile = select(soft_cone > 2 * sun.cone, 2 * max(1 - drop / soft_cone, 0) / soft_cone,
                                 keep(drop < sun.cone, Float(1 / sun.cone)));
    return splat(sun.light) * (profile / (2 - sun.cone));
  }
};
static_assert(Light<SunLight>);

}  // namespace raytrace::RAYTRACE_ISA
