// Planes, and the giant spheres that stand in for them.
#pragma once

#include "ray.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A plane counts as this much further than it is, so that a rug or a lamp laid right on it shows.
constexpr float plane_handicap = 1 + 2 * surface_margin;

/// Near the surface, the signed distance from it; negative inside.
RAYTRACE_INLINE Float height_above(const PlaneRow<Float>& plane, const Vec& point) {
  return dot(mul_add(point, plane.curvature, plane.normal), point) + plane.offset;
}

RAYTRACE_INLINE Vec normal_at(const PlaneRow<Float>& plane, const Vec& point) {
  return mul_add(point, 2 * plane.curvature, plane.normal);
}

/// All lanes hold the same plane.
RAYTRACE_INLINE Float distance(const PlaneRow<Float>& plane, const Ray& ray) {
  const auto ahead = [](Float t) { return select(t > 0, t * plane_handicap, infinity); };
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
  const Vec rough = ray.at(distance * (1 / plane_handicap));
  const Vec normal = normal_at(plane, rough);
  // Only coordinates along the normal cause error, so a level floor stays precise to the horizon.
  const Vec size = abs(rough);
  const Float reach = dot(mul_add(size, plane.curvature, abs(plane.normal)), size) + abs(plane.offset);
  const Float margin = mul_add(distance, 1e-5F, reach) * surface_margin;
  return {neg_mul_add(normal, height_above(plane, rough), rough), normal, margin};
}

RAYTRACE_INLINE Chart chart(const PlaneChartRow<Float>& plane, const Contact& contact) {
  const Float u = dot(plane.du, contact.point) + plane.u;
  const Float v = dot(plane.dv, contact.point) + plane.v;
  return {u, v, plane.du, plane.dv, 1, 1, {u, 0, v}};
}

}  // namespace raytrace::RAYTRACE_ISA
