// Sampling the pieces that lamps are made of.
#pragma once

#include "kernel/materials/cutouts.hpp"
#include "light.hpp"

namespace raytrace::RAYTRACE_ISA {

/// 1 - the cosine of half the angle that a sphere fills; from inside, 2.
RAYTRACE_INLINE Float cone_of(Float radius, Float distance_squared) {
  const Float sine2 = square(radius) / distance_squared;
  return select(sine2 < 1, sine2 / (1 + safe_sqrt(1 - sine2)), 2);
}

/// This and the next two give a lamp of radiance 1.
RAYTRACE_INLINE LightSample sample_sphere(const EmitterRow<Float>& sphere, const Vec& from, Point2 random) {
  const Vec& center = sphere.position;
  const Float radius = sphere.radius;
  const Vec offset = center - from;
  const Float distance2 = max(dot(offset, offset), tiny);
  const Float distance = sqrt(distance2);
  const Float cone = cone_of(radius, distance2);
  const Vec local = cone_direction(random, cone);
  const Mask inside = cone > 1;
  const Vec axis = select(distance2 > tiny, offset / distance, {0, 0, 1});

  // The shadow ray ends on a slightly nearer sphere, so that even at the rim it cannot hit the lamp.
  const Float clearance = mul_add(distance, 2 * surface_margin, sphere.margin);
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

RAYTRACE_INLINE SurfacePoint on_surface(const EmitterRow<Float>& emitter, const EmitterShapeRow<Float>& shape,
                                        Point2 random, Mask mask) {
  const SurfacePoint unit = on_unit_surface(emitter.form, shape.top_radius, random, mask);
  return {
      emitter.position + Basis{shape.x, shape.y, shape.z}.combine(unit.point),
      Basis{cross(shape.y, shape.z), cross(shape.z, shape.x), cross(shape.x, shape.y)}.combine(unit.area)};
}

RAYTRACE_INLINE LightSample sample_surface(const EmitterRow<Float>& emitter,
                                           const EmitterShapeRow<Float>& shape, const Vec& from,
                                           Point2 random, Mask mask) {
  const auto [point, area] = on_surface(emitter, shape, random, mask);
  const Vec offset = point - from;
  const Float distance2 = max(dot(offset, offset), tiny);
  const Float distance = sqrt(distance2);
  const Vec direction = offset / distance;
  const Float facing_area = abs(dot(area, direction));
  const Float cosine = facing_area / max(length(area), tiny);
  const Float clearance = mul_add(distance, 4 * surface_margin, emitter.margin);
  return {direction, distance - clearance / max(cosine, 1e-3F), grey(facing_area / (pi * distance2)),
          cosine * shape.lamp_area / distance2};
}

RAYTRACE_OUTLINE void sample_other_forms(const Lights& lights, const EmitterRow<Float>& emitter, Int row,
                                         const Vec& from, Point2 random, Mask mask, LightSample& sample) {
  const auto shape = fetch(lights.emitter_shapes, row, mask);
  const auto take = [&](Mask lanes, const LightSample& other) {
    sample = {select(lanes, other.direction, sample.direction), select(lanes, other.limit, sample.limit),
              select(lanes, other.light, sample.light), select(lanes, other.inverse_pdf, sample.inverse_pdf)};
  };
  const Mask points = mask & equal(emitter.form, static_cast<int>(point_emitter));
  if (any(points)) take(points, sample_point(emitter.position, shape, from));
  if (any(mask & ~points)) take(mask & ~points, sample_surface(emitter, shape, from, random, mask));
}

/// Reads a textured lamp's radiance off its surface, just past the end of the shadow ray.
RAYTRACE_OUTLINE Vec radiance_found(const SceneData& scene, const Ray& ray, Float limit,
                                    const EmitterRow<Float>& emitter, Mask mask) {
  const Ray last_step{ray.at(max(limit, 0)), ray.direction};
  const Hit hit = hit_of(scene.geometry, last_step, endless, mask);
  const Vec plain = scene.lights.trimmed ? keep(~mask, emitter.radiance) : emitter.radiance;
  if (none(hit.found())) return plain;
  const auto [surface, material] = encounter(scene, last_step, hit, 0, 0, hit.found());
  Float cover = 1;
  if (scene.materials.opacities.size > 0) {
    cover = opacity_at(scene, last_step, hit, surface, hit.found());
    // Only a sphere's near side is sampled, so that stands for the far side too.
    cover *= select((surface.radius > 0) & surface.entering, 2 - cover, 1);
  }
  const Float clearance = mul_add(max(limit, 0), 4 * surface_margin, emitter.margin);
  const Mask is_there = abs(dot(ray.direction, surface.normal)) * hit.distance < 4 * clearance;
  return select(hit.found() & material.is_lamp() & (scene.lights.trimmed ? is_there : all_lanes()),
                material.glow() * cover, plain);
}

/// The inverse pdf of a lamp that the light tree picks. `total_importance` is the sum of power × cosine /
/// distance² over all lamps: picking by that measure gives each direction a pdf of about its radiance over
/// it.
RAYTRACE_INLINE Float picked_inverse_pdf(Float alone, Float total_importance, const Vec& radiance) {
  return keep(alone > 0,
              max(alone, total_importance / max(2 * dot(radiance, splat(brightness_weights)), tiny)));
}

/// Each lane's own piece of a lamp.
struct LampLight {
  const SceneData& scene;
  const EmitterRow<Float>& emitter;
  Int row;
  Mask lanes;

  template <class Random>
  RAYTRACE_INLINE LightSample sample(const Vec& from, Random random, Float total_importance = 0) const {
    const Point2 point = random();
    LightSample sample = sample_sphere(emitter, from, point);
    const Mask others = lanes & (emitter.form > static_cast<int>(sphere_emitter));
    if (any(others)) sample_other_forms(scene.lights, emitter, row, from, point, others, sample);
    Vec radiance = emitter.radiance;
    if (scene.lights.textured)
      radiance = radiance_found(scene, {from, sample.direction}, sample.limit, emitter,
                                lanes & (sample.inverse_pdf > 0));
    sample.light = radiance * sample.light.x;
    if (scene.lights.tree != nullptr)
      sample.inverse_pdf = picked_inverse_pdf(sample.inverse_pdf, total_importance, radiance);
    return sample;
  }

  RAYTRACE_INLINE Float inverse_pdf(const LightHit& hit) const { return inverse_pdf(scene.lights, hit); }

  /// A hit does not tell which piece of its lamp it is on, and need not.
  RAYTRACE_INLINE static Float inverse_pdf(const Lights& lights, const LightHit& hit) {
    const Surface& surface = *hit.surface;
    const Mask spheres = hit.lanes & (surface.radius > 0);
    Float result = never_sampled;
    if (any(spheres)) {
      const Vec offset =
          neg_mul_add(surface.normal, select(surface.entering, surface.radius, -surface.radius),
                      surface.point) -
          hit.ray.origin;
      result = select(spheres, 2 * pi * cone_of(surface.radius, dot(offset, offset)), result);
    }
    if (const Mask others = hit.lanes & ~spheres; lights.areas.size > 0 && any(others)) {
      const Vec offset = surface.point - hit.ray.origin;
      const Float area = fetch(lights.areas, surface.object, others).value;
      result =
          select(others & (area > 0),
                 abs(dot(hit.ray.direction, surface.normal)) * area / max(dot(offset, offset), tiny), result);
    }
    return result;
  }

  /// A sphere shines outward, and any other surface from both sides.
  [[gnu::noinline]] Emission emit(const EmissionDraw& draw) const {
    const auto shape = fetch(scene.lights.emitter_shapes, row, lanes);
    const Mask spheres = equal(emitter.form, static_cast<int>(sphere_emitter));
    const Mask points = equal(emitter.form, static_cast<int>(point_emitter));
    auto [point, area] = on_surface(emitter, shape, draw.random, lanes);
    const Vec out = basis_around(draw.aim).combine(cosine_direction(draw.random));
    const Float facing_area = select(spheres, pi * square(emitter.radius), dot(area, draw.aim));
    const Vec normal = select(spheres, out, normalize(area) * copy_sign(1, facing_area));
    point = select(spheres, mul_add(out, emitter.radius, emitter.position), point);
    const Vec start = select(points, emitter.position, mul_add(normal, emitter.margin, point));
    Vec radiance = emitter.radiance;
    if (scene.lights.textured)
      radiance = radiance_found(scene, {start, -normal}, 0, emitter, lanes & ~points);
    const Float strength =
        select(points, spot_strength(dot(draw.aim, shape.z), shape.cos_edge, shape.sharpness),
               abs(facing_area) * (1 / pi));
    return {{start, draw.aim}, radiance * (strength * draw.measure)};
  }
};
static_assert(Light<LampLight>);

}  // namespace raytrace::RAYTRACE_ISA
