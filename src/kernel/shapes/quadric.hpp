// Disks, cylinders, cones and stretched spheres: one solid of revolution with two caps.
#pragma once

#include "sphere.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_INLINE Float radius_squared(const QuadricRow<Float>& quadric, Float z) {
  return mul_add(mul_add(quadric.c, z, quadric.b), z, quadric.a);
}

RAYTRACE_INLINE Basis axes_of(const QuadricRow<Float>& quadric) { return {quadric.x, quadric.y, quadric.z}; }

RAYTRACE_INLINE Mask may_hit(const QuadricRow<Float>& quadric, const Ray& ray, Find /*find*/) {
  return approach(quadric.bound.center, ray).gap_squared < square(quadric.bound.radius);
}

RAYTRACE_INLINE Mask may_hit(const QuadricRow<Float>& quadric, const Beam& beam, Float limit) {
  return may_hit(quadric.bound, beam, limit);
}

RAYTRACE_INLINE Float distance(const QuadricRow<Float>& quadric, const Ray& ray) {
  const Basis axes = axes_of(quadric);
  const Vec d = axes.project(ray.direction);
  const Vec projected = axes.project(ray.origin);
  const Vec start = projected + quadric.offset;
  // Solving from the point nearest the shape keeps the equation's terms small.
  const Float skipped = -dot(start, d) / dot(d, d);
  const Vec o = mul_add(d, skipped, start);

  Float nearest = infinity;
  const auto consider = [&](Mask valid, Float t) {
    nearest = select(valid & (t > 0) & (t < nearest), t, nearest);
  };

  const Float a = d.x * d.x + d.y * d.y - quadric.c * d.z * d.z;
  const Float half_b = o.x * d.x + o.y * d.y - mul_add(quadric.c, o.z, 0.5F * quadric.b) * d.z;
  const Float c = o.x * o.x + o.y * o.y - radius_squared(quadric, o.z);
  const Float q = -(half_b + copy_sign(sqrt(half_b * half_b - a * c), half_b));  // NaN if missed
  const auto side = [&](Float t) {
    constexpr float overlap = 1e-6F;  // with the caps, so that the rim has no crack
    const Float z = mul_add(d.z, t, o.z);
    consider((z > -overlap) & (z < quadric.height + overlap), t + skipped);
  };
  side(q / a);
  side(c / q);

  const Float climb = 1 / d.z;
  const auto cap = [&](Float z, Float offset) {
    const Vec point = mul_add(d, (z - o.z) * climb, o);
    consider(point.x * point.x + point.y * point.y < radius_squared(quadric, z),
             -(projected.z + offset) * climb);
  };
  cap(0, quadric.offset.z);
  cap(quadric.height, quadric.top_offset);
  return nearest;
}

RAYTRACE_INLINE Contact contact(const QuadricRow<Float>& quadric, const Ray& ray, Float distance) {
  const Basis axes = axes_of(quadric);
  const Vec rough = ray.at(distance);
  const Vec p = axes.project(rough) + quadric.offset;

  const Vec gradient = axes.combine({p.x, p.y, -mul_add(quadric.c, p.z, 0.5F * quadric.b)});
  const Float steepness = max(length(gradient), tiny);
  const Float off_side = 0.5F * (p.x * p.x + p.y * p.y - radius_squared(quadric, p.z)) / steepness;

  const Mask upper = p.z > 0.5F;
  const Float cap_z = keep(upper, Float(1));
  const Float per_z = select(upper, Float(1), Float(-1)) / length(axes.z);
  const Float cap_offset = select(upper, quadric.top_offset, quadric.offset.z);
  const Float off_cap = (dot(axes.z, rough) + cap_offset) * per_z;

  const Mask is_disk = equal(quadric.height, 0);
  const Mask on_cap = is_disk | ((radius_squared(quadric, cap_z) > 0) & (abs(off_cap) < abs(off_side)));
  const Vec normal = select(on_cap, axes.z * per_z, gradient / steepness);
  const Float reach = largest(abs(quadric.bound.center)) + 2 * quadric.bound.radius;
  return {neg_mul_add(normal, select(on_cap, off_cap, off_side), rough), normal,
          select(on_cap, flat_margin(normal, cap_offset * per_z, rough, distance), reach * surface_margin)};
}

RAYTRACE_INLINE Uv uv_of(const ShapeAt<QuadricRow>& shape, const Contact& contact) {
  const QuadricRow<Float> quadric = shape.get();
  const Basis axes = axes_of(quadric);
  const Vec p = axes.project(contact.point) + quadric.offset;
  const Vec place = {p.x / length(axes.x), (p.z - 0.5F * quadric.height) / length(axes.z),
                     -p.y / length(axes.y)};

  // A ball is mapped by latitude, a side by height, and a cap from above.
  const Uv globe = globe_uv(normalize({p.x, 2 * p.z - 1, -p.y}), 1);
  const Mask is_ball = equal(quadric.a, 0);
  const Mask on_cap = ~is_ball & (abs(dot(contact.normal, normalize(axes.z))) > 0.99999F);
  const Vec around = Vec{-p.y, p.x, 0} / max(2 * pi * (p.x * p.x + p.y * p.y), 1e-12F);
  const Vec up = select(is_ball, Vec{globe.dv.x, -globe.dv.z, 2 * globe.dv.y}, Vec{0, 0, 1});
  return {select(on_cap, mul_add(p.x, 0.5F, 0.5F), globe.u),
          select(on_cap, mul_add(p.y, 0.5F, 0.5F), select(is_ball, globe.v, p.z)),
          axes.combine(select(on_cap, Vec{0.5F, 0, 0}, around)),
          axes.combine(select(on_cap, Vec{0, 0.5F, 0}, up)),
          select(on_cap, cells_across, globe.cells_u),
          cells_across,
          place};
}

}  // namespace raytrace::RAYTRACE_ISA
