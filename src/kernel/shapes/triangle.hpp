#pragma once

#include "ray.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_INLINE Vec area_vector(const TriangleRow<Float>& triangle) {
  return cross(triangle.b - triangle.a, triangle.c - triangle.a);
}

/// Which side of each edge the ray passes, which is also the weight of the opposite corner, not yet
/// normalised. Two triangles get exactly opposite numbers for the edge they share, so no ray slips between.
RAYTRACE_INLINE Vec edge_sides(const TriangleRow<Float>& triangle, const Ray& ray) {
  const Vec a = triangle.a - ray.origin;
  const Vec b = triangle.b - ray.origin;
  const Vec c = triangle.c - ray.origin;
  const auto side = [&](const Vec& from, const Vec& to) {
    return dot(cross(to - from, to + from), ray.direction);
  };
  return {side(b, c), side(c, a), side(a, b)};
}

RAYTRACE_INLINE Mask passes_within(const TriangleRow<Float>& triangle, const Ray& ray) {
  const Vec sides = edge_sides(triangle, ray);
  return (smallest(sides) >= 0) | (largest(sides) <= 0);
}

/// Most triangles near a shadow ray belong to the surface that it leaves, and lie behind it.
template <Find find>
RAYTRACE_INLINE Mask may_hit(const TriangleRow<Float>& triangle, const Ray& ray) {
  if (find == Find::nearest) return all_lanes();
  const Vec normal = area_vector(triangle);
  return (bits_as_int(dot(normal, triangle.a - ray.origin)) ^ bits_as_int(dot(normal, ray.direction))) > -1;
}

RAYTRACE_INLINE Mask may_hit(const TriangleRow<Float>& triangle, const Beam& beam, Float limit) {
  const auto& [a, b, c] = triangle;
  return may_hit_box(min(min(a, b), c), max(max(a, b), c), beam, limit);
}

RAYTRACE_INLINE Float distance(const TriangleRow<Float>& triangle, const Ray& ray) {
  const Vec normal = area_vector(triangle);
  const Float along = dot(normal, triangle.a - ray.origin) / dot(normal, ray.direction);
  return select(passes_within(triangle, ray) & (along > 0), along, infinity);
}

RAYTRACE_INLINE Contact contact(const TriangleRow<Float>& triangle, const Ray& ray, Float distance) {
  const Vec area = area_vector(triangle);
  const Vec normal = normalize(area / max(largest(abs(area)), tiny));  // its square may be out of range
  const Vec rough = ray.at(distance);
  const Vec size = max(max(abs(triangle.a), abs(triangle.b)), abs(triangle.c));
  const Float reach = mul_add(largest(abs(rough)), 1e-5F, dot(abs(normal), size));
  return {mul_add(normal, dot(normal, triangle.a - rough), rough), normal, reach * surface_margin};
}

/// How the three corners' weights change with the point.
RAYTRACE_INLINE Basis weight_gradients(const TriangleRow<Float>& triangle) {
  const Vec area = area_vector(triangle);
  const Float inverse = 1 / max(length(area), tiny);
  const Vec across = area * inverse * inverse;
  const auto& [a, b, c] = triangle;
  return {cross(across, c - b), cross(across, a - c), cross(across, b - a)};
}

RAYTRACE_INLINE Vec corner_weights(const TriangleRow<Float>& triangle, const Vec& point) {
  const Vec weights = weight_gradients(triangle).project(point - triangle.a);
  return {1 - weights.y - weights.z, weights.y, weights.z};
}

RAYTRACE_INLINE Vec blend(const TriangleRow<Float>& corners, const Vec& weights) {
  return Basis{corners.a, corners.b, corners.c}.combine(weights);
}

/// From a point of a flat triangle up to the curved surface that its normals suggest. Shadow rays that start
/// there do not draw the facets along the edge of the light (Hanika, Ray Tracing Gems II, chapter 4).
RAYTRACE_INLINE Vec bulge(const TriangleRow<Float>& triangle, const TriangleRow<Float>& normals,
                          const Vec& point, const Vec& weights) {
  const auto up_to = [&](const Vec& corner, const Vec& normal) {
    return normal * max(dot(corner - point, normal), 0);
  };
  return blend({up_to(triangle.a, normals.a), up_to(triangle.b, normals.b), up_to(triangle.c, normals.c)},
               weights);
}

RAYTRACE_INLINE Chart chart(const TriangleRow<Float>& triangle, const CornerUvRow<Float>& uvs,
                            const TriangleRow<Float>& places, const Contact& contact) {
  const Vec weights = corner_weights(triangle, contact.point);
  const Basis gradients = weight_gradients(triangle);
  return {dot(uvs.u, weights), dot(uvs.v, weights), gradients.combine(uvs.u), gradients.combine(uvs.v),
          cells_across,        cells_across,        blend(places, weights)};
}

}  // namespace raytrace::RAYTRACE_ISA
