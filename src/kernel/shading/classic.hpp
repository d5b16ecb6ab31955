// `classic` shading: the textbook model, with a colour and an intensity. The manual gives its formula.
#pragma once

#include "kernel/lights/emitters.hpp"
#include "roulette.hpp"
#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

struct ClassicLight {
  Vec color = grey(0);
  Float intensity = 0;
  Float unshadowed_intensity = 0;
};

/// The lanes whose ray meets nothing before the lamp.
RAYTRACE_INLINE Mask reaches(const SceneData& scene, const ClassicLamp& lamp, const Ray& ray, Float limit,
                             const Path& path, Mask mask) {
  const Geometry& geometry = scene.geometry;
  const auto is_lamp = [&](const Hit& hit) {
    return hit.found() & equal(look_of(geometry, hit, hit.found()).object & object_mask, lamp.object);
  };
  limit = max(limit - lamp.radius, 0);
  const Hit some = hit_of<Find::any>(geometry, ray, limit, mask);
  mask &= ~some.found();
  // A ray to the centre of any shape but a sphere may meet the lamp itself, before or after some obstacle.
  const bool has_cutouts = scene.materials.opacities.size > 0;
  const Mask unsure = has_cutouts                           ? some.found()
                      : lamp.radius > 0 || lamp.object == 0 ? no_lanes()
                                                            : is_lamp(some);
  if (none(unsure)) return mask;
  Hit hit = hit_of(geometry, ray, limit, unsure);
  if (has_cutouts) {
    Passage passage{0, path.sampler.pair(Purpose::opacity, path.history.steps()).y};
    hit = past_cutouts(scene, ray, hit, limit, Media(), passage, unsure);
  }
  return mask | (unsure & ~hit.found()) | (lamp.object == 0 ? no_lanes() : is_lamp(hit));
}

RAYTRACE_INLINE ClassicLight light_from_lamps(Tracer& tracer, const Surface& surface,
                                              const BaseRow<Float>& material, const Path& path, Mask mask) {
  const Vec& direction = path.ray.direction;
  const List<ClassicLamp>& lamps = tracer.scene.lights.classic;
  const Vec origin = surface.in_front() + surface.bulge;
  const Float facing = abs(dot(surface.shading, direction)) * (1 - material.transparent);
  ClassicLight sum;
  for (int index = 0; index < lamps.size; ++index) {
    const ClassicLamp& lamp = lamps.items[index];
    const Vec offset = lamp.is_sun ? splat(lamp.place) : splat(lamp.place) - origin;
    const Vec toward = normalize(offset);
    const Float beam = spot_strength(-dot(toward, splat(lamp.axis)), lamp.cos_edge, lamp.sharpness);
    const Float strength = dot(surface.shading, toward) * facing * beam * lamp.light;
    const Mask asking = mask & (strength > 0);
    if (none(asking)) continue;
    tracer.rays += count(asking);
    const Float limit = lamp.is_sun ? endless : length(offset) * (1 - 1e-4F);
    const Float k = keep(reaches(tracer.scene, lamp, {origin, toward}, limit, path, asking), strength);
    sum.color = mul_add(mix(material.color, splat(lamp.color), 0.4F), k, sum.color);
    sum.intensity += k;
    sum.unshadowed_intensity += keep(asking, strength);
  }
  return sum;
}

RAYTRACE_INLINE void branch_classic(Tracer& tracer, const Path& path, const Hit& hit, const Surface& surface,
                                    const BaseRow<Float>& material, const Boundary& boundary,
                                    const Media& media, Mask mask) {
  Draws draws;
  draws.start(path.sampler, path.history.steps());
  Roulette roulette(draws, tracer.scene.least_weight);
  const Mask may_scatter = mask & (path.history.bounces() < tracer.scene.depth);
  const Vec& direction = path.ray.direction;
  const Vec normal = usable_normal(tracer.scene, surface, direction);
  const Mask bent = boundary.bends();
  const Mask trapped = bent & equal(refracted_cosine(-dot(direction, normal), boundary.eta), 0);
  const auto follow = [&](const Vec& start, const Vec& heading, Float share, History history, const Media& in,
                          Mask lanes) {
    BsdfSample bounce{normalize(heading), path.weight * share, delta_pdf};
    lanes = roulette.play(bounce.weight, lanes);
    if (any(lanes)) tracer.waiting.push(continued(path, hit, start, bounce, history), in, lanes);
  };

  // The reflection goes on top, and so first: it uses up depth, which bounds the stack, and a pane does not.
  const Mask passing = (may_scatter | (mask & ~bent)) & ~trapped & (material.transparent > 0);
  if (any(passing)) {
    Media beyond = media;
    cross(tracer.scene, surface, beyond, passing);
    follow(surface.beyond(), select(bent, refract(direction, normal, boundary.eta), direction),
           select(boundary.buried, 1, material.transparent), path.history.after_passing(surface, bent),
           beyond, passing);
  }
  follow(surface.in_front(), reflect(direction, normal),
         material.specular + keep(trapped, material.transparent), path.history.after_reflecting(), media,
         may_scatter & ~boundary.buried);
}

RAYTRACE_OUTLINE void shade_classic(Tracer& tracer, PathPacket& paths, const Hit& hit) {
  auto& [path, media, active] = paths;
  const SceneData& scene = tracer.scene;
  Accumulator& accumulator = tracer.accumulator;

  Vec color = less_layer(accumulator, Channel::background_red, path, background_of(scene.lights.sky, path),
                         active & ~hit.found());
  if (any(hit.found())) {
    const auto [surface, material] = encounter(scene, path.ray, hit, path.history.layers_passed(),
                                               beam_width(scene.camera, path, hit.distance), hit.found());
    const Mask lamps = hit.found() & material.is_lamp();
    const Mask shown = lamps & ~skip_hidden(tracer, path, media, hit, surface, lamps);
    const Mask catchers = has_flag(scene.materials, surface.material, shadow_catcher,
                                   hit.found() & ~path.history.is(History::touched));
    const Mask solid = hit.found() & ~lamps & ~catchers;
    const Mask glass = solid & material.is_glass();
    const Boundary boundary = any(glass) ? boundary_at(scene, surface, media, glass) : Boundary::absent();
    const Mask lit = solid & ~boundary.buried & (path.history.bounces() < scene.depth);
    const ClassicLight direct = light_from_lamps(tracer, surface, material.base, path, lit | catchers);

    if (any(catchers))
      add_catcher(tracer, path, grey(direct.unshadowed_intensity), grey(direct.intensity), catchers);
    color += less_lamp_layer(tracer, path, surface, material.base.color, shown) +
             keep(lit, path.weight * direct.color);
    if (scene.materials.glows.size > 0)
      color += path.weight * glow_at(scene, path.ray, hit, surface, 0, hit.found());
    accumulator.add(Channel::intensity, path.slot,
                    path.weight.x * select(shown, material.base.light, direct.intensity), lit | shown);
    branch_classic(tracer, path, hit, surface, material.base, boundary, media, solid);
  }
  accumulator.add(Channel::red, path.slot, color, active);
}

}  // namespace raytrace::RAYTRACE_ISA
