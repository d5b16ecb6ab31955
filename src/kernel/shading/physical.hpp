// `recursive` and `path` shading. They differ only in whether a matte surface sends the path on.
#pragma once

#include <new>

#include "kernel/lights/caustics.hpp"
#include "kernel/lights/direct_light.hpp"
#include "kernel/lights/halos.hpp"
#include "regroup.hpp"
#include "roulette.hpp"
#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The path that leaves a matte surface.
RAYTRACE_INLINE Path diffused(const Path& path, const Hit& hit, const Receiver& at, const Bounce& bounce) {
  Path next = continued(path, hit, at.origin, bounce,
                        path.history.after_reflecting(bounce.density).sunned_in(all_lanes()), at.crowd);
  next.glow_share = 1;
  return next;
}

/// Sends the scouts, and returns the `glow_share` of the bounce in this direction.
RAYTRACE_INLINE Float send_scouts(Tracer& tracer, const Path& path, const Hit& hit, const Receiver& at,
                                  const Vec& direction, Mask mask) {
  const Lights& lights = tracer.scene.lights;
  const Vec weight = path.weight * at.lobes.matte;
  const Vec& normal = at.surface.shading;
  const Scouting scouting(lights.casters, at.origin, normal,
                          largest(weight) * (lights.peak_radiance / harmless_radiance));
  const Point2 random = at.draws.scout();
  mask &= scouting.sends(random);
  if (none(mask)) return scouting.share(direction);
  const Vec aim = scouting.direction(random);
  const Float cosine = dot(aim, normal);
  Path scout = diffused(path, hit, at, {aim, weight, cosine * (1 / pi)});
  scout.history = scout.history.as_scout();
  scout.glow_share = scouting.share(aim);
  tracer.waiting.push(scout, *at.media, mask & (cosine > 0));
  return scouting.share(direction);
}

RAYTRACE_INLINE void bounce_off_matte(Tracer& tracer, const Path& path, const Hit& hit, Receiver& at,
                                      Roulette& roulette, Mask mask) {
  if (none(mask)) return;
  Bounce bounce = matte_bounce(path.weight * at.lobes.matte, at.surface.shading, at.draws.bounce());
  const Mask going = roulette.play(bounce.weight, mask);
  Path next = diffused(path, hit, at, bounce);
  if (tracer.scene.lights.casters.size > 0)
    next.glow_share = send_scouts(tracer, path, hit, at, bounce.direction, mask);
  tracer.waiting.push(next, *at.media, going);
}

/// Leaves the paths that go on from a surface on the stack. `media` ends up as that beyond the surface.
template <bool bouncing>
RAYTRACE_INLINE void branch(Tracer& tracer, const Path& path, const Hit& hit, Receiver& at, Media& media,
                            Mask mask) {
  const Surface& surface = at.surface;
  const Lobes& lobes = at.lobes;
  Draws& draws = at.draws;
  const Mask may_scatter = mask & (path.history.bounces() < tracer.scene.depth);
  Roulette roulette(draws, tracer.scene.least_weight);
  const bool needs_random = bouncing || any(lobes.rough | lobes.rough_coat);
  const Point2 random = needs_random ? draws.bounce() : Point2{0, 0};
  const auto reflect_by = [&](Vec weight, auto bounce_of) {
    Mask going = roulette.play(weight, may_scatter);
    if (none(going)) return;
    const Bounce bounce = bounce_of(weight);
    going &= largest(bounce.weight) > 0;
    tracer.waiting.push(
        continued(path, hit, surface.in_front(), bounce,
                  path.history.after_reflecting(bounce.density).sunned_in(lobes.softened), at.crowd),
        media, going);
  };

  if (bouncing) bounce_off_matte(tracer, path, hit, at, roulette, may_scatter & at.matte);
  if (any(lobes.coat > 0)) {
    reflect_by(path.weight * lobes.coat, [&](const Vec& weight) {
      return Facet(lobes.normal, lobes.view, lobes.coat_roughness, lobes.rough_coat, random).mirrored(weight);
    });
  }
  if (none(lobes.glass + lobes.mirror + lobes.metal > 0)) return;
  const Facet facet(lobes.normal, lobes.view, lobes.roughness, lobes.rough, random);
  const Lobes::Split split = lobes.split(facet.cosine());
  reflect_by(path.weight * split.gloss, [&](const Vec& weight) { return facet.mirrored(weight); });

  if (none(split.passing > 0)) return;
  const Mask bent = bends(lobes.boundary);
  Bounce passage =
      facet.passed(path.weight * lobes.boundary.tint(lobes.color) * split.passing, lobes.boundary);
  const Mask passing = roulette.play(passage.weight, may_scatter | (mask & ~bent));
  if (none(passing)) return;
  media.cross(surface, passing);
  tracer.waiting.push(continued(path, hit, surface.behind(), passage,
                                path.history.after_passing(bent).sunned_in(path.density < certain)),
                      media, passing);
}

