// `recursive` and `path` shading. They differ in whether a matte surface sends the path on, and reads
// caustics.
#pragma once

#include "cache.hpp"
#include "fog.hpp"
#include "found_light.hpp"
#include "regroup.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_OUTLINE void catch_shadows(Tracer& tracer, const Path& path, ShadingPoint at, Mask mask) {
  at.bsdf = bsdf_of({{grey(1), 0, 0, 0}, {0, 0, 0, 0, 0}}, Boundary::absent(), at.surface.normal,
                    at.surface.shading, path.ray.direction, mask);
  at.open_front(mask, no_lanes());
  DirectLight<Lighting::open>::shine(tracer.scene, {&at, 1});
  const Vec open = at.light;
  at.open_front(mask, no_lanes());
  tracer.rays += DirectLight<Lighting::shadowed>::shine(tracer.scene, {&at, 1});
  add_catcher(tracer, path, open, at.light, mask);
}

RAYTRACE_OUTLINE void add_glow(Tracer& tracer, const Path& path, const Hit& hit, const Surface& surface,
                               Mask mask) {
  const Float width = beam_width(tracer.scene.camera, path, hit.distance);
  add_found_light(tracer, path, path.weight * glow_at(tracer.scene, path.ray, hit, surface, width, mask),
                  mask);
}

/// Takes the paths through their media, and accumulates the sky that they see.
template <Walk walk>
RAYTRACE_INLINE void travel(Tracer& tracer, Span<PathPacket> wave, Probe* probes) {
  const SceneData& scene = tracer.scene;
  if (scene.materials.media.size > 0) [[unlikely]]
    scatter_in_fog<walk>(tracer, wave, probes);
  for (int i = 0; i < wave.size; ++i) {
    auto& [path, media, active] = wave[i];
    const Hit& hit = probes[i].hit;
    if (scene.materials.extinctions.size > 0 && scene.materials.media.size == 0)
      path.weight = path.weight * transmittance(scene.materials, media, hit.distance, active);
    const Mask escaped = active & ~hit.found();
    if ((scene.lights.sky.shines || scene.lights.has_sun_discs ||
         tracer.accumulator.has(Channel::background_red)) &&
        any(escaped))
      add_found_light(tracer, path, escaped_light(tracer, path, escaped), escaped);
  }
}

/// The lanes whose surface may still scatter light, and those that have read the photon map.
template <Walk walk>
struct Openness {
  Mask lit, gathered;

  RAYTRACE_INLINE Openness(const SceneData& scene, const Path& path, Mask mask)
      : lit(mask & (path.history.bounces() < scene.depth)),
        gathered(walk == Walk::path ? path.history.is(History::gathered) : no_lanes()) {}
};

/// Accumulates the lamps at the ends of the rays, and makes a shading point of the other surfaces there.
/// Returns the lanes of those.
template <Walk walk>
RAYTRACE_INLINE Mask arrive(Tracer& tracer, PathPacket& paths, Hit& hit, ShadingPoint& at) {
  const SceneData& scene = tracer.scene;
  auto& [path, media, active] = paths;
  Mask mask = hit.found();
  if (none(mask)) return mask;

  at.draws.start(path.sampler, path.history.steps());
  if (walk == Walk::path) {
    // Drawn side by side and early, these long chains of instructions overlap each other and what follows.
    at.draws.bounce();
    at.draws.roulette();
    if (scene.lights.emitters.size + scene.lights.suns.size > 0) at.draws.light();
  }
  MaterialValues material = meet_surface(scene, paths, hit, mask, at);
  const Mask lamps = mask & material.is_lamp();
  if (any(lamps)) {
    const Mask shown = lamps & ~skip_hidden(tracer, path, media, hit, at.surface, lamps);
    add_found_light(tracer, path, lamp_light(tracer, path, at.surface, material.glow(), shown), shown);
  }
  const Mask catchers = has_flag(scene.materials, at.surface.material, shadow_catcher,
                                 mask & ~path.history.is(History::touched));
  if (any(catchers)) [[unlikely]]
    catch_shadows(tracer, path, at, catchers);
  mask &= ~(lamps | catchers);
  if (scene.materials.glows.size > 0 && any(mask)) [[unlikely]]
    add_glow(tracer, path, hit, at.surface, mask);

  follow_beam(scene, path, hit, material, mask, at);
  if (scene.tracks_cones && scene.materials.finishes.size > 0) {
    material.finish.roughness = widened(material.finish.roughness, at.normal_spread, sharp_roughness);
    material.finish.coat_roughness =
        widened(material.finish.coat_roughness, at.normal_spread, sharp_coat_roughness);
  }
  make_bsdf(scene, path, material, mask, at);
  const auto [lit, gathered] = Openness<walk>(scene, path, mask);
  at.open_front(lit, gathered);
  add_surface_guides(tracer, path, at.bsdf, mask);
  return mask;
}

