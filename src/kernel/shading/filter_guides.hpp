// What the filters go by: the albedo and normal where the camera's paths first scatter, beyond any mirrors
// and glass. They come from the same samples as the light, and so share its noise.
#pragma once

#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A smoother lobe shows an image, so the guides follow it.
constexpr float imaging_roughness = 0.1F;

/// The lanes that have yet to give their guides, if those are wanted.
RAYTRACE_INLINE Mask unguided(const Tracer& tracer, const Path& path, Mask mask) {
  return tracer.accumulator.has(rough_albedo_red) ? mask & ~path.history.is(History::scattered) : no_lanes();
}

/// Both have the path's weight in them.
RAYTRACE_OUTLINE void add_guides(Tracer& tracer, const Path& path, const Vec& albedo, const Vec& normal,
                                 Mask mask) {
  tracer.accumulator.add(rough_albedo_red, path.slot, albedo, mask);
  tracer.accumulator.add(rough_normal_x, path.slot, normal, mask);
}

RAYTRACE_INLINE void add_surface_guides(Tracer& tracer, const Path& path, const Bsdf& bsdf, Mask mask) {
  mask = unguided(tracer, path, mask);
  if (none(mask)) return;
  const Float specular = bsdf.glass + bsdf.mirror + bsdf.metal;
  const Mask blurred = bsdf.roughness >= imaging_roughness;
  const Float blurred_coat = keep(bsdf.coat_roughness >= imaging_roughness, bsdf.coat);
  // A lobe that is followed has highlights too, and those need some albedo under them.
  const Float highlighted = 0.1F * keep(bsdf.rough & ~blurred, specular);
  const Vec albedo = bsdf.matte + bsdf.translucent + grey(blurred_coat + highlighted) +
                     keep(blurred, mul_add(bsdf.color, bsdf.glass + bsdf.metal, grey(bsdf.mirror)));
  const Float followed = keep(~blurred, specular) + bsdf.coat - blurred_coat;
  add_guides(tracer, path, path.weight * albedo,
             bsdf.diffuse_normal * (largest(path.weight) * (1 - followed)), mask);
}

/// For a lamp or the sky, whose own colour stands for an albedo. `light` has the path's weight in it.
RAYTRACE_INLINE void add_found_light(Tracer& tracer, const Path& path, const Vec& light, Mask mask) {
  add_light(tracer, path, light, mask);
  mask = unguided(tracer, path, mask);
  if (none(mask)) return;
  const Vec albedo = min(light, path.weight);
  add_guides(tracer, path, albedo, -path.ray.direction * largest(albedo), mask);
}

}  // namespace raytrace::RAYTRACE_ISA
