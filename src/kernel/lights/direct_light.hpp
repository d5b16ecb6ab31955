// The light that reaches a surface straight from suns, lamps and the sky.
#pragma once

#include "emitters.hpp"
#include "lessons.hpp"
#include "light_tree.hpp"
#include "shading_point.hpp"
#include "shadow.hpp"
#include "sky.hpp"
#include "sun.hpp"

namespace raytrace::RAYTRACE_ISA {

enum class Lighting {
  bouncing,   ///< `path`: the matte lobe's bounce finds the sky, and no shadow ray is bent
  gathering,  ///< `recursive`: one more ray looks for them, straight through glass
  shadowed,   ///< for a shadow catcher: light that is sampled, less its shadows
  open,       ///< the same light as if nothing were in the way
};

template <Lighting lighting>
class DirectLight {
 public:
  /// Adds to each point's `light`. Returns the number of rays that it cast.
  RAYTRACE_OUTLINE static int shine(const SceneData& scene, Span<ShadingPoint> points) {
    DirectLight direct(scene, points);
    if (direct.size_ > 0) direct.add_all();
    return direct.rays_;
  }

  /// Whether rays from the matte lobe look for light too.
  RAYTRACE_INLINE static bool gathers(const Lights& lights) {
    const bool sky_is_left = lights.sky.shines && (shares_sky || !has_map(lights.sky));
    return lighting != Lighting::bouncing && (sky_is_left || shares_lamps(lights));
  }

 private:
  RAYTRACE_INLINE DirectLight(const SceneData& scene, Span<ShadingPoint> points) : scene_(scene) {
    for (ShadingPoint& point : points) {
      points_[size_] = &point;
      probes_[size_].ray.origin = point.origin;
      size_ += any(point.lit()) ? 1 : 0;
    }
  }

  // Whether the matte lobe's own ray finds these lights too, so that the two must share them.
  static constexpr bool shares_sky = lighting == Lighting::bouncing || lighting == Lighting::gathering;
  RAYTRACE_INLINE static bool shares_lamps(const Lights& lights) {
    return lighting == Lighting::bouncing || (lighting == Lighting::gathering && lights.need_finding);
  }

  RAYTRACE_INLINE void add_all() {
    const Lights& lights = scene_.lights;
    for (int sun = 0; sun < lights.suns.size; ++sun) {
      add(false, [&](ShadingPoint& at) {
        return SunLight{lights.suns.items[sun]}.sample(at.origin, [&] { return at.random_for(sun); });
      });
    }
    const int turns = lights.tree != nullptr ? 1 : lights.emitters.size;
    for (int turn = 0; turn < turns; ++turn)
      add(shares_lamps(lights), [&](ShadingPoint& at) { return sample_lamp(at, turn); });
    if (lights.tree != nullptr && scene_.learned.lessons != nullptr) [[unlikely]]
      note_lamps();
    if (has_map(lights.sky))
      add(shares_sky, [&](ShadingPoint& at) {
        return SkyLight{lights.sky}.sample(at.origin, [&] { return at.draws.pair(Purpose::sky); });
      });

    if (!gathers(lights)) return;
    for (int i = 0; i < size_; ++i) points_[i]->sampled_light = points_[i]->light;
    const int parts = points_[0]->draws.at_first_surface() ? lights.gathering_rays : 1;
    for (int part = 0; part < parts; ++part) gather(part, parts);
  }

  RAYTRACE_INLINE Pick pick_lamp(ShadingPoint& at) const {
    const Learned& learned = scene_.learned;
    const bool knows = learned.visibilities != nullptr;
    return pick_emitter(
        scene_.lights, at.origin, at.normal(), at.draws.lamp_choice(), at.lit(), learned.visibilities,
        knows ? row_of(learned.shadowed_regions, lamp_region_of(at.origin, at.draws), at.lit()).row : 0);
  }

  /// Follows the shadow rays toward picked lamps.
  [[gnu::noinline]] void note_lamps() const {
    for (int i = 0; i < size_; ++i) {
      const ShadingPoint& at = *points_[i];
      const Hit& hit = probes_[i].hit;
      Mask blocked = masks_[i] & hit.found();
      if (any(blocked)) blocked &= ~may_pass(scene_, hit, blocked);
      note_sightings(*scene_.learned.lessons, lamp_region_of(at.origin, at.draws), at.lamp_branch, ~blocked,
                     masks_[i]);
    }
  }

  RAYTRACE_INLINE LightSample sample_lamp(ShadingPoint& at, int turn) const {
    const Lights& lights = scene_.lights;
    const bool picks = lights.tree != nullptr;
    const Pick pick = picks ? pick_lamp(at) : Pick{turn, 1, 0, {0, 0}};
    if (picks) at.lamp_branch = pick.branch;
    at.total_importance = pick.total_importance;
    const Mask mask = at.lit() & (pick.chance > 0);
    const auto emitter =
        picks && any(mask) ? fetch(lights.emitters, pick.row, mask) : one_row(lights.emitters, turn);
    LightSample sample = LampLight{scene_, emitter, pick.row, mask}.sample(
        at.origin, [&] { return at.random_for(lights.suns.size + turn); }, pick.total_importance);
    if (picks) sample.light = keep(mask, sample.light / pick.chance);
    return sample;
  }

  RAYTRACE_INLINE void aim(int i, const Vec& direction, Float limit, Mask mask) {
    probes_[i].ray.direction = direction;
    probes_[i].look(limit, mask);
    masks_[i] = mask;
    if (lighting != Lighting::open) rays_ += count(mask);
  }

