// What the camera sees first, unlit: for the passes and the denoiser.
#pragma once

#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_INLINE void add_identity(Tracer& tracer, const Path& path, const Surface& surface, Mask mask) {
  const SceneData& scene = tracer.scene;
  Int object = surface.object;
  if (scene.geometry.statements.size > 0 && any(mask))
    object = fetch(scene.geometry.statements, object, mask).value;
  const Float depth = dot(surface.point, splat(scene.camera.forward)) + scene.camera.start_depth;
  tracer.accumulator.add(Channel::depth, path.slot, depth * scene.geometry.world.unit, mask);
  tracer.accumulator.add(Channel::object, path.slot, to_float(object), mask);
}

RAYTRACE_OUTLINE void shade_guides(Tracer& tracer, const PathPacket& paths, const Hit& hit) {
  const Path& path = paths.path;
  const SceneData& scene = tracer.scene;
  Accumulator& accumulator = tracer.accumulator;
  const auto add_albedo = [&](const Vec& color, Mask lanes) {
    accumulator.add(Channel::albedo_red, path.slot, min(color, grey(1)), lanes);
  };

  add_albedo(background_of(scene.lights.sky, path), paths.active & ~hit.found());
  if (none(hit.found())) return;

  const auto [surface, material] = encounter(scene, path.ray, hit, path.history.layers_passed(),
                                             beam_width(scene.camera, path, hit.distance), hit.found());
  const Mask seen =
      hit.found() & ~skip_hidden(tracer, path, paths.media, hit, surface, hit.found() & material.is_lamp());
  // A catcher has no colour of its own in the picture, and the denoiser must not look for one.
  add_albedo(mix(material.base.color, grey(1), material.base.specular * (1 - material.base.transparent)),
             seen & ~has_flag(scene.materials, surface.material, shadow_catcher, seen));

  accumulator.add(Channel::normal_x, path.slot, surface.shading, seen);
  if (accumulator.has(Channel::depth)) add_identity(tracer, path, surface, seen);
}

}  // namespace raytrace::RAYTRACE_ISA
