// The light that reaches a surface straight from suns, lamps and the sky.
#pragma once

#include "emitters.hpp"
#include "light_tree.hpp"
#include "shadow.hpp"
#include "sky.hpp"
#include "sun.hpp"

namespace raytrace::RAYTRACE_ISA {

enum class Lighting {
  bouncing,   ///< `path`: the matte lobe's bounce finds the sky, and lamps behind glass
  gathering,  ///< `recursive`: one more ray looks for them, straight through glass
  shadowed,   ///< for a shadow catcher: light that is sampled, less its shadows
  open,       ///< the same light as if nothing were in the way
};

/// A packet of points that light falls on.
struct ShadingPoint {
  Surface surface;
  Bsdf bsdf;
  const Media* media;
  Draws draws;
  Vec origin;  ///< of rays toward the light
  Mask matte, glossy;
  /// Seen from a matte or rough surface, a sharp glint of a sun or a point would be a speck of noise that no
  /// number of samples removes. So these lanes blur such glints (Kaplanyan and Dachsbacher 2013).
  Mask softened;
  Float total_importance;  ///< see `picked_inverse_pdf`
  Vec light;               ///< what the matte and rough lobes send toward the viewer

  /// Follows the setting of `surface`, `lobes`, `media` and `draws`.
  RAYTRACE_INLINE void open(Mask mask, Mask soften) {
    softened = soften & (bsdf.coat + bsdf.glass + bsdf.mirror + bsdf.metal > 0) & ~bsdf.boundary.buried;
    origin = surface.in_front() + surface.bulge;
    matte = mask & (largest(bsdf.matte) > 0);
    glossy = mask & (bsdf.rough | bsdf.rough_coat | softened);
    total_importance = 0;
    light = grey(0);
  }
  RAYTRACE_INLINE Mask lit() const { return matte | glossy; }

  /// Pi × cosine × the rough lobes' value toward a light, each by its MIS weight.
  RAYTRACE_OUTLINE Vec highlight(const LightSample& sample) const {
    const Mask blurred = softened & equal(sample.inverse_pdf, 0);
    const Float inverse_pdf = keep(~blurred, max(sample.inverse_pdf, sample.glint_inverse_pdf));
    const Float least = keep(blurred, Float(0.35F));
    Bsdf soft = bsdf;
    soft.roughness = max(soft.roughness, least);
    soft.coat_roughness = max(soft.coat_roughness, least);
    soft.rough |= blurred;
    soft.rough_coat |= blurred;
    const auto weighed = [&](const BsdfValue& lobe) {
      return lobe.value * (pi * light_mis_weight(inverse_pdf, lobe.pdf));
    };
    return weighed(soft.evaluate(Lobe::specular, sample.direction)) +
           weighed(soft.evaluate(Lobe::coat, sample.direction));
  }

