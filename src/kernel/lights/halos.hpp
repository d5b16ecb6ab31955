// A very small, bright lamp makes caustics that no affordable number of samples clears. So a path that has
// been diffused, and then mirrored or bent, finds a halo in its place: a wider disc that gives the same
// light.
#pragma once

#include "kernel/surfaces/media.hpp"

namespace raytrace::RAYTRACE_ISA {

/// What the masked rays see of the halos on their way to `limit`.
RAYTRACE_OUTLINE Vec halo_light(const SceneData& scene, const Ray& ray, Float limit, const Media& media,
                                Mask mask) {
  Vec sum = grey(0);
  for (int i = 0; i < scene.lights.halos.size; ++i) {
    const Halo& halo = scene.lights.halos.items[i];
    const auto [along, gap_squared] = approach(splat(halo.center), ray);
    // The lamp itself may end the ray before the disc.
    const Mask crossing =
        mask & (gap_squared < square(halo.radius)) & (along > 0) & (along - 1.01F * halo.lamp_radius < limit);
    Vec radiance = keep(crossing, splat(halo.radiance));
    if (scene.materials.absorptions.size > 0)
      radiance = radiance * unabsorbed(scene.materials, media, along, crossing);
    sum += radiance;
  }
  return sum;
}

RAYTRACE_INLINE Mask has_halo(const Lights& lights, Int object) {
  Mask found = no_lanes();
  for (int i = 0; i < lights.halos.size; ++i) found |= equal(object, lights.halos.items[i].object);
  return found;
}

}  // namespace raytrace::RAYTRACE_ISA
