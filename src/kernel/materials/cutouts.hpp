// Faces whose opacity is below 1. A ray is stopped by one, or passes it by chance as if it were not there, so
// nothing that shades a hit need know of them.
#pragma once

#include "material.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A guard against a ray that rounding keeps from getting past a surface.
constexpr int max_crossings = 1 << 15;

RAYTRACE_OUTLINE Float opacity_at(const SceneData& scene, const Ray& ray, const Hit& hit,
                                  const Surface& surface, Mask mask) {
  const Materials& materials = scene.materials;
  auto [opacity, cutoff] = fetch(materials.opacities, surface.material, mask);
  if (materials.texture_slots.size > 0) {
    const auto slots = fetch(materials.texture_slots, surface.material, mask);
    const Mask painted = mask & has_bits(slots.uses, static_cast<int>(alpha_from_vertices));
    mask &= painted | (slots.opacity > -1);
    if (any(mask)) {
      const TexturePatch patch = patch_at(scene, ray, hit, surface, 0, mask);
      opacity *= texture_color(materials.textures, slots.opacity, patch, mask).y *
                 select(painted, patch.paint.alpha, 1);
    }
  }
  return select(cutoff > 0, keep(opacity >= cutoff, Float(1)), opacity);
}

/// How a ray stands among the faces that it has passed.
struct Passage {
  Int layers_passed;  ///< see `surface_at`
  /// A random number, less what those faces have used of it. One serves for all, and so stays stratified.
  Float stamina;
};

/// From the ray's nearest hit to the first that stops it before `limit`.
RAYTRACE_OUTLINE Hit past_cutouts(const SceneData& scene, const Ray& ray, Hit hit, Float limit,
                                  const Media& media, Passage& passage, Mask going) {
  Hit found = hit;
  Ray rest = ray;
  for (int crossed = 0; crossed < max_crossings; ++crossed) {
    going &= hit.found();
    if (none(going)) break;
    const Float slack = largest(abs(rest.origin)) * (16 * surface_margin);
    const Mask may_be_layered =
        (hit.runner_up < mul_add(hit.distance, 1.001F, slack)) | (passage.layers_passed > 0);
    going &= may_be_layered |
             has_flag(scene.materials, look_of(scene.geometry, hit, going).material, cut_out, going);
    if (none(going)) break;
    const Surface surface = surface_at(scene, rest, hit, passage.layers_passed, going);
    // A glass solid is there for a ray, or not, all the way through.
    const Mask leaves_glass = ~surface.entering & ~surface.pane &
                              (fetch(scene.materials.bases, surface.material, going).transparent > 0) &
                              has_flag(scene.materials, surface.material, cut_out, going);
    const Float clear = select(leaves_glass, keep(~media.holds(surface.object), Float(1)),
                               1 - opacity_at(scene, rest, hit, surface, going));
    going &= passage.stamina < clear;
    if (none(going)) break;
    passage = {select(going, layers_after(surface, passage.layers_passed), passage.layers_passed),
               select(going, passage.stamina / clear, passage.stamina)};
    rest.origin = select(going, surface.beyond(), rest.origin);
    const Float behind = dot(rest.origin - ray.origin, ray.direction);
    hit = hit_of(scene.geometry, rest, max(limit - behind, 0), going);
    found = select(going, {hit.distance + behind, hit.runner_up + behind, hit.shape, hit.copy}, found);
  }
  return found;
}

}  // namespace raytrace::RAYTRACE_ISA