  /// All lights use one point. Flipping its bits keeps it stratified, and keeps their noise from adding up.
  RAYTRACE_INLINE Point2 random_for(int light_number) {
    const Point2 point = draws.light();
    if (light_number == 0) return point;
    const auto flipped = [light_number](Float x, std::uint32_t golden) {
      return unit_float(to_int(x * 0x1p24F) << 8 ^ static_cast<std::uint32_t>(light_number) * golden);
    };
    return {flipped(point.x, 0xC13FA9A9), flipped(point.y, 0x91E10DA5)};
  }
};

template <Lighting lighting>
class DirectLight {
 public:
  /// Fills each point's `light`. Returns the number of rays that it cast.
  RAYTRACE_OUTLINE static int shine(const SceneData& scene, Span<ShadingPoint> points) {
    DirectLight direct(scene, points);
    if (direct.size_ > 0) direct.add_all();
    return direct.rays_;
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
  RAYTRACE_INLINE bool shares_lamps() const {
    return lighting == Lighting::bouncing || (lighting == Lighting::gathering && scene_.lights.need_finding);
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
      add(shares_lamps(), [&](ShadingPoint& at) { return sample_lamp(at, turn); });
    if (has_map(lights.sky))
      add(shares_sky, [&](ShadingPoint& at) {
        return SkyLight{lights.sky}.sample(at.origin, [&] { return at.draws.sky(); });
      });

    const bool sky_is_left = lights.sky.shines && (shares_sky || !has_map(lights.sky));
    if (lighting == Lighting::bouncing || !(sky_is_left || shares_lamps())) return;
    const int parts = points_[0]->draws.at_first_surface() ? lights.gathering_rays : 1;
    for (int part = 0; part < parts; ++part) gather(part, parts);
  }

  RAYTRACE_INLINE LightSample sample_lamp(ShadingPoint& at, int turn) const {
    const Lights& lights = scene_.lights;
    const bool picks = lights.tree != nullptr;
    const Pick pick =
        picks ? pick_emitter(lights, at.origin, at.surface.shading, at.draws.lamp_choice(), at.lit())
              : Pick{turn, 1, 0};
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
    // What each lobe would get with nothing in the way.
    struct {
      Vec matte, glossy;
      Float limit;
      Mask unfindable;
    } open[wave_packets];
    const int size = size_;
    for (int i = 0; i < size; ++i) {
      ShadingPoint& at = *points_[i];
      const LightSample sample = sample_at(at);
      const Float cosine = dot(at.surface.shading, sample.direction);
      const Float share =
          shared_with_matte ? cosine * light_mis_weight(sample.inverse_pdf, cosine * (1 / pi)) : cosine;
      aim(i, sample.direction, sample.limit, at.lit() & (cosine > 0) & (largest(sample.light) > 0));
      open[i].matte = sample.light * at.bsdf.matte * share;
      if (any(at.glossy)) open[i].glossy = sample.light * at.highlight(sample);
      open[i].limit = sample.limit;
      open[i].unfindable = equal(sample.inverse_pdf, 0);
    }
    cast_shadow_rays();
    for (int i = 0; i < size; ++i) {
      ShadingPoint& at = *points_[i];
      // Where a bounce can find the light through glass, a straight ray would count it twice.
      const Mask through_glass = lighting == Lighting::bouncing ? open[i].unfindable : all_lanes();
      const Shadow shadow = shadow_of(scene_, probes_[i], open[i].limit, *at.media, masks_[i], through_glass);
      at.light += keep(masks_[i], open[i].matte * shadow.filter);
      if (any(at.glossy))
        at.light +=
            keep(masks_[i] & at.glossy & (shadow.clear | open[i].unfindable), open[i].glossy * shadow.filter);
    }
  }

  /// Sends one of `parts` rays from the matte lobe, for the light that sampling misses or finds badly.
  RAYTRACE_INLINE void gather(int part, int parts) {
    const SkyData& sky = scene_.lights.sky;
    Float pdfs[wave_packets];
    for (int i = 0; i < size_; ++i) {
      const ShadingPoint& at = *points_[i];
      const BsdfSample bounce = diffuse_sample(grey(1), at.surface.shading, at.draws.gathering(part, parts));
      aim(i, bounce.direction, endless, at.matte);
      pdfs[i] = bounce.pdf;
    }
    if (shares_lamps()) {
      intersect<Find::nearest>(scene_.geometry, {probes_, size_});
    } else {
      cast_shadow_rays();
    }
    for (int i = 0; i < size_; ++i) {
      ShadingPoint& at = *points_[i];
      const Vec& direction = probes_[i].ray.direction;
      Vec radiance = sky_radiance(sky, direction);
      if (has_map(sky))
        radiance =
            radiance * (1 - light_mis_weight(SkyLight{sky}.inverse_pdf({probes_[i].ray, at.matte}), pdfs[i]));
      radiance =
          shares_lamps()
              ? lamp_or_sky(at, probes_[i], pdfs[i], radiance)
              : radiance * shadow_of(scene_, probes_[i], endless, *at.media, at.matte, all_lanes()).filter;
      at.light += keep(at.matte, at.bsdf.matte * radiance * (1 / static_cast<float>(parts)));
    }
  }

  RAYTRACE_OUTLINE Vec lamp_or_sky(const ShadingPoint& at, const Probe& probe, Float pdf,
                                   Vec radiance) const {
    const Sight sight = look_through_glass(scene_, probe.ray, probe.hit, endless, *at.media, at.matte);
    const Mask met = at.matte & sight.hit.found();
    if (any(met)) {
      const auto [surface, material] = encounter(scene_, sight.ray, sight.hit, sight.layers_passed, 0, met);
      const Mask lamps = met & material.is_lamp();
      const Float inverse_pdf =
          picked_inverse_pdf(LampLight::inverse_pdf(scene_.lights, {probe.ray, lamps, &surface}),
                             at.total_importance, material.glow());
      radiance =
          select(met, keep(lamps, material.glow() * (1 - light_mis_weight(inverse_pdf, pdf))), radiance);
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