RAYTRACE_OUTLINE void catch_shadows(Tracer& tracer, const Path& path, Receiver at, Mask mask) {
  at.lobes = lobes_of({{grey(1), 0, 0, 0}, {0, 0, 0, 0}}, Boundary::absent(), at.surface.normal,
                      path.ray.direction, mask);
  at.open(mask);
  DirectLight<Lighting::open>::shine(tracer.scene, {&at, 1});
  const Vec open = at.light;
  at.open(mask);
  tracer.rays += DirectLight<Lighting::shadowed>::shine(tracer.scene, {&at, 1});
  tally_catcher(tracer, path, open, at.light, mask);
}

RAYTRACE_INLINE Vec escaped_light(Tracer& tracer, const Path& path, Mask mask) {
  const SkyData& sky = tracer.scene.lights.sky;
  Vec radiance = background_of(sky, path);
  const Mask shared = mask & (path.density < certain);
  if (has_map(sky) && any(shared)) {
    radiance =
        radiance * (1 - keep(shared, light_share(sky_spread(sky.map, path.ray.direction), path.density)));
  }
  const Lights& lights = tracer.scene.lights;
  for (int i = 0; lights.has_wide_sun && i < lights.suns.size; ++i) {
    const SunData& sun = lights.suns.items[i];
    if (!sun.is_wide) continue;
    const Float share = keep(path.history.sees_suns(), 1 - light_share(2 * pi * sun.cone, path.density));
    radiance = mul_add(sun_radiance(sun, path.ray.direction), share, radiance);
  }
  return less_layer(tracer.tally, Channel::background_red, path, radiance * path.glow_share, mask);
}

RAYTRACE_INLINE Vec lamp_light(Tracer& tracer, const Path& path, const Hit& hit, const Surface& surface,
                               Vec radiance, Mask mask) {
  const Mask shared = mask & (path.density < certain);
  if (any(shared)) {
    const Float spread = crowded_spread(lamp_spread(tracer.scene, path.ray.origin, hit, surface, shared),
                                        path.crowd, radiance);
    radiance = radiance * (1 - keep(shared, light_share(spread, path.density)));
  }
  mask &= ~(path.is_caustic() & has_halo(tracer.scene.lights, surface.object));
  return less_lamp_layer(tracer, path, surface, radiance * path.glow_share, mask);
}

/// Dims the paths by the medium that they cross, and tallies the halos and the sky that they see.
RAYTRACE_INLINE void travel(Tracer& tracer, Walkers& walkers, const Hit& hit) {
  const SceneData& scene = tracer.scene;
  auto& [path, media, active] = walkers;
  if (const Mask caustic = active & path.is_caustic(); scene.lights.halos.size > 0 && any(caustic)) {
    const Vec light = halo_light(scene, path.ray, hit.distance, media, caustic);
    tracer.tally.add(Channel::red, path.slot, light * path.weight * path.glow_share, caustic);
  }
  if (scene.materials.absorptions.size > 0) {
    path.weight = path.weight * unabsorbed(scene.materials, media, hit.distance, active);
  }
  const Mask escaped = active & ~hit.found();
  if ((scene.lights.sky.shines || scene.lights.has_wide_sun || tracer.tally.has(Channel::background_red)) &&
      any(escaped))
    tracer.tally.add(Channel::red, path.slot, escaped_light(tracer, path, escaped), escaped);
}

