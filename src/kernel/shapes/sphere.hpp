#pragma once

#include "kernel/core/shape.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Where a ray's line comes closest to a point.
struct Approach {
  Float along;
  Float gap_squared;
};

/// Measuring the gap itself stays precise for a small, far sphere (Ray Tracing Gems, chapter 7).
RAYTRACE_INLINE Approach approach(const Vec& point, const Ray& ray) {
  const Vec offset = point - ray.origin;
  const Float along = dot(offset, ray.direction);
  const Vec gap = neg_mul_add(ray.direction, along, offset);
  return {along, dot(gap, gap)};
}

/// A test would save less than its mispredicted branches cost.
RAYTRACE_INLINE Mask may_hit(const SphereRow<Float>& /*sphere*/, const Ray& /*ray*/, Find /*find*/) {
  return all_lanes();
}

RAYTRACE_INLINE Mask may_hit(const SphereRow<Float>& sphere, const Beam& beam, Float limit) {
  const Approach closest = approach(sphere.center, beam.axis);
  const Float reach = mul_add(beam.spread, closest.along, sphere.radius + beam.width) * beam.widening;
  return (closest.gap_squared <= square(reach)) & (closest.along > -reach) & (closest.along - reach < limit);
}

RAYTRACE_INLINE Float distance(const SphereRow<Float>& sphere, const Ray& ray) {
  const Approach closest = approach(sphere.center, ray);
  const Float half_chord = sqrt(mul_sub(sphere.radius, sphere.radius, closest.gap_squared));  // NaN if missed
  const Float enter = closest.along - half_chord;
  const Float leave = closest.along + half_chord;
  return select(leave > 0, select(enter > 0, enter, leave), infinity);
}

RAYTRACE_INLINE Contact contact(const SphereRow<Float>& sphere, const Ray& ray, Float distance) {
  const Vec normal = normalize(mul_add(ray.direction, distance, ray.origin - sphere.center));
  return {mul_add(normal, sphere.radius, sphere.center), normal,
          (largest(abs(sphere.center)) + sphere.radius) * surface_margin, sphere.radius};
}

RAYTRACE_INLINE Uv uv_of(const ShapeAt<SphereRow>& /*shape*/, const Contact& contact) {
  return globe_uv(contact.normal, contact.radius);
}

}  // namespace raytrace::RAYTRACE_ISA
