#pragma once

#include "light.hpp"

namespace raytrace::RAYTRACE_ISA {

struct SunLight {
  const SunData& sun;

  template <class Random>
  RAYTRACE_INLINE LightSample sample(const Vec& /*from*/, Random random) const {
    if (sun.cone == 0) return {splat(sun.direction), endless, splat(sun.light), 0};
    const Vec direction = basis_around(splat(sun.direction)).combine(cone_direction(random(), sun.cone));
    return {direction, endless, splat(sun.light) / (1 - sun.cone / 2), 0,
            sun.is_wide ? 2 * pi * sun.cone : 0};  // over the disc's mean cosine
  }

  RAYTRACE_INLINE Float inverse_pdf(const LightHit& /*hit*/) const { return 2 * pi * sun.cone; }

  RAYTRACE_INLINE Emission emit(const EmissionDraw& draw) const {
    return emission_along(sample(draw.center, [&] { return draw.heading; }), draw);
  }

  /// Zero in directions that miss its disc.
  RAYTRACE_INLINE Vec radiance(const Vec& direction) const {
    return keep(dot(direction, splat(sun.direction)) > 1 - sun.cone,
                splat(sun.light) / (sun.cone * (2 - sun.cone)));
  }
};
static_assert(Light<SunLight>);

}  // namespace raytrace::RAYTRACE_ISA