/// Tallies the lamps at the ends of the rays, and makes a receiver of the other surfaces there. Returns the
/// lanes of those.
template <bool bouncing>
RAYTRACE_INLINE Mask arrive(Tracer& tracer, Walkers& walkers, const Hit& hit, Receiver& at) {
  const SceneData& scene = tracer.scene;
  auto& [path, media, active] = walkers;
  Mask mask = hit.found();
  if (none(mask)) return mask;

  at.media = &media;
  at.draws.start(path.sampler, path.history.steps());
  if (bouncing) {
    // Drawn side by side and early, these long chains of instructions overlap each other and what follows.
    at.draws.bounce();
    at.draws.roulette();
    if (scene.lights.emitters.size + scene.lights.suns.size > 0) at.draws.light();
  }
  // Built in place: compilers would otherwise store these large values twice.
  Surface& surface = *::new (&at.surface) Surface(surface_at(scene.geometry, path.ray, hit, mask));
  const MaterialValues material =
      material_at(scene, path.ray, hit, beam_width(scene.camera, path, hit.distance), mask, surface);
  const Mask lamps = mask & material.is_lamp();
  if (any(lamps)) {
    const Mask shown = lamps & ~skip_hidden(tracer, path, media, hit, surface, lamps);
    tracer.tally.add(Channel::red, path.slot, lamp_light(tracer, path, hit, surface, material.glow(), shown),
                     shown);
  }
  const Mask catchers = has_flag(scene.materials, surface, shadow_catcher, mask & path.history.is_direct());
  if (any(catchers)) catch_shadows(tracer, path, at, catchers);
  mask &= ~(lamps | catchers);

  const Mask glass = mask & material.is_glass();
  const Boundary boundary =
      any(glass) ? boundary_at(scene.materials, surface, media, glass) : Boundary::absent();
  ::new (&at.lobes) Lobes(lobes_of(material, boundary, usable_normal(scene, surface, path.ray.direction),
                                   path.ray.direction, mask));
  if (scene.lights.has_unfindable) at.lobes.soften(path.history.is_diffused());
  at.open(mask & (path.history.bounces() < scene.depth) & ~path.history.is_scout());
  return mask;
}

template <bool bouncing>
RAYTRACE_OUTLINE void shade_physical(Tracer& tracer, Several<Walkers> wave, Probe* probes) {
  for (int packet = 0; packet < wave.size; ++packet) travel(tracer, wave[packet], probes[packet].hit);
  if (bouncing && first(wave[0].path.history.steps()) > 0) wave.size = regroup(tracer, wave, probes);

  Receiver receivers[wave_packets];
  Mask masks[wave_packets];
  int packets[wave_packets];
  int size = 0;
  for (int packet = 0; packet < wave.size; ++packet) {
    masks[size] = arrive<bouncing>(tracer, wave[packet], probes[packet].hit, receivers[size]);
    packets[size] = packet;
    size += any(masks[size]) ? 1 : 0;
  }
  if (size == 0) return;
  constexpr Lighting lighting = bouncing ? Lighting::bouncing : Lighting::gathering;
  tracer.rays += DirectLight<lighting>::shine(tracer.scene, {receivers, size});
  for (int i = 0; i < size; ++i) {
    auto& [path, media, active] = wave[packets[i]];
    tracer.tally.add(Channel::red, path.slot, path.weight * receivers[i].light, masks[i]);
    branch<bouncing>(tracer, path, probes[packets[i]].hit, receivers[i], media, masks[i]);
  }
}

}  // namespace raytrace::RAYTRACE_ISA
