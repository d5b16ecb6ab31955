// The light that a path finds by itself: lamps that it hits, and the sky and suns if it leaves the scene.
#pragma once

#include "kernel/lights/emitters.hpp"
#include "kernel/lights/sun.hpp"
#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Suns show only by way of a mirror or glass.
RAYTRACE_INLINE Vec sun_glints(const Lights& lights, const Path& path, Mask mask) {
  Vec sum = grey(0);
  mask &= equal(path.history.flags & (History::veered | History::sunned | History::caustic),
                static_cast<int>(History::veered));
  if (none(mask)) return sum;
  const Float spread = keep(path.pdf >= delta_pdf, path.cone.angle);
  for (int i = 0; i < lights.suns.size; ++i) {
    const SunLight sun{lights.suns.items[i]};
    if (sun.sun.cone == 0) continue;
    const Float share = 1 - light_mis_weight(sun.inverse_pdf({path.ray, mask}), path.pdf);
    sum = mul_add(sun.radiance(path.ray.direction, spread), share, sum);
  }
  return keep(mask, sum);
}

RAYTRACE_INLINE Vec escaped_light(Tracer& tracer, const Path& path, Mask mask) {
  const Lights& lights = tracer.scene.lights;
  Vec radiance = background_of(lights.sky, path);
  if (has_map(lights.sky)) {
    radiance = select(path.history.is(History::caustic), min(radiance, grey(lights.sky.ceiling)), radiance);
    if (const Mask shared = mask & (path.pdf < delta_pdf); any(shared))
      radiance = radiance *
                 (1 - keep(shared,
                           light_mis_weight(SkyLight{lights.sky}.inverse_pdf({path.ray, shared}), path.pdf)));
  }
  if (lights.has_sun_discs) radiance += sun_glints(lights, path, mask);
  return less_layer(tracer.accumulator, Channel::background_red, path, radiance, mask);
}

RAYTRACE_INLINE Vec lamp_light(Tracer& tracer, const Path& path, const Surface& surface, Vec radiance,
                               Mask mask) {
  const SceneData& scene = tracer.scene;
  if (const Mask shared = mask & (path.pdf < delta_pdf); any(shared)) {
    const Float alone = LampLight::inverse_pdf(scene.lights, {path.whole_ray(), shared, &surface});
    radiance = radiance *
               (1 - keep(shared, light_mis_weight(picked_inverse_pdf(alone, path.total_importance, radiance),
                                                  path.pdf)));
  }
  mask &= ~has_flag(scene.materials, surface.material, photon_lamp, mask & path.history.is(History::caustic));
  return less_lamp_layer(tracer, path, surface, radiance, mask);
}

}  // namespace raytrace::RAYTRACE_ISA