template <Walk walk>
RAYTRACE_INLINE void illuminate(Tracer& tracer, Span<PathPacket> wave, SurfaceWave& surfaces) {
  constexpr Lighting lighting = walk == Walk::path ? Lighting::bouncing : Lighting::gathering;
  tracer.rays += DirectLight<lighting>::shine(tracer.scene, {surfaces.points, surfaces.size});
  for (int i = 0; i < surfaces.size; ++i) {
    const Path& path = wave[surfaces.packets[i]].path;
    ShadingPoint& at = surfaces.points[i];
    if (walk == Walk::path && tracer.scene.photon_map.checks != nullptr && any(at.lit()))
      at.add_caustics(tracer.scene, path.history.is(History::gathered), ~path.history.is(History::diffused));
    if (tracer.accumulator.has(indirect_red) && DirectLight<lighting>::gathers(tracer.scene.lights) &&
        any(at.lit())) {
      // Light from the whole sky is as soft and as noisy as light that has bounced.
      tracer.accumulator.add(indirect_red, path.slot, path.weight * (at.light - at.sampled_light), at.lit());
      at.light = at.sampled_light;
    }
    add_light(tracer, path, path.weight * at.light, surfaces.masks[i]);
  }
}

/// The same for the light that falls on the far side of translucent surfaces and rough glass.
template <Walk walk>
RAYTRACE_OUTLINE void illuminate_from_behind(Tracer& tracer, Span<PathPacket> wave, const SurfaceWave& fronts,
                                             Float* importances) {
  SurfaceWave backs = fronts;
  Media beyond[wave_packets];
  for (int i = 0; i < backs.size; ++i) {
    ShadingPoint& at = backs.points[i];
    const auto [lit, gathered] = Openness<walk>(tracer.scene, wave[backs.packets[i]].path, backs.masks[i]);
    at.open_back(lit, gathered);
    beyond[i] = *at.media;
    cross(tracer.scene, at.surface, beyond[i], at.lit() & at.bsdf.boundary.is_glass);
    at.media = &beyond[i];
  }
  illuminate<walk>(tracer, wave, backs);
  for (int i = 0; i < backs.size; ++i) importances[i] = backs.points[i].total_importance;
}

template <Walk walk>
RAYTRACE_OUTLINE void shade_physical(Tracer& tracer, Span<PathPacket> wave, Probe* probes) {
  travel<walk>(tracer, wave, probes);
  if (walk == Walk::path && first(wave[0].path.history.steps()) > 0)
    wave.size = regroup(tracer, wave, probes);

  SurfaceWave surfaces;
  Mask two_sided = no_lanes();
  for (int packet = 0; packet < wave.size; ++packet) {
    ShadingPoint& at = surfaces.points[surfaces.size];
    const Mask mask = surfaces.masks[surfaces.size] =
        arrive<walk>(tracer, wave[packet], probes[packet].hit, at);
    if (none(mask)) continue;
    surfaces.packets[surfaces.size++] = packet;
    if (tracer.scene.materials.finishes.size > 0 || tracer.scene.materials.has_dense_media)
      two_sided |= mask & ((largest(at.bsdf.translucent) > 0) | at.bsdf.spreads(Lobe::transmission));
  }
  if (surfaces.size == 0) return;
  illuminate<walk>(tracer, wave, surfaces);
  if (walk == Walk::path &&
      (tracer.scene.learned.cells.checks != nullptr || tracer.scene.learned.lessons != nullptr))
    visit_cache(tracer, wave, probes, surfaces);
  Float back_importances[wave_packets];
  if (any(two_sided)) [[unlikely]]
    illuminate_from_behind<walk>(tracer, wave, surfaces, back_importances);
  for (int i = 0; i < surfaces.size; ++i) {
    const int packet = surfaces.packets[i];
    Branching<walk>::run(tracer, wave[packet].path, probes[packet].hit, surfaces.points[i],
                         any(two_sided) ? back_importances[i] : 0, surfaces.masks[i]);
  }
}

}  // namespace raytrace::RAYTRACE_ISA
