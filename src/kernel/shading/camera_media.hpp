// The glass that the camera's rays start in.
#pragma once

#include "path.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The camera is in the solids that a ray from it leaves without having entered them.
RAYTRACE_OUTLINE void find_camera_media(SceneData& scene) {
  if (scene.materials.iors.size == 0) return;
  const Geometry& geometry = scene.geometry;
  const Mask lane = first_lanes(1);
  Media around;
  Media entered;
  // Backward is usually empty, and an odd slant avoids edges.
  Ray ray{grey(0), normalize(Vec{0.137F, 0.419F, 0.071F} - splat(scene.camera.forward))};
  for (int crossed = 0; crossed < max_crossings; ++crossed) {
    const Hit hit = hit_of(geometry, ray, endless, lane);
    if (none(hit.found())) break;
    const Contact touch = ask<FaceQuery>(geometry, ray, hit, lane).contact;
    const Vec normal = touch.normal * copy_sign(1, -dot(touch.normal, ray.direction));
    const Float reach = coincidence_reach(touch);
    const Layers here = layers_at(scene, touch.point, normal, reach, 0, lane);
    for (int slot = 0; slot < here.entered.used; ++slot) entered.enter(here.entered[slot], lane);
    for (int slot = 0; slot < here.left.used; ++slot)
      around.enter(here.left[slot], lane & ~entered.leave(here.left[slot], lane));
    ray.origin = neg_mul_add(normal, reach, touch.point);
  }
  for (int slot = 0; slot < max_media; ++slot) scene.camera.media[slot] = first(around[slot]);
}

RAYTRACE_INLINE void start_in_media(const SceneData& scene, Path& path, Media& media, Mask active) {
  const Materials& materials = scene.materials;
  media.used = 0;
  if (materials.iors.size == 0) return;
  for (; media.used < max_media && scene.camera.media[media.used] != 0; ++media.used) {
    media.solids[media.used] = scene.camera.media[media.used];
  }
  // A ray need never leave a plane's solid, and an orthographic view may lie across a waterline.
  const Shapes<PlaneRow>& planes = scene.geometry.world.shapes;
  for (int row = 0; row < planes.rows.size; ++row) {
    const auto look = one_row(planes.looks, row);
    if (first(one_row(materials.bases, first(look.material)).transparent) == 0) continue;
    media.leave(look.object, active);
    media.enter(look.object, active & (height_above(one_row(planes.rows, row), path.ray.origin) < 0));
  }
  // Rays that start ahead of the eye have come this far through the medium.
  if (materials.absorptions.size > 0)
    path.weight = unabsorbed(materials, media, scene.camera.start_depth, active);
}

}  // namespace raytrace::RAYTRACE_ISA
