#pragma once

#include "kernel/core/shape.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Which side of each edge the ray passes, which is also the weight of the opposite corner, not yet
/// normalised. Two triangles get exactly opposite numbers for the edge they share, so no ray slips between.
RAYTRACE_INLINE Vec edge_sides(const CornerRow<Float>& triangle, const Ray& ray) {
  const Vec a = triangle.a - ray.origin;
  const Vec b = triangle.b - ray.origin;
  const Vec c = triangle.c - ray.origin;
  const auto side = [&](const Vec& from, const Vec& to) {
    return dot(cross(to - from, to + from), ray.direction);
  };
  return {side(b, c), side(c, a), side(a, b)};
}

RAYTRACE_INLINE Mask passes_within(const CornerRow<Float>& triangle, const Ray& ray) {
  const Vec sides = edge_sides(triangle, ray);
  return (smallest(sides) >= 0) | (largest(sides) <= 0);
}

RAYTRACE_INLINE Float height_above(const TriangleRow<Float>& triangle, const Vec& point) {
  return dot(triangle.normal, point) + triangle.offset;
}

/// Most triangles near a shadow ray belong to the surface that it leaves, and lie behind it.
RAYTRACE_INLINE Mask may_hit(const TriangleRow<Float>& triangle, const Ray& ray, Find find) {
  if (find == Find::nearest) return all_lanes();
  return (bits_as_int(height_above(triangle, ray.origin)) ^
          bits_as_int(dot(triangle.normal, ray.direction))) < 0;
}

RAYTRACE_INLINE Mask may_hit(const TriangleRow<Float>& triangle, const Beam& beam, Float limit) {
  const auto& [a, b, c] = triangle.corners;
  return may_hit_box(min(min(a, b), c), max(max(a, b), c), beam, limit);
}

RAYTRACE_INLINE Float distance(const TriangleRow<Float>& triangle, const Ray& ray) {
  const Float along = -height_above(triangle, ray.origin) / dot(triangle.normal, ray.direction);
  return select(passes_within(triangle.corners, ray) & (along > 0), along, infinity);
}

RAYTRACE_INLINE Contact contact(const TriangleRow<Float>& triangle, const Ray& ray, Float distance) {
  const Vec rough = ray.at(distance);
  return {neg_mul_add(triangle.normal, height_above(triangle, rough), rough), triangle.normal,
          flat_margin(triangle.normal, triangle.offset, rough, distance)};
}

/// How the three corners' weights change with the point.
RAYTRACE_INLINE Basis weight_gradients(const CornerRow<Float>& triangle) {
  const auto& [a, b, c] = triangle;
  const Vec area = cross(b - a, c - a);
  const Float inverse = 1 / max(length(area), tiny);
  const Vec across = area * inverse * inverse;
  return {cross(across, c - b), cross(across, a - c), cross(across, b - a)};
}

RAYTRACE_INLINE Vec corner_weights(const CornerRow<Float>& triangle, const Vec& point) {
  const Vec weights = weight_gradients(triangle).project(point - triangle.a);
  return {1 - weights.y - weights.z, weights.y, weights.z};
}

RAYTRACE_INLINE Vec blend(const CornerRow<Float>& corners, const Vec& weights) {
  return Basis{corners.a, corners.b, corners.c}.combine(weights);
}

/// Shadow rays that start on the curved surface that the normals suggest do not draw the facets along the
/// edge of the light (Hanika, Ray Tracing Gems II, chapter 4). The contact's normal faces the ray.
RAYTRACE_INLINE Smoothing smoothing_of(const ShapeAt<TriangleRow>& shape, const Contact& contact) {
  const CornerRow<Float> corners = shape.get().corners;
  const CornerRow<Float> normals = shape.get(&Extras<TriangleRow>::normals);
  const Vec weights = corner_weights(corners, contact.point);
  const Vec blended = blend(normals, weights);
  const Float side = copy_sign(1, dot(blended, contact.normal));
  const auto up_to = [&](const Vec& corner, const Vec& normal) {
    return normal * (side * max(dot(corner - contact.point, normal) * side, 0));
  };
  return {blended * side,
          blend({up_to(corners.a, normals.a), up_to(corners.b, normals.b), up_to(corners.c, normals.c)},
                weights)};
}

RAYTRACE_INLINE Uv uv_of(const ShapeAt<TriangleRow>& shape, const Contact& contact) {
  const CornerRow<Float> corners = shape.get().corners;
  const CornerUvRow<Float> uvs = shape.get(&Extras<TriangleRow>::uvs);
  const Vec weights = corner_weights(corners, contact.point);
  const Basis gradients = weight_gradients(corners);
  return {dot(uvs.u, weights),
          dot(uvs.v, weights),
          gradients.combine(uvs.u),
          gradients.combine(uvs.v),
          cells_across,
          cells_across,
          blend(shape.get(&Extras<TriangleRow>::places), weights)};
}

RAYTRACE_INLINE Paint paint_of(const ShapeAt<TriangleRow>& shape, const Vec& point) {
  const Extras<TriangleRow>& extras = shape.shapes.extras;
  const Vec weights = corner_weights(shape.get().corners, point);
  Paint paint;
  if (extras.colors.size > 0) {
    const auto [a, b, c, alphas] = shape.get(&Extras<TriangleRow>::colors);
    paint.color = max(blend({unpacked_color(a), unpacked_color(b), unpacked_color(c)}, weights), grey(0));
    paint.alpha = dot(unpacked_color(alphas), weights);
  }
  if (extras.second_uvs.size > 0) {
    const CornerUvRow<Float> uvs = shape.get(&Extras<TriangleRow>::second_uvs);
    paint.second_u = dot(uvs.u, weights);
    paint.second_v = dot(uvs.v, weights);
  }
  return paint;
}

}  // namespace raytrace::RAYTRACE_ISA
