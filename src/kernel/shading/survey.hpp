// Following the camera's paths as far as they stay sharp, to list the bricks of the photon map that they see.
#pragma once

#include "branching.hpp"
#include "collisions.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_OUTLINE void shade_survey(Tracer& tracer, PathPacket& paths, Hit& hit) {
  const SceneData& scene = tracer.scene;
  const Path& path = paths.path;
  const auto note = [&](const BrickPlace& brick, Float weight, Float distance, Mask lanes) {
    const Float pixel = mul_add(path.travel + distance, length(splat(scene.camera.heading_x)),
                                length(splat(scene.camera.start_x)));
    deposit(*tracer.deposits, brick, path.slot, {weight, brick.size / pixel, 0}, grey(0), lanes);
  };
  if (scene.materials.media.size > 0) {
    const Collision collision = collide(scene, paths, hit);
    note(volume_brick_at(collision.point, volume_brick_size(scene, collision.point)), 1, collision.distance,
         collision.lanes & ~collision.dense);
  }
  Mask mask = hit.found();
  if (none(mask)) return;
  ShadingPoint at;
  at.draws.start(path.sampler, path.history.steps());
  const MaterialValues material = meet_surface(scene, paths, hit, mask, at);
  skip_hidden(tracer, path, paths.media, hit, at.surface, mask & material.is_lamp());
  mask &= ~material.is_lamp();
  make_bsdf(scene, path, material, mask, at);

  const Surface& surface = at.surface;
  const Float size = power_of_two_below(most_brick_size(scene, surface.point));
  at.open_back(mask, no_lanes());
  note(surface_brick_at(surface.point, -surface.normal, size), largest(path.weight), hit.distance, at.lit());
  at.open_front(mask, no_lanes());
  const Mask dense = has_flag(scene.materials, surface.material, dense_medium, mask);
  note(surface_brick_at(surface.point, surface.normal, size), largest(path.weight), hit.distance,
       at.lit() | dense);
  Branching<Walk::survey>::run(tracer, path, hit, at, 0, mask);
}

}  // namespace raytrace::RAYTRACE_ISA
