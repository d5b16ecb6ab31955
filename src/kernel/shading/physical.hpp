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
RAYTRACE_INLINE Path diffused(const Path& path, const Hit& hit, const ShadingPoint& at,
                              const BsdfSample& bounce) {
  Path next = continued(path, hit, at.origin, bounce,
                        path.history.after_reflecting(bounce.pdf).with(History::sunned), at.total_importance);
  next.glow_share = 1;
  return next;
}

/// Sends the scouts, and returns the `glow_share` of the bounce in this direction.
RAYTRACE_INLINE Float send_scouts(Tracer& tracer, const Path& path, const Hit& hit, const ShadingPoint& at,
                                  const Vec& direction, Mask mask) {
  const Lights& lights = tracer.scene.lights;
  const Vec weight = path.weight * at.bsdf.matte;
  const Vec& normal = at.surface.shading;
  const Scouting scouting(lights.casters, at.origin, normal,
                          largest(weight) * (lights.peak_radiance / harmless_radiance));
  const Point2 random = at.draws.scout();
  mask &= scouting.sends(random);
  if (none(mask)) return scouting.share(direction);
  const Vec aim = scouting.direction(random);
  const Float cosine = dot(aim, normal);
  Path scout = diffused(path, hit, at, {aim, weight, cosine * (1 / pi)});
  scout.history = scout.history.with(History::scout);
  scout.glow_share = scouting.share(aim);
  tracer.waiting.push(scout, *at.media, mask & (cosine > 0));
  return scouting.share(direction);
}

/// Leaves the paths that go on from a surface on the stack. `media` ends up as that beyond the surface.
template <bool bouncing>
RAYTRACE_INLINE void branch(Tracer& tracer, const Path& path, const Hit& hit, ShadingPoint& at, Media& media,
                            Mask mask) {
  const Surface& surface = at.surface;
  const Mask may_scatter = mask & (path.history.bounces() < tracer.scene.depth);
  const Mask bent = bends(at.bsdf.boundary);
  Roulette roulette(at.draws, tracer.scene.least_weight);
  const bool needs_random = bouncing || any(at.bsdf.rough | at.bsdf.rough_coat);
  const Point2 random = needs_random ? at.draws.bounce() : Point2{0, 0};
  Float glow_share = 1;
  if (bouncing && tracer.scene.lights.casters.size > 0 && any(may_scatter & at.matte)) {
    const Vec direction = diffuse_sample(grey(1), surface.shading, random).direction;
    glow_share = send_scouts(tracer, path, hit, at, direction, may_scatter & at.matte);
  }

  const auto choose = [&](Lobe lobe, Vec& weight) {
    if (lobe == Lobe::diffuse) return roulette.play(weight, may_scatter & at.matte);
    return roulette.play(weight, lobe == Lobe::transmission ? may_scatter | (mask & ~bent) : may_scatter);
  };
  at.bsdf.sample<bouncing>(path.weight, random, choose, [&](Lobe lobe, BsdfSample sample, Mask lanes) {
    if (lobe == Lobe::diffuse) {
      Path next = diffused(path, hit, at, sample);
      next.glow_share = glow_share;
      return tracer.waiting.push(next, media, lanes);
    }
    lanes &= largest(sample.weight) > 0;
    if (lobe != Lobe::transmission) {
      const History history = path.history.after_reflecting(sample.pdf).with(History::sunned, at.softened);
      return tracer.waiting.push(
          continued(path, hit, surface.in_front(), sample, history, at.total_importance), media, lanes);
    }
    sample.pdf = delta_pdf;  // no light is sampled through glass
    cross(tracer.scene, surface, media, lanes);
    const History history =
        path.history.after_passing(surface, bent).with(History::sunned, path.pdf < delta_pdf);
    tracer.waiting.push(continued(path, hit, surface.beyond(), sample, history), media, lanes);
  });
}

RAYTRACE_OUTLINE void catch_shadows(Tracer& tracer, const Path& path, ShadingPoint at, Mask mask) {
  at.bsdf = bsdf_of({{grey(1), 0, 0, 0}, {0, 0, 0, 0}}, Boundary::absent(), at.surface.normal,
                    at.surface.shading, path.ray.direction, mask);
  at.open(mask, no_lanes());
  DirectLight<Lighting::open>::shine(tracer.scene, {&at, 1});
  const Vec open = at.light;
  at.open(mask, no_lanes());
  tracer.rays += DirectLight<Lighting::shadowed>::shine(tracer.scene, {&at, 1});
  add_catcher(tracer, path, open, at.light, mask);
}

RAYTRACE_INLINE Vec escaped_light(Tracer& tracer, const Path& path, Mask mask) {
  const SkyData& sky = tracer.scene.lights.sky;
  Vec radiance = background_of(sky, path);
  const Mask shared = mask & (path.pdf < delta_pdf);
  if (has_map(sky) && any(shared)) {
    radiance = radiance *
               (1 - keep(shared, light_mis_weight(SkyLight{sky}.inverse_pdf({path.ray, shared}), path.pdf)));
  }
  const Lights& lights = tracer.scene.lights;
  for (int i = 0; lights.has_wide_sun && i < lights.suns.size; ++i) {
    const SunLight sun{lights.suns.items[i]};
    if (!sun.sun.is_wide) continue;
    const Mask seen = path.history.is(History::reflected) & ~path.history.is(History::sunned);
    const Float share = keep(seen, 1 - light_mis_weight(sun.inverse_pdf({path.ray, seen}), path.pdf));
    radiance = mul_add(sun.radiance(path.ray.direction), share, radiance);
  }
  return less_layer(tracer.accumulator, Channel::background_red, path, radiance * path.glow_share, mask);
}

