// Where along a ray light is scattered by fog.
#pragma once

#include "kernel/materials/phase.hpp"
#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Distances along a ray, as likely as the fog's transmittance up to them.
struct FreeFlight {
  Float density;
  Float reach;  ///< the chance of a collision before the ray's end

  RAYTRACE_INLINE FreeFlight(Float collisions, Float length)
      : density(collisions), reach(thin_or_not(collisions * length)) {}

  RAYTRACE_INLINE Float sample(Float random) const {
    const Float share = random * reach;
    return select(share < 1e-3F, share, log2(max(1 - share, 1e-7F)) * -0.69314718F) / density;
  }
  RAYTRACE_INLINE Float pdf(Float distance) const { return density * left_after(density * distance) / reach; }

 private:
  RAYTRACE_INLINE static Float thin_or_not(Float depth) {
    return select(depth < 1e-3F, depth, 1 - left_after(depth));
  }
};

/// Distances as likely as a lamp's light there (equiangular sampling, Kulla and Fajardo 2012): around the
/// place where the ray passes the lamp, or crosses the beam of a narrow spot.
class LampPassage {
 public:
  RAYTRACE_INLINE LampPassage(const Lights& lights, int row, const Ray& ray, Float length) {
    const auto emitter = one_row(lights.emitters, row);
    const auto shape = one_row(lights.emitter_shapes, row);
    const Approach closest = approach(emitter.position, ray);
    middle_ = closest.along;
    width_ = sqrt(closest.gap_squared + square(emitter.radius));
    if (first(emitter.form) == point_emitter && first(shape.cos_edge) > 0.85F) {
      const Vec offset = emitter.position - ray.origin;
      const Float cosine = dot(ray.direction, shape.z);
      const Float sine2 = max(1 - square(cosine), 1e-4F);
      const Float crossing = (closest.along - cosine * dot(offset, shape.z)) / sine2;
      const Float beam_width =
          dot(ray.at(crossing) - emitter.position, shape.z) * sqrt((1 - square(shape.cos_edge)) / sine2);
      const Mask crosses = (beam_width > 0) & (beam_width < width_);
      middle_ = select(crosses, crossing, middle_);
      width_ = select(crosses, beam_width, width_);
    }
    width_ = max(width_, 1e-5F);
    start_ = atan(-middle_ / width_);
    span_ = max(atan((length - middle_) / width_) - start_, 1e-7F);
  }

  RAYTRACE_INLINE Float sample(Float random) const {
    const Point2 turn = on_circle(fraction(mul_add(random, span_, start_) * (0.5F / pi)));
    return mul_add(turn.y / max(turn.x, 1e-7F), width_, middle_);
  }
  RAYTRACE_INLINE Float pdf(Float distance) const {
    return width_ / (span_ * (square(width_) + square(distance - middle_)));
  }

 private:
  Float middle_, width_, start_, span_;
};

struct Collision {
  Vec point;
  Float distance;
  Vec weight;  ///< the path's, with the share that the fog scatters there
  Phase phase;
  Mask lanes;
  Mask dense;
};

/// Half the samples follow the fog, and half the lamps if those are few. Returns the distance and its pdf.
RAYTRACE_INLINE Point2 sample_distance(const Lights& lights, const FreeFlight& flight, const Ray& ray,
                                       Float length, Point2 random) {
  const int lamps = lights.tree == nullptr ? lights.emitters.size : 0;
  Float distance = flight.sample(random.x);
  if (lamps == 0) return {distance, flight.pdf(distance)};
  length = min(length, 20 / flight.density);
  const Int chosen = to_int(random.y * static_cast<float>(2 * lamps));
  for (int lamp = 0; lamp < lamps; ++lamp) {
    if (any(equal(chosen, lamp)))
      distance = select(equal(chosen, lamp),
                        clamp(LampPassage(lights, lamp, ray, length).sample(random.x), 0, length), distance);
  }
  Float pdf = 0;
  for (int lamp = 0; lamp < lamps; ++lamp) pdf += LampPassage(lights, lamp, ray, length).pdf(distance);
  return {distance, 0.5F * (flight.pdf(distance) + pdf / static_cast<float>(lamps))};
}

/// In thin fog a path both scatters and goes on, dimmed. In a dense medium it does one or the other, and
/// those that scatter lose their hits. Dims the paths that go on.
RAYTRACE_OUTLINE Collision collide(const SceneData& scene, PathPacket& paths, Hit& hit) {
  const Materials& materials = scene.materials;
  auto& [path, media, active] = paths;
  const MediumRow<Float> medium = medium_of(materials, media, active);
  Collision collision{path.ray.origin,    0,         grey(0), {path.ray.direction, medium.anisotropy},
                      medium.density > 0, no_lanes()};

  Vec weight = path.weight;
  if (any(collision.lanes)) {
    const Point2 random = path.sampler.pair(Purpose::collision, path.history.steps());
    const Float density = max(medium.density, tiny);
    collision.dense = in_medium_with(materials, media, dense_medium, collision.lanes);
    Float distance = FreeFlight(density, endless).sample(random.x);
    Float pdf = density * left_after(density * distance);
    const Mask escapes = collision.dense & (distance >= hit.distance);
    if (any(collision.lanes & ~collision.dense)) {
      const Point2 forced =
          sample_distance(scene.lights, FreeFlight(density, hit.distance), path.ray, hit.distance, random);
      distance = select(collision.dense, distance, forced.x);
      pdf = select(collision.dense, pdf, forced.y);
    }
    collision.lanes &= ~escapes & (pdf > 0);
    collision.distance = distance;
    collision.point = path.ray.at(distance);
    collision.weight =
        weight * medium.color * transmittance(materials, media, distance, collision.lanes) * (density / pdf);
    if (any(escapes)) weight = select(escapes, weight / left_after(density * hit.distance), weight);
    active &= ~(collision.dense & ~escapes);
    hit.shape = select(active, hit.shape, -1);
  }
  path.weight = weight * transmittance(materials, media, hit.distance, active);
  return collision;
}

}  // namespace raytrace::RAYTRACE_ISA
