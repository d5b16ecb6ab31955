#pragma once

#include "raytrace/kernel/shading/path.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The paths of consecutive slots, where each pixel from `pixels` on has `batch.samples` slots in a row.
/// A packet thus covers as few pixels as it can.
RAYTRACE_INLINE Path camera_path(const CameraData& camera, const Batch& batch, const std::int32_t* pixels,
                                 int first_slot) {
  const Int slot = lane_index() + first_slot;
  const Int pixel = to_int((to_float(slot) + 0.5F) * (1 / static_cast<float>(batch.samples)));
  const int first_pixel = first(pixel);
  const Int place = permute(load(pixels + first_pixel), pixel - first_pixel);
  const Sampler sampler{hash(place ^ hash(Int(batch.seed) + 0x51ED270B)),
                        slot - pixel * batch.samples + batch.first_sample};

  const Point2 inside = batch.centered ? Point2{0.5F, 0.5F} : sampler.in_pixel();
  const Float x = to_float(place & 0xFFFF) - camera.half_width + inside.x;
  const Float y = to_float(place >> 16) - camera.half_height + inside.y;
  Vec start = mul_add(splat(camera.start_x), x, splat(camera.start_y) * y);
  Vec heading =
      mul_add(splat(camera.heading_x), x, mul_add(splat(camera.heading_y), y, splat(camera.forward)));
  if (camera.has_lens && !batch.centered) {
    const Point2 on_lens = in_disk(sampler.pair(Purpose::lens, 0));
    const Vec offset = mul_add(splat(camera.lens_x), on_lens.x, splat(camera.lens_y) * on_lens.y);
    start = mul_add(offset, 1 - camera.start_depth / camera.focus, start);
    heading = neg_mul_add(offset, 1 / camera.focus, heading);
  }
  return {{start, normalize(heading)}, grey(1), certain, 0, sampler, {0}, slot};
}

RAYTRACE_INLINE void camera_media(const CameraData& camera, Media& media) {
  for (media.used = 0; media.used < max_media && camera.media[media.used] != 0; ++media.used) {
    media.solids[media.used] = camera.media[media.used];
  }
}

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
    const Hit hit = nearest_hit(geometry, ray, endless, lane);
    if (none(hit.found())) break;
    const auto [surface, material] = encounter(scene, ray, hit, 0, lane);
    const Mask solid = lane & material.is_glass() & ~surface.pane & ~hit.is(plane_kind);
    const Mask leaving = solid & ~surface.entering;
    around.enter(surface.object, leaving & ~entered.leave(surface.object, leaving));
    entered.enter(surface.object, solid & surface.entering);
    ray.origin = surface.behind();
  }
  // A ray need never leave a plane's solid.
  for (int row = 0; row < geometry.planes.rows.size; ++row) {
    const auto look = one_row(geometry.planes.looks, row);
    const Mask glass = one_row(scene.materials.bases, first(look.material)).transparent > 0;
    around.enter(look.object, lane & glass & (one_row(geometry.planes.rows, row).offset < 0));
  }
  for (int slot = 0; slot < max_media; ++slot) scene.camera.media[slot] = first(around[slot]);
}

}  // namespace raytrace::RAYTRACE_ISA
