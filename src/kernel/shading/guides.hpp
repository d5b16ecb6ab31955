// What the camera sees first, unlit: for the passes and the denoiser.
#pragma once

#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_INLINE void tally_identity(Tracer& tracer, const Path& path, const Hit& hit, const Surface& surface,
                                    Mask mask) {
  const SceneData& scene = tracer.scene;
  const Mask placed = mask & (hit.instance > -1);
  Int object = surface.object;
  if (any(placed))
    object = select(placed, fetch(scene.geometry.instances.looks, hit.instance, placed).object, object);
  if (scene.geometry.statements.size > 0 && any(mask))
    object = fetch(scene.geometry.statements, object, mask).value;
  const Float depth = dot(surface.point, splat(scene.camera.forward)) + scene.camera.start_depth;
  tracer.tally.add(Channel::depth, path.slot, depth * scene.geometry.unit, mask);
  tracer.tally.add(Channel::object, path.slot, to_float(object), mask);
}

RAYTRACE_OUTLINE void shade_guides(Tracer& tracer, const Walkers& walkers, const Hit& hit) {
  const Path& path = walkers.path;
  const SceneData& scene = tracer.scene;
  Tally& tally = tracer.tally;
  const auto add_albedo = [&](const Vec& color, Mask lanes) {
    if (tally.has(Channel::albedo_red)) tally.add(Channel::albedo_red, path.slot, min(color, grey(1)), lanes);
  };

  add_albedo(background_of(scene.lights.sky, path), walkers.active & ~hit.found());
  if (none(hit.found())) return;

  const auto [surface, material] =
      encounter(scene, path.ray, hit, beam_width(scene.camera, path, hit.distance), hit.found());
  const Mask seen =
      hit.found() & ~skip_hidden(tracer, path, walkers.media, hit, surface, hit.found() & material.is_lamp());
  // A catcher has no colour of its own in the picture, and the denoiser must not look for one.
  add_albedo(mix(material.base.color, grey(1), material.base.specular * (1 - material.base.transparent)),
             seen & ~has_flag(scene.materials, surface, shadow_catcher, seen));
  if (tally.has(Channel::normal_x)) tally.add(Channel::normal_x, path.slot, surface.shading, seen);
  if (tally.has(Channel::depth)) tally_identity(tracer, path, hit, surface, seen);
}

}  // namespace raytrace::RAYTRACE_ISA