  RAYTRACE_INLINE void cast_shadow_rays() {
    if (lighting != Lighting::open) intersect<Find::any>(scene_.geometry, {probes_, size_});
  }

  template <class SampleAt>
  RAYTRACE_INLINE void add(bool shared_with_matte, SampleAt sample_at) {
    // With nothing in the way: what the matte lobe would send on, and the light for the glossy ones.
    struct {
      Vec matte, glossy;
      Float limit, inverse_pdf;
    } open[wave_packets];
    const int size = size_;
    for (int i = 0; i < size; ++i) {
      ShadingPoint& at = *points_[i];
      const LightSample sample = sample_at(at);
      const Float pdf = at.diffuse_pdf(sample.direction);
      const Float share = shared_with_matte ? pdf * light_mis_weight(sample.inverse_pdf, pdf) : pdf;
      aim(i, sample.direction, sample.limit, at.lit() & (pdf > 0) & (largest(sample.light) > 0));
      open[i].matte = sample.light * at.albedo() * (share * pi);
      open[i].limit = sample.limit;
      if (any(at.glossy())) {
        open[i].glossy = sample.light;
        open[i].inverse_pdf = sample.inverse_pdf;
      }
    }
    cast_shadow_rays();
    for (int i = 0; i < size; ++i) {
      ShadingPoint& at = *points_[i];
      const Shadow shadow = shadow_of(scene_, probes_[i], open[i].limit, *at.media, at.draws, masks_[i],
                                      lighting == Lighting::bouncing);
      at.light += keep(masks_[i], open[i].matte * shadow.filter);
      // A glossy bounce finds the light through glass by its true way.
      if (const Mask glossy = at.glossy() & masks_[i] & ~shadow.bent; any(glossy)) {
        const Vec light = open[i].glossy * shadow.filter;
        if (any(glossy & (largest(light) > 0)))
          at.light +=
              keep(glossy, light * at.highlight(at.bsdf, probes_[i].ray.direction, open[i].inverse_pdf));
      }
    }
  }

  /// Sends one of `parts` rays from the matte lobe, for the light that sampling misses or finds badly.
  RAYTRACE_INLINE void gather(int part, int parts) {
    const SkyData& sky = scene_.lights.sky;
    const bool is_guided = uses_guides(scene_.learned) && points_[0]->side == Side::front;
    GuidedRay rays[wave_packets];
    for (int i = 0; i < size_; ++i) {
      const ShadingPoint& at = *points_[i];
      const Point2 random = at.draws.gathering(part, parts);
      if (is_guided) {
        rays[i] = guided_ray(scene_.learned, at.surface, at.normal(), random, at.diffuse);
      } else {
        rays[i].direction = at.diffuse_direction(random);
        rays[i].cosine_pdf = at.diffuse_pdf(rays[i].direction);
      }
      aim(i, rays[i].direction, endless, at.diffuse);
    }
    if (shares_lamps(scene_.lights)) {
      intersect<Find::nearest>(scene_.geometry, {probes_, size_});
    } else {
      cast_shadow_rays();
    }
    for (int i = 0; i < size_; ++i) {
      ShadingPoint& at = *points_[i];
      const Vec& direction = probes_[i].ray.direction;
      Vec radiance = sky_radiance(sky, direction);
      if (has_map(sky))
        radiance = radiance * (1 - light_mis_weight(SkyLight{sky}.inverse_pdf({probes_[i].ray, at.diffuse}),
                                                    rays[i].cosine_pdf));
      radiance =
          shares_lamps(scene_.lights)
              ? lamp_or_sky(at, probes_[i], rays[i].cosine_pdf, radiance)
              : radiance *
                    shadow_of(scene_, probes_[i], endless, *at.media, at.draws, at.diffuse, false).filter;
      if (is_guided) {
        radiance = radiance * rays[i].correction();
        if (scene_.learned.lessons != nullptr)
          note_bounces(*scene_.learned.lessons, at.surface, CellVisit::absent(), rays[i], grey(1), radiance,
                       0, at.diffuse);
      }
      at.light += keep(at.diffuse, at.albedo() * radiance * (1 / static_cast<float>(parts)));
    }
  }

  RAYTRACE_OUTLINE Vec lamp_or_sky(const ShadingPoint& at, const Probe& probe, Float pdf,
                                   Vec radiance) const {
    const Sight sight =
        look_through_glass(scene_, probe.ray, probe.hit, endless, *at.media, at.draws, at.diffuse, false);
    const Mask met = at.diffuse & sight.hit.found();
    if (any(met)) {
      const auto [surface, material] = encounter(scene_, sight.ray, sight.hit, sight.layers_passed, 0, met);
      const Mask lamps = met & material.is_lamp();
      const Float inverse_pdf =
          picked_inverse_pdf(LampLight::inverse_pdf(scene_.lights, {probe.ray, lamps, &surface}),
                             at.total_importance, material.glow());
      radiance =
          select(met, keep(lamps, material.glow() * (1 - light_mis_weight(inverse_pdf, pdf))), radiance);
      if (scene_.materials.glows.size > 0) radiance += glow_at(scene_, sight.ray, sight.hit, surface, 0, met);
    }
    return radiance * sight.filter;
  }

  const SceneData& scene_;
  ShadingPoint* points_[wave_packets];
  int size_ = 0;
  int rays_ = 0;
  Mask masks_[wave_packets];
  Probe probes_[wave_packets];
};

}  // namespace raytrace::RAYTRACE_ISA