RAYTRACE_INLINE Vec lamp_light(Tracer& tracer, const Path& path, const Surface& surface, Vec radiance,
                               Mask mask) {
  const Mask shared = mask & (path.pdf < delta_pdf);
  if (any(shared)) {
    const Float inverse_pdf =
        picked_inverse_pdf(LampLight::inverse_pdf(tracer.scene.lights, {path.ray, shared, &surface}),
                           path.total_importance, radiance);
    radiance = radiance * (1 - keep(shared, light_mis_weight(inverse_pdf, path.pdf)));
  }
  mask &= ~(path.is_caustic() & has_halo(tracer.scene.lights, surface.object));
  return less_lamp_layer(tracer, path, surface, radiance * path.glow_share, mask);
}

/// Dims the paths by the medium that they cross, and accumulates the halos and the sky that they see.
RAYTRACE_INLINE void travel(Tracer& tracer, PathPacket& paths, const Hit& hit) {
  const SceneData& scene = tracer.scene;
  auto& [path, media, active] = paths;
  if (const Mask caustic = active & path.is_caustic(); scene.lights.halos.size > 0 && any(caustic)) {
    const Vec light = halo_light(scene, path.ray, hit.distance, media, caustic);
    tracer.accumulator.add(Channel::red, path.slot, light * path.weight * path.glow_share, caustic);
  }
  if (scene.materials.absorptions.size > 0) {
    path.weight = path.weight * unabsorbed(scene.materials, media, hit.distance, active);
  }
  const Mask escaped = active & ~hit.found();
  if ((scene.lights.sky.shines || scene.lights.has_wide_sun ||
       tracer.accumulator.has(Channel::background_red)) &&
      any(escaped))
    tracer.accumulator.add(Channel::red, path.slot, escaped_light(tracer, path, escaped), escaped);
}

/// Accumulates the lamps at the ends of the rays, and makes a point of the other surfaces there. Returns the
/// lanes of those.
template <bool bouncing>
RAYTRACE_INLINE Mask arrive(Tracer& tracer, PathPacket& paths, Hit& hit, ShadingPoint& at) {
  const SceneData& scene = tracer.scene;
  auto& [path, media, active] = paths;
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
  Surface& surface =
      *::new (&at.surface) Surface(surface_at(scene, path.ray, hit, path.history.layers_passed(), mask));
  const MaterialValues material =
      material_at(scene, path.ray, hit, beam_width(scene.camera, path, hit.distance), mask, surface);
  const Mask lamps = mask & material.is_lamp();
  if (any(lamps)) {
    const Mask shown = lamps & ~skip_hidden(tracer, path, media, hit, surface, lamps);
    tracer.accumulator.add(Channel::red, path.slot, lamp_light(tracer, path, surface, material.glow(), shown),
                           shown);
  }
  const Mask catchers =
      has_flag(scene.materials, surface.material, shadow_catcher, mask & ~path.history.is(History::touched));
  if (any(catchers)) catch_shadows(tracer, path, at, catchers);
  mask &= ~(lamps | catchers);

  const Mask glass = mask & material.is_glass();
  const Boundary boundary = any(glass) ? boundary_at(scene, surface, media, glass) : Boundary::absent();
  ::new (&at.bsdf) Bsdf(bsdf_of(material, boundary, usable_normal(scene, surface, path.ray.direction),
                                surface.shading, path.ray.direction, mask));
  at.open(mask & (path.history.bounces() < scene.depth) & ~path.history.is(History::scout),
          scene.lights.has_unfindable ? path.history.is(History::diffused) : no_lanes());
  return mask;
}

template <bool bouncing>
RAYTRACE_OUTLINE void shade_physical(Tracer& tracer, Span<PathPacket> wave, Probe* probes) {
  for (int packet = 0; packet < wave.size; ++packet) travel(tracer, wave[packet], probes[packet].hit);
  if (bouncing && first(wave[0].path.history.steps()) > 0) wave.size = regroup(tracer, wave, probes);

  ShadingPoint points[wave_packets];
  Mask masks[wave_packets];
  int packets[wave_packets];
  int size = 0;
  for (int packet = 0; packet < wave.size; ++packet) {
    masks[size] = arrive<bouncing>(tracer, wave[packet], probes[packet].hit, points[size]);
    packets[size] = packet;
    size += any(masks[size]) ? 1 : 0;
  }
  if (size == 0) return;
  constexpr Lighting lighting = bouncing ? Lighting::bouncing : Lighting::gathering;
  tracer.rays += DirectLight<lighting>::shine(tracer.scene, {points, size});
  for (int i = 0; i < size; ++i) {
    auto& [path, media, active] = wave[packets[i]];
    tracer.accumulator.add(Channel::red, path.slot, path.weight * points[i].light, masks[i]);
    branch<bouncing>(tracer, path, probes[packets[i]].hit, points[i], media, masks[i]);
  }
}

}  // namespace raytrace::RAYTRACE_ISA
