// Shadow rays. They pass glass that bends nothing, and in `recursive` go straight through the rest too.
#pragma once

#include "kernel/core/sampler.hpp"
#include "kernel/materials/bsdf.hpp"
#include "kernel/materials/cutouts.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Where a straight ray ends: on something that is not glass, or at its limit.
struct Sight {
  Vec filter;  ///< what the glass on the way lets through
  Ray ray;     ///< the last stretch, which `hit` is on
  Hit hit;
  Int layers_passed;  ///< see `surface_at`
  Mask bent;          ///< it has crossed a face that would have bent or blurred a true ray
};

/// `hit` is the ray's nearest. If it `must_be_true`, a ray ends where it would be bent.
RAYTRACE_OUTLINE Sight look_through_glass(const SceneData& scene, const Ray& ray, Hit hit, Float limit,
                                          Media media, const Draws& draws, Mask going, bool must_be_true) {
  const Materials& materials = scene.materials;
  Sight sight{grey(1), ray, hit, 0, no_lanes()};
  Float stamina = materials.opacities.size > 0 ? draws.shadow_stamina() : 0;
  for (int crossed = 0; crossed < max_crossings && any(going); ++crossed) {
    if (crossed > 0) hit = hit_of(scene.geometry, sight.ray, limit, going);
    if (materials.opacities.size > 0) {
      Passage passage{sight.layers_passed, stamina};
      hit = past_cutouts(scene, sight.ray, hit, limit, media, passage, going);
      sight.layers_passed = passage.layers_passed;
      stamina = passage.stamina;
    }
    sight.hit = select(going, hit, sight.hit);
    if (materials.extinctions.size > 0)
      sight.filter = sight.filter * transmittance(materials, media, max(hit.distance, 0), going);
    going &= hit.found();
    if (materials.iors.size == 0 || none(going)) break;

    const auto [surface, material] = encounter(scene, sight.ray, hit, sight.layers_passed, 0, going);
    going &= material.is_glass();
    if (none(going)) break;
    const Boundary boundary = boundary_at(scene, surface, media, going);
    sight.bent |=
        going & (boundary.bends() | (boundary.pane & (material.finish.roughness >= least_roughness)));
    if (must_be_true) going &= ~sight.bent;
    const Float from_thinner = min(boundary.eta, 1 / boundary.eta);
    const Float passing = material.base.transparent * (1 - fresnel(abs(dot(ray.direction, surface.shading)),
                                                                   from_thinner, boundary.pane));
    const Vec tint = boundary.tint(material.base.color);
    sight.filter = select(going & ~boundary.buried, sight.filter * tint * passing, sight.filter);
    cross(scene, surface, media, going);
    sight.ray.origin = select(going, surface.beyond(), sight.ray.origin);
    sight.layers_passed = select(going, layers_after(surface, sight.layers_passed), sight.layers_passed);
    limit = limit - hit.distance - keep(~surface.covers, 2 * surface.margin);
    going &= largest(sight.filter) > 1e-6F;
  }
  return sight;
}

/// The lanes whose hit is on glass or a cutout.
RAYTRACE_OUTLINE Mask may_pass(const SceneData& scene, const Hit& hit, Mask mask) {
  const Int material = look_of(scene.geometry, hit, mask).material;
  return (mask & (fetch(scene.materials.bases, material, mask).transparent > 0)) |
         has_flag(scene.materials, material, cut_out, mask);
}

struct Shadow {
  Vec filter;  ///< the share of the light that arrives
  Mask bent;   ///< see `Sight`
};

/// What a probe that looked for any hit before `limit` says of the light.
RAYTRACE_INLINE Shadow shadow_of(const SceneData& scene, const Probe& probe, Float limit, const Media& media,
                                 const Draws& draws, Mask mask, bool must_be_true) {
  const Materials& materials = scene.materials;
  const Ray& ray = probe.ray;
  const Hit& hit = probe.hit;
  const Mask clear = mask & ~hit.found();
  Shadow shadow{grey(keep(clear, Float(1))), no_lanes()};
  if (materials.iors.size + materials.opacities.size == 0) return shadow;
  if (materials.extinctions.size > 0)
    shadow.filter = shadow.filter * transmittance(materials, media, max(limit, 0), clear);

  // Only a ray that was stopped by glass or a cutout needs its crossings found in order.
  Mask glass = mask & hit.found();
  if (any(glass)) glass = may_pass(scene, hit, glass);
  if (any(glass)) {
    const Sight sight = look_through_glass(scene, ray, hit_of(scene.geometry, ray, limit, glass), limit,
                                           media, draws, glass, must_be_true);
    shadow.bent = sight.bent;
    shadow.filter = select(glass & ~sight.hit.found(), sight.filter, shadow.filter);
  }
  return shadow;
}

}  // namespace raytrace::RAYTRACE_ISA
