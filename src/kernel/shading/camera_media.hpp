// The glass that the camera's rays start in.
#pragma once

#include "path.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The camera is in the solids that a ray from it leaves without having entered them. Planes are left
/// out, since a ray need never leave theirs.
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
    const auto [surface, material] = encounter(scene, ray, hit, 0, lane);
    const Mask solid = lane & material.is_glass() & ~surface.pane & ~hit.is(plane_kind);
    const Mask leaving = solid & ~surface.entering;
    around.enter(surface.object, leaving & ~entered.leave(surface.object, leaving));
    entered.enter(surface.object, solid & surface.entering);
    ray.origin = surface.behind();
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
  // An orthographic view may lie across a waterline, so each ray is asked.
  const Shapes<PlaneRow>& planes = scene.geometry.planes;
  for (int row = 0; row < planes.rows.size; ++row) {
    const auto look = one_row(planes.looks, row);
    if (first(one_row(materials.bases, first(look.material)).transparent) == 0) continue;
    media.enter(look.object, active & (height_above(one_row(planes.rows, row), path.ray.origin) < 0));
  }
  // Rays that start ahead of the eye have come this far through the medium.
  if (materials.absorptions.size > 0)
    path.weight = unabsorbed(materials, media, scene.camera.start_depth, active);
}

}  // namespace raytrace::RAYTRACE_ISA
