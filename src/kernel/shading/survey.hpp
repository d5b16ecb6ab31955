// Following the camera's paths as far as they stay sharp, to list the bricks of the photon map that they see.
#pragma once

#include "branching.hpp"
#include "collisions.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_OUTLINE void shade_survey(Tracer& tracer, PathPacket& paths, Hit& hit) {
  const SceneData& scene = tracer.scene;
  const Path& path = paths.path;
  const auto note = [&](const BrickPlace& brick, Float weight, Float albedo, Float distance, Mask lanes) {
    const Float pixel = mul_add(path.travel + distance, length(splat(scene.camera.heading_x)),
                                length(splat(scene.camera.start_x)));
    deposit(*tracer.deposits, brick, path.slot, {weight, brick.size / pixel, albedo}, grey(0), lanes);
  };
  if (scene.materials.media.size > 0) {
    const Collision collision = collide(scene, paths, hit);
    note(volume_brick_at(collision.point, volume_brick_size(scene, collision.point)), 1, 1,
         collision.distance, collision.lanes & ~collision.dense);
  }
  Mask mask = hit.found();
  if (none(mask)) return;
  ShadingPoint at;
  mask = meet_scatterer(tracer, paths, hit, at);

  const Surface& surface = at.surface;
  const Float size = power_of_two_below(most_brick_size(scene, surface.point));
  const auto note_side = [&](const Vec& normal, Mask also) {
    at.keep_photon_readers(scene, no_lanes());
    note(surface_brick_at(surface.point, normal, size), largest(path.weight),
         select(at.glossy() | also, 1, largest(at.albedo())), hit.distance, at.lit() | also);
  };
  at.open_back(mask, no_lanes());
  note_side(-surface.normal, no_lanes());
  at.open_front(mask, no_lanes());
  note_side(surface.normal, has_flag(scene.materials, surface.material, dense_medium, mask));
  Branching<Walk::survey>::run(tracer, path, hit, at, 0, mask);
}

}  // namespace raytrace::RAYTRACE_ISA
