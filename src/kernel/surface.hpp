// From a hit to the surface there, whatever the kind of shape.
#pragma once

#include "kernel/traversal/intersect.hpp"

namespace raytrace::RAYTRACE_ISA {

struct Surface {
  Vec point;
  Vec normal;   ///< of the geometry, on the ray's side
  Vec shading;  ///< the normal that light sees, on the ray's side
  Vec bulge;    ///< from `point` to where rays that gather light start
  Float margin;
  Mask entering;  ///< the ray came from outside the solid
  Mask pane;      ///< the shape is flat
  Int material;
  Int object;

  RAYTRACE_INLINE Vec in_front() const { return mul_add(normal, margin, point); }
  RAYTRACE_INLINE Vec behind() const { return neg_mul_add(normal, margin, point); }
};

/// Calls `visit(shapes, lanes)` for each kind of shape that the masked lanes hit.
template <class Visit>
RAYTRACE_INLINE void for_each_kind(const Geometry& geometry, const Hit& hit, Mask mask, Visit visit) {
  const auto visit_if_hit = [&](const auto& shapes, ShapeKind kind) {
    const Mask lanes = mask & hit.is(kind);
    if (any(lanes)) visit(shapes, lanes);
  };
  visit_if_hit(geometry.planes, plane_kind);
  visit_if_hit(geometry.spheres, sphere_kind);
  visit_if_hit(geometry.triangles, triangle_kind);
  visit_if_hit(geometry.quadrics, quadric_kind);
}

RAYTRACE_INLINE LookRow<Float> look_of(const Geometry& geometry, const Hit& hit, Mask mask) {
  LookRow<Float> look{0, 0};
  const auto take = [&](const LookRow<Float>& other, Mask lanes) {
    look = {select(lanes, other.material, look.material), select(lanes, other.object, look.object)};
  };
  for_each_kind(geometry, hit, mask,
                [&](const auto& shapes, Mask lanes) { take(fetch(shapes.looks, hit.row(), lanes), lanes); });
  const Mask placed = mask & (hit.instance > -1);
  if (any(placed)) {
    const LookRow<Float> whole = fetch(geometry.instances.looks, hit.instance, placed);
    const Mask restyled = whole.material > -1;
    const Int shifted =
        (look.object + fetch(geometry.object_shifts, hit.instance, placed).value) & (pane_flag - 1);
    take({select(restyled, whole.material, look.material),
          select(restyled, whole.object, shifted) | (look.object & pane_flag)},
         placed);
  }
  return look;
}

/// The contact in the shape's own space, which the ray and the hit's distance are in too.
RAYTRACE_INLINE Contact contact_of(const Geometry& geometry, const Ray& ray, const Hit& hit, Mask mask) {
  Contact all{grey(0), {0, 1, 0}, 0};
  for_each_kind(geometry, hit, mask, [&](const auto& shapes, Mask lanes) {
    const Contact one = contact(fetch(shapes.rows, hit.row(), lanes), ray, hit.distance);
    all = {select(lanes, one.point, all.point), select(lanes, one.normal, all.normal),
           select(lanes, one.margin, all.margin)};
  });
  return all;
}

/// A hit as its instance sees it. Lanes that hit no instance stay as they are.
struct Instanced {
  Mask placed;
  InstanceRow<Float> row;
  Ray ray;
  Hit hit;

  RAYTRACE_INLINE Instanced(const Geometry& geometry, const Ray& world_ray, const Hit& world_hit, Mask lanes)
      : placed(lanes), row(fetch(geometry.instances.rows, world_hit.instance, lanes)), hit(world_hit) {
    const LocalRay local = into(row.frame, world_ray);
    ray = {select(placed, local.ray.origin, world_ray.origin),
           select(placed, local.ray.direction, world_ray.direction)};
    hit.distance = select(placed, hit.distance * local.stretch, hit.distance);
  }

