#pragma once

#include "kernel/data/lights.hpp"
#include "kernel/sampler.hpp"
#include "kernel/shapes/ray.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A direction from a point toward some light.
struct LightSample {
  Vec direction;
  Float limit;  ///< a shadow ray ends here, just short of the light
  Vec light;    ///< what a white surface that faces it would show: radiance / (pi × density)
  /// One over the density, which weighs this sample against a bounce that finds the same light. Any value
  /// is unbiased if both agree on it, so the chance of picking the lamp is only estimated.
  Float spread;
  float glint_spread = 0;  ///< the same for a wide sun, which only glossy bounces find
};

/// The spread of a light that only bounces find.
constexpr float never_sampled = 1e30F;

/// The spread of a lamp that the light tree picks from a crowd: the sum of power × cosine / distance² over
/// all lamps. Picking by that measure gives each direction a density of about its radiance over the crowd.
RAYTRACE_INLINE Float crowded_spread(Float spread, Float crowd, const Vec& radiance) {
  return keep(spread > 0, max(spread, crowd / max(2 * dot(radiance, splat(brightness_weights)), tiny)));
}

/// Needs `random()` only if the sun has a size.
template <class Random>
RAYTRACE_INLINE LightSample sample_sun(const SunData& sun, Random random) {
  if (sun.cone == 0) return {splat(sun.direction), endless, splat(sun.light), 0};
  const Vec direction = basis_around(splat(sun.direction)).combine(cone_direction(random(), sun.cone));
  return {direction, endless, splat(sun.light) / (1 - sun.cone / 2), 0,
          sun.is_wide ? 2 * pi * sun.cone : 0};  // over the disc's mean cosine
}

/// Zero in directions that miss its disc.
RAYTRACE_INLINE Vec sun_radiance(const SunData& sun, const Vec& direction) {
  return keep(dot(direction, splat(sun.direction)) > 1 - sun.cone,
              splat(sun.light) / (sun.cone * (2 - sun.cone)));
}

}  // namespace raytrace::RAYTRACE_ISA
