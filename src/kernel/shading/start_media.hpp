// The glass that paths and photons start in.
#pragma once

#include "path.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A point is in the solids that a ray from it leaves without having entered them.
RAYTRACE_OUTLINE Media media_around(const SceneData& scene, const Vec& point, Mask going) {
  const Geometry& geometry = scene.geometry;
  Media around;
  Media entered;
  // Behind the camera is usually empty, and an odd slant avoids edges.
  Ray ray{point, normalize(Vec{0.137F, 0.419F, 0.071F} - splat(scene.camera.forward))};
  for (int crossed = 0; crossed < max_crossings; ++crossed) {
    const Hit hit = hit_of(geometry, ray, endless, going);
    going &= hit.found();
    if (none(going)) break;
    const Contact touch = ask_model<FaceQuery>(geometry, geometry.world, ray, hit, going).contact;
    const Vec normal = touch.normal * copy_sign(1, -dot(touch.normal, ray.direction));
    const Float reach = coincidence_reach(touch);
    const Layers here = layers_at(scene, touch.point, normal, reach, 0, going);
    for (int slot = 0; slot < here.entered.used; ++slot) entered.enter(here.entered[slot], going);
    for (int slot = 0; slot < here.left.used; ++slot) {
      const Mask inside = going & ~entered.leave(here.left[slot], going) & (here.left[slot] > 0);
      if (none(inside)) continue;
      // One that a ray may pass by is there only for those that have entered it.
      around.enter(
          here.left[slot],
          inside & ~has_flag(scene.materials, fetch(scene.materials.of_object, here.left[slot], inside).value,
                             cut_out, inside));
    }
    ray.origin = neg_mul_add(normal, reach, touch.point);
  }
  return around;
}

RAYTRACE_OUTLINE void find_media(const SceneData& scene, List<Vec3<float>> points, std::int32_t* media) {
  for (int done = 0; done < points.size; done += lane_count) {
    const Mask lanes = lane_index() < points.size - done;
    const Int at = keep(lanes, lane_index() + done) * 3;
    const Vec point{gather(&points.items->x, at), gather(&points.items->y, at), gather(&points.items->z, at)};
    const Media around = media_around(scene, point, scene.materials.iors.size > 0 ? lanes : no_lanes());
    for_each_bit(bits(lanes), [&](int lane) {
      for (int slot = 0; slot < max_media; ++slot)
        media[(done + lane) * max_media + slot] = first(permute(around[slot], lane));
    });
  }
}

/// `listed(slot)` is what `find_media` found. Each ray is asked about planes: a ray need never leave their
/// solids, and an orthographic view may lie across a waterline.
template <class Listed>
RAYTRACE_INLINE void start_in_media(const SceneData& scene, const Vec& origin, Listed listed, Media& media,
                                    Mask active) {
  const Materials& materials = scene.materials;
  media.used = 0;
  if (materials.iors.size == 0) return;
  for (; media.used < max_media; ++media.used) {
    media.solids[media.used] = keep(active, listed(media.used));
    if (none(media.solids[media.used] > 0)) break;
  }
  const Shapes<PlaneRow>& planes = scene.geometry.world.shapes;
  for (int row = 0; row < planes.rows.size; ++row) {
    const auto look = one_row(planes.looks, row);
    if (first(one_row(materials.bases, first(look.material)).transparent) == 0) continue;
    media.leave(look.object, active);
    media.enter(look.object, active & (height_above(one_row(planes.rows, row), origin) < 0));
  }
}

}  // namespace raytrace::RAYTRACE_ISA
