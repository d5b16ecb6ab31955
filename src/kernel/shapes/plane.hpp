// Planes, and the giant spheres that stand in for them.
#pragma once

#include "kernel/core/shape.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Near the surface, the signed distance from it; negative inside.
RAYTRACE_INLINE Float height_above(const PlaneRow<Float>& plane, const Vec& point) {
  return dot(mul_add(point, plane.curvature, plane.normal), point) + plane.offset;
}

RAYTRACE_INLINE Vec normal_at(const PlaneRow<Float>& plane, const Vec& point) {
  return mul_add(point, 2 * plane.curvature, plane.normal);
}

/// All lanes hold the same plane.
RAYTRACE_INLINE Float distance(const PlaneRow<Float>& plane, const Ray& ray) {
  const auto ahead = [](Float t) { return select(t > 0, t, infinity); };
  if (first(plane.curvature) == 0) {
    return ahead(-(dot(plane.normal, ray.origin) + plane.offset) / dot(plane.normal, ray.direction));
  }
  const Float height = height_above(plane, ray.origin);
  const Float slope = dot(normal_at(plane, ray.origin), ray.direction);
  const Float root = sqrt(mul_sub(slope, slope, 4 * plane.curvature * height));  // NaN if missed
  const Float q = -0.5F * (slope + copy_sign(root, slope));
  return min(ahead(height / q), ahead(q / plane.curvature));
}

RAYTRACE_INLINE Contact contact(const PlaneRow<Float>& plane, const Ray& ray, Float distance) {
  const Vec rough = ray.at(distance);
  const Vec normal = normal_at(plane, rough);
  const Vec slope = mul_add(abs(rough), plane.curvature, abs(plane.normal));
  return {neg_mul_add(normal, height_above(plane, rough), rough), normal,
          flat_margin(slope, plane.offset, rough, distance)};
}

RAYTRACE_INLINE Uv uv_of(const ShapeAt<PlaneRow>& shape, const Contact& contact) {
  const PlaneUvRow<Float> map = shape.get(&Extras<PlaneRow>::uvs);
  const Float u = dot(map.du, contact.point) + map.u;
  const Float v = dot(map.dv, contact.point) + map.v;
  const Uv flat{u, v, map.du, map.dv, 1, 1, Vec{u, 0, v} * map.step};
  const Mask globes = shape.lanes & equal(largest(abs(map.du)), 0);
  return any(globes) ? select(globes, globe_uv(contact.normal, 0.5F / shape.get().curvature), flat) : flat;
}

}  // namespace raytrace::RAYTRACE_ISA
