// Lighting the collisions in fog, and sending paths on from them.
#pragma once

#include "branching.hpp"
#include "collisions.hpp"
#include "kernel/lights/direct_light.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The map holds only the mean of the light's directions; their scatter makes the phase function wider.
RAYTRACE_INLINE Vec fog_caustics(const SceneData& scene, const Collision& collision, const Draws& draws,
                                 Float density, Mask mask, Mask fine) {
  const Caustic caustic = volume_caustic(scene, collision.point, draws, mask, fine);
  if (none(caustic.lanes)) return grey(0);
  const Vec heading = caustic.heading(scene.photon_map);
  const Phase phase{collision.phase.heading, collision.phase.anisotropy * min(length(heading), 1)};
  return keep(caustic.lanes,
              caustic.light(scene.photon_map) * (4 * pi * phase.evaluate(normalize(heading)) /
                                                 (density * volume_brick_size(scene, collision.point))));
}

/// `sampled` are the lanes whose lights were sampled at the collision.
RAYTRACE_INLINE void scatter_on(Tracer& tracer, const PathPacket& paths, const Collision& collision,
                                ShadingPoint& at, Mask sampled, Mask mask) {
  const Path& path = paths.path;
  Vec weight = collision.weight;
  mask = Roulette(at.draws, tracer.scene.least_weight).play(weight, mask);
  if (none(mask)) return;
  const Vec direction = collision.phase.sample(at.draws.bounce());
  const BsdfSample sample{direction, weight, select(sampled, collision.phase.evaluate(direction), delta_pdf)};
  // A dense medium reads no photons, so a lamp within it must be found.
  const History history = path.history.after(no_lanes(), 0)
                              .after_diffusing()
                              .with(History::immersed, collision.dense)
                              .without(History::gathered, collision.dense);
  tracer.waiting.push(
      continued(path, {collision.distance, 0, 0, 0}, collision.point, sample, history, at.total_importance),
      paths.media, mask);
}

/// Adds them to the lanes that are lit. Paths go on from these, so they are lit as in `path`.
[[gnu::noinline]] inline void light_dense_collisions(Tracer& tracer, Span<Collision> collisions,
                                                     Span<ShadingPoint> points) {
  Mask thin[wave_packets];
  for (int i = 0; i < points.size; ++i) {
    thin[i] = points[i].diffuse;
    points[i].diffuse = collisions[i].lanes & collisions[i].dense;
  }
  tracer.rays += DirectLight<Lighting::bouncing>::shine(tracer.scene, points);
  for (int i = 0; i < points.size; ++i) points[i].diffuse |= thin[i];
}

/// `recursive` scatters once in fog. A dense medium would look dark that way, so there it too walks on.
template <Walk walk>
RAYTRACE_OUTLINE void scatter_in_fog(Tracer& tracer, Span<PathPacket> wave, Probe* probes) {
  constexpr int own_numbers = 1 << 20;  // past any surface's step
  const SceneData& scene = tracer.scene;
  ShadingPoint points[wave_packets];
  Collision collisions[wave_packets];
  for (int i = 0; i < wave.size; ++i) {
    const Collision& collision = collisions[i] = collide(scene, wave[i], probes[i].hit);
    points[i].media = &wave[i].media;
    points[i].draws.start(wave[i].path.sampler, wave[i].path.history.steps() + own_numbers);
    // Light from outside comes in where a path leaves a dense medium.
    const Mask thin = collision.lanes & ~collision.dense;
    points[i].open_volume(collision.point, collision.phase,
                          walk == Walk::path && scene.lights.in_dense_media ? collision.lanes : thin);
  }
  constexpr Lighting lighting = walk == Walk::path ? Lighting::bouncing : Lighting::gathering;
  tracer.rays += DirectLight<lighting>::shine(scene, {points, wave.size});
  if (walk == Walk::recursive && scene.lights.in_dense_media)
    light_dense_collisions(tracer, {collisions, wave.size}, {points, wave.size});
  for (int i = 0; i < wave.size; ++i) {
    const Collision& collision = collisions[i];
    if (none(collision.lanes)) continue;
    ShadingPoint& at = points[i];
    if (const Mask thin = at.diffuse & ~collision.dense; scene.photon_map.checks != nullptr && any(thin)) {
      const Float density = medium_of(scene.materials, wave[i].media, thin).density;
      at.light += fog_caustics(scene, collision, at.draws, density, thin,
                               ~wave[i].path.history.is(History::diffused));
    }
    const Path& path = wave[i].path;
    add_light(tracer, path, collision.weight * at.light, at.diffuse);
    if (const Mask seen = unguided(tracer, path, collision.lanes); any(seen))
      add_guides(tracer, path, collision.weight, grey(0), seen);
    scatter_on(tracer, wave[i], collision, at, at.diffuse,
               walk == Walk::path ? collision.lanes : collision.lanes & collision.dense);
  }
}

}  // namespace raytrace::RAYTRACE_ISA
