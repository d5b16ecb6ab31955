// Sampling the pieces that lamps are made of.
#pragma once

#include "kernel/materials/material.hpp"
#include "light_sample.hpp"

namespace raytrace::RAYTRACE_ISA {

/// 1 - the cosine of half the angle that a sphere fills; from inside, 2.
RAYTRACE_INLINE Float cone_of(Float radius, Float distance_squared) {
  const Float sine2 = square(radius) / distance_squared;
  return select(sine2 < 1, sine2 / (1 + safe_sqrt(1 - sine2)), 2);
}

/// This and the next two give a lamp of radiance 1.
RAYTRACE_INLINE LightSample sample_sphere(const Vec& center, Float radius, const Vec& from, Point2 random) {
  const Vec offset = center - from;
  const Float distance2 = max(dot(offset, offset), tiny);
  const Float distance = sqrt(distance2);
  const Float cone = cone_of(radius, distance2);
  const Vec local = cone_direction(random, cone);
  const Mask inside = cone > 1;
  const Vec axis = select(distance2 > tiny, offset / distance, {0, 0, 1});

  // The shadow ray ends on a slightly nearer sphere, so that even at the rim it cannot hit the lamp.
  const Float clearance = mul_add(radius, 2e-4F, (largest(abs(center)) + distance) * (2 * surface_margin));
  const Float shell = select(inside, radius - clearance, radius + clearance);
  const Float half_chord =
      safe_sqrt(neg_mul_add(distance2, square(local.x) + square(local.y), square(shell)));
  const Float limit = mul_add(distance, local.z, select(inside, half_chord, -half_chord));
  return {basis_around(axis).combine(local), limit, grey(2 * cone), 2 * pi * cone};
}

RAYTRACE_INLINE Float spot_strength(Float cosine, Float cos_edge, Float sharpness) {
  return smooth_step((cosine - cos_edge) * sharpness);
}

RAYTRACE_INLINE LightSample sample_point(const Vec& position, const EmitterShapeRow<Float>& shape,
                                         const Vec& from) {
  const Vec offset = position - from;
  const Float distance2 = max(dot(offset, offset), tiny);
  const Float distance = sqrt(distance2);
  const Vec direction = offset / distance;
  const Float strength = spot_strength(-dot(direction, shape.z), shape.cos_edge, shape.sharpness);
  return {direction, distance * (1 - 1e-4F), grey(strength / distance2), 0};
}

/// A point on a unit surface, and its normal × the area that a unit of randomness covers there.
struct SurfacePoint {
  Vec point, area;
};

RAYTRACE_INLINE SurfacePoint on_unit_surface(Int form, Float top_radius, Point2 random, Mask mask) {
  const Float root = sqrt(random.x);
  SurfacePoint result{{random.x, random.y, 0}, {0, 0, 1}};
  const auto take = [&](EmitterForm wanted, const Vec& point, const Vec& area) {
    const Mask lanes = equal(form, static_cast<int>(wanted));
    result = {select(lanes, point, result.point), select(lanes, area, result.area)};
  };
  take(triangle_emitter, {root * (1 - random.y), root * random.y, 0}, {0, 0, 0.5F});
  if (none(mask & (form > static_cast<int>(quad_emitter)))) return result;

  const Point2 rim = on_circle(random.y);
  const Float radius = mix(1, top_radius, random.x);
  const Vec out = cone_direction(random, 2);
  take(disk_emitter, {rim.x * root, rim.y * root, 0}, {0, 0, pi});
  take(cone_emitter, {rim.x * radius, rim.y * radius, random.x},
       Vec{rim.x, rim.y, 1 - top_radius} * (2 * pi * radius));
  take(ball_emitter, out, out * (4 * pi));
  return result;
}

RAYTRACE_INLINE LightSample sample_surface(const EmitterRow<Float>& emitter,
                                           const EmitterShapeRow<Float>& shape, const Vec& from,
                                           Point2 random, Mask mask) {
  const SurfacePoint unit = on_unit_surface(emitter.form, shape.top_radius, random, mask);
  const Vec point = emitter.position + Basis{shape.x, shape.y, shape.z}.combine(unit.point);
  const Vec area =
      Basis{cross(shape.y, shape.z), cross(shape.z, shape.x), cross(shape.x, shape.y)}.combine(unit.area);
  const Vec offset = point - from;
  const Float distance2 = max(dot(offset, offset), tiny);
  const Float distance = sqrt(distance2);
  const Vec direction = offset / distance;
  const Float facing_area = abs(dot(area, direction));
  const Float cosine = facing_area / max(length(area), tiny);
  const Float clearance = (largest(abs(point)) + distance + emitter.radius) * (4 * surface_margin);
  return {direction, distance - clearance / max(cosine, 1e-3F), grey(facing_area / (pi * distance2)),
          cosine * shape.lamp_area / distance2};
}

RAYTRACE_OUTLINE void sample_other_forms(const Lights& lights, const EmitterRow<Float>& emitter, Int row,
                                         const Vec& from, Point2 random, Mask mask, LightSample& sample) {
  const auto shape = fetch(lights.emitter_shapes, row, mask);
  const auto take = [&](Mask lanes, const LightSample& other) {
    sample = {select(lanes, other.direction, sample.direction), select(lanes, other.limit, sample.limit),
              select(lanes, other.light, sample.light), select(lanes, other.spread, sample.spread)};
  };
  const Mask points = mask & equal(emitter.form, static_cast<int>(point_emitter));
  if (any(points)) take(points, sample_point(emitter.position, shape, from));
  if (any(mask & ~points)) take(mask & ~points, sample_surface(emitter, shape, from, random, mask));
}

/// Reads a textured lamp's radiance off its surface, just past the end of the shadow ray.
RAYTRACE_OUTLINE Vec radiance_found(const SceneData& scene, const Ray& ray, Float limit, const Vec& plain,
                                    Mask mask) {
  const Ray last_step{ray.at(max(limit, 0)), ray.direction};
  const Hit hit = hit_of(scene.geometry, last_step, endless, mask);
  if (none(hit.found())) return plain;
  const MaterialValues material = encounter(scene, last_step, hit, 0, hit.found()).material;
  return select(hit.found() & material.is_lamp(), material.glow(), plain);
}

RAYTRACE_INLINE LightSample sample_emitter(const SceneData& scene, const EmitterRow<Float>& emitter, Int row,
                                           Float crowd, const Vec& from, Point2 random, Mask mask) {
  LightSample sample = sample_sphere(emitter.position, emitter.radius, from, random);
  const Mask others = mask & (emitter.form > static_cast<int>(sphere_emitter));
  if (any(others)) sample_other_forms(scene.lights, emitter, row, from, random, others, sample);
  Vec radiance = emitter.radiance;
  if (scene.lights.textured) {
    radiance =
        radiance_found(scene, {from, sample.direction}, sample.limit, radiance, mask & (sample.spread > 0));
  }
  sample.light = radiance * sample.light.x;
  if (scene.lights.tree != nullptr) sample.spread = crowded_spread(sample.spread, crowd, radiance);
  return sample;
}

/// `LightSample::spread` of the lamp that a ray from `from` has hit, were it alone.
RAYTRACE_INLINE Float lamp_spread(const SceneData& scene, const Vec& from, const Hit& hit,
                                  const Surface& surface, Mask mask) {
  Float spread = never_sampled;
  const Mask spheres = mask & hit.is(sphere_kind);
  if (any(spheres)) {
    const auto sphere = fetch(scene.geometry.spheres.rows, hit.row(), spheres);
    const Vec offset = sphere.center - from;
    spread = select(spheres, 2 * pi * cone_of(sphere.radius, dot(offset, offset)), spread);
  }
  const Mask surfaces = mask & ~spheres & ~hit.is(plane_kind);
  if (any(surfaces)) {
    const Vec offset = surface.point - from;
    const Float area = fetch(scene.lights.areas, surface.object, surfaces).value;
    spread =
        select(surfaces, abs(dot(normalize(offset), surface.normal)) * area / max(dot(offset, offset), tiny),
               spread);
  }
  return spread;
}

}  // namespace raytrace::RAYTRACE_ISA