  RAYTRACE_INLINE Vec offset_out(const Vec& a) const {
    return select(placed, Basis{row.x, row.y, row.z}.combine(a), a);
  }
  RAYTRACE_INLINE Vec gradient_out(const Vec& a) const {
    return select(placed, axes_of(row.frame).combine(a), a);
  }
};

/// Gives smooth-shaded triangles their blended normals.
RAYTRACE_OUTLINE void smooth_triangles(const Geometry& geometry, const Hit& hit, Mask lanes,
                                       Surface& surface) {
  const auto triangle = fetch(geometry.triangles.rows, hit.row(), lanes);
  const auto given = fetch(geometry.corner_normals, hit.row(), lanes);
  const Vec weights = corner_weights(triangle, surface.point);
  const Vec blended = blend(given, weights);
  const Float facing = dot(blended, surface.normal);
  const Mask smooth = lanes & (abs(facing) > 1e-3F);
  const Float side = copy_sign(1, facing);
  const Vec lift = bulge(triangle, {given.a * side, given.b * side, given.c * side}, surface.point, weights);
  surface.shading = select(smooth, normalize(blended) * side, surface.shading);
  surface.bulge = keep(smooth & (dot(lift, surface.normal) > 0), lift);
}

RAYTRACE_INLINE Surface surface_in_own_space(const Geometry& geometry, const Ray& ray, const Hit& hit,
                                             Mask mask) {
  const Contact touch = contact_of(geometry, ray, hit, mask);
  const LookRow<Float> look = look_of(geometry, hit, mask);
  const Mask entering = dot(touch.normal, ray.direction) < 0;
  const Vec normal = select(entering, touch.normal, -touch.normal);
  Surface surface{touch.point,
                  normal,
                  normal,
                  grey(0),
                  touch.margin,
                  entering,
                  has_bits(look.object, pane_flag),
                  look.material,
                  look.object & (pane_flag - 1)};
  if (geometry.corner_normals.size > 0) {
    const Mask triangles = mask & hit.is(triangle_kind);
    if (any(triangles)) smooth_triangles(geometry, hit, triangles, surface);
  }
  return surface;
}

RAYTRACE_OUTLINE Surface surface_among_instances(const Geometry& geometry, const Ray& ray, const Hit& hit,
                                                 Mask mask, Mask placed) {
  const Instanced instance(geometry, ray, hit, placed);
  Surface surface = surface_in_own_space(geometry, instance.ray, instance.hit, mask);
  const Vec origin = keep(placed, instance.row.frame.origin);
  const Vec gradient = instance.gradient_out(surface.normal);
  const Float steepness = length(gradient);
  surface.point = origin + instance.offset_out(surface.point);
  surface.normal = gradient / steepness;
  surface.shading = normalize(instance.gradient_out(surface.shading));
  surface.bulge = instance.offset_out(surface.bulge);
  const Float moving_error = largest(abs(origin) + abs(surface.point)) * (surface_margin / 2);
  surface.margin = surface.margin / steepness + keep(placed, moving_error);
  return surface;
}

RAYTRACE_INLINE Surface surface_at(const Geometry& geometry, const Ray& ray, const Hit& hit, Mask mask) {
  const Mask placed = mask & (hit.instance > -1);
  if (any(placed)) return surface_among_instances(geometry, ray, hit, mask, placed);
  return surface_in_own_space(geometry, ray, hit, mask);
}

RAYTRACE_INLINE Chart chart_in_own_space(const Geometry& geometry, const Ray& ray, const Hit& hit,
                                         Mask mask) {
  const Contact touch = contact_of(geometry, ray, hit, mask);
  Chart all{0, 0, grey(0), grey(0), 1, 1, grey(0)};
  const auto take = [&](ShapeKind kind, float unit, auto chart_of) {
    const Mask lanes = mask & hit.is(kind);
    if (none(lanes)) return;
    const Chart one = chart_of([&](const auto& table) { return fetch(table, hit.row(), lanes); });
    all = {select(lanes, one.u, all.u),
           select(lanes, one.v, all.v),
           select(lanes, one.du, all.du),
           select(lanes, one.dv, all.dv),
           select(lanes, one.cells_u, all.cells_u),
           select(lanes, one.cells_v, all.cells_v),
           select(lanes, one.place * unit, all.place)};
  };
  take(plane_kind, 1, [&](auto row) { return chart(row(geometry.plane_charts), touch); });
  take(sphere_kind, geometry.unit, [&](auto row) { return chart(row(geometry.spheres.rows), touch); });
  take(quadric_kind, geometry.unit, [&](auto row) { return chart(row(geometry.quadrics.rows), touch); });
  take(triangle_kind, 1, [&](auto row) {
    return chart(row(geometry.triangles.rows), row(geometry.corner_uvs), row(geometry.corner_places), touch);
  });
  return all;
}

/// Texture coordinates at the masked hits, which are all on textured shapes.
RAYTRACE_OUTLINE Chart chart_at(const Geometry& geometry, const Ray& ray, const Hit& hit, Mask mask) {
  const Mask placed = mask & (hit.instance > -1);
  if (none(placed)) return chart_in_own_space(geometry, ray, hit, mask);
  const Instanced instance(geometry, ray, hit, placed);
  Chart chart = chart_in_own_space(geometry, instance.ray, instance.hit, mask);
  chart.du = instance.gradient_out(chart.du);
  chart.dv = instance.gradient_out(chart.dv);
  return chart;
}

}  // namespace raytrace::RAYTRACE_ISA
