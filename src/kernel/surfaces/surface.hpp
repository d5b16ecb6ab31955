// The surface that a ray meets, whatever the kind of shape.
#pragma once

#include "coincidence.hpp"

namespace raytrace::RAYTRACE_ISA {

struct Surface {
  Vec point;
  Vec normal;   ///< of the geometry, on the ray's side
  Vec shading;  ///< the normal that light sees, on the ray's side
  Vec bulge;    ///< from `point` to where rays that gather light start
  Float margin;
  Float radius;  ///< of a sphere; zero for any other shape
  Int material;
  Int object;
  Mask entering;  ///< the ray came from outside the solid
  Mask pane;      ///< the shape is flat
  Mask layered;   ///< other faces coincide with it
  Mask covers;    ///< a ray that passes through has yet to meet some of those
  Mask backed;    ///< and one of them sends light back through it

  RAYTRACE_INLINE Vec in_front() const { return mul_add(normal, margin, point); }
  RAYTRACE_INLINE Vec behind() const { return neg_mul_add(normal, margin, point); }
  /// Where a ray that passes through glass goes on from.
  RAYTRACE_INLINE Vec beyond() const { return mul_add(normal, select(covers, margin, -margin), point); }
};

RAYTRACE_INLINE Surface surface_of(const Geometry& geometry, const Face& face, const Vec& direction) {
  const auto& [touch, smoothing, look] = face;
  const Mask facing = dot(touch.normal, direction) < 0;
  const Mask inverted = has_bits(look.object, inverted_flag);
  const Vec normal = select(facing, touch.normal, -touch.normal);
  Surface surface{.point = touch.point,
                  .normal = normal,
                  .shading = normal,
                  .bulge = grey(0),
                  .margin = touch.margin,
                  .radius = touch.radius,
                  .material = look.material,
                  .object = look.object & object_mask,
                  .entering = (facing & ~inverted) | (inverted & ~facing),
                  .pane = has_bits(look.object, pane_flag),
                  .layered = no_lanes(),
                  .covers = no_lanes(),
                  .backed = no_lanes()};
  if (geometry.has_smooth_shapes) {
    const Mask smooth = dot(smoothing.normal, normal) > 1e-3F;
    surface.shading = select(smooth, normalize(smoothing.normal), normal);
    surface.bulge = keep(smooth & (dot(smoothing.bulge, normal) > 0), smoothing.bulge);
  }
  return surface;
}

/// Changes the `layered` lanes' hits to the faces that show there.
RAYTRACE_OUTLINE Surface top_surface(const SceneData& scene, const Ray& ray, Hit& hit, Int layers_passed,
                                     Mask mask, const Vec& point, const Vec& normal, Float reach,
                                     Mask layered) {
  const Layers layers = layers_at(scene, point, normal, reach, layers_passed, layered);
  layered &= layers.shape > -1;
  hit = select(layered, {hit.distance, hit.runner_up, layers.shape, layers.copy}, hit);
  const Face face = ask_model<FaceQuery>(scene.geometry, scene.geometry.world, ray, hit, mask);
  Surface surface = surface_of(scene.geometry, face, ray.direction);
  // Rays leave from clear of all the layers.
  surface.margin = select(layered, max(surface.margin, reach), surface.margin);
  surface.layered = layered;
  surface.covers = layered & layers.covers;
  surface.backed = surface.covers & layers.reflects;
  return surface;
}

/// `layers_passed` counts the faces in this place that the ray has already come through.
RAYTRACE_INLINE Surface surface_at(const SceneData& scene, const Ray& ray, Hit& hit, Int layers_passed,
                                   Mask mask) {
  const Face face = ask<FaceQuery>(scene.geometry, ray, hit, mask);
  const Float cosine = dot(face.contact.normal, ray.direction);
  const Float reach = coincidence_reach(face.contact);
  const Mask layered = mask & (((hit.runner_up - hit.distance) * abs(cosine) < reach) | (layers_passed > 0));
  if (none(layered)) return surface_of(scene.geometry, face, ray.direction);
  // Copies, so that the common case's values need never leave the registers.
  const Vec point = face.contact.point;
  return top_surface(scene, ray, hit, layers_passed, mask, point, face.contact.normal * copy_sign(1, -cosine),
                     reach, layered);
}

/// Of a ray that goes on through the surface.
RAYTRACE_INLINE Int layers_after(const Surface& surface, Int layers_passed) {
  return keep(surface.covers, min(layers_passed + 1, max_layers));
}

}  // namespace raytrace::RAYTRACE_ISA
