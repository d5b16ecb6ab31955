// The light that reaches a surface straight from suns, lamps and the sky.
#pragma once

#include "raytrace/kernel/lights/emitters.hpp"
#include "raytrace/kernel/lights/light_tree.hpp"
#include "raytrace/kernel/lights/shadow.hpp"
#include "raytrace/kernel/lights/sky.hpp"

namespace raytrace::RAYTRACE_ISA {

enum class Lighting {
  bouncing,   ///< `path`: the matte lobe's bounce finds the sky, and lamps behind glass
  gathering,  ///< `recursive`: one more ray looks for them, straight through glass
  shadowed,   ///< for a shadow catcher: light that is sampled, less its shadows
  open,       ///< the same light as if nothing were in the way
};

template <Lighting lighting>
class DirectLight {
 public:
  RAYTRACE_INLINE DirectLight(const SceneData& scene, const Surface& surface, const Lobes& lobes,
                              const Media& media, Draws& draws, Mask mask)
      : scene_(scene),
        lobes_(lobes),
        media_(media),
        draws_(draws),
        origin_(surface.in_front() + surface.bulge),
        normal_(surface.shading),
        matte_(mask & (largest(lobes.matte) > 0)),
        glossy_(mask & (lobes.rough | lobes.rough_coat)) {}

  /// What the matte and rough lobes send toward the viewer. Counts the rays that it casts.
  RAYTRACE_INLINE Vec total(std::uint64_t& rays) {
    if (none(matte_ | glossy_)) return sum_;
    const Lights& lights = scene_.lights;
    for (int sun = 0; sun < lights.suns.size; ++sun) {
      add(sample_sun(lights.suns.items[sun], [&] { return random(sun); }), matte_ | glossy_, false);
    }
    if (lights.emitters.size > 0) add_lamps();
    if (has_map(lights.sky)) add(sample_sky(lights.sky, draws_.sky()), matte_ | glossy_, shares_sky);
    const bool sky_is_left = lights.sky.shines && (shares_sky || !has_map(lights.sky));
    if (lighting != Lighting::bouncing && any(matte_) && (sky_is_left || shares_lamps())) {
      const int parts = draws_.at_first_surface() ? lights.gathering_rays : 1;
      for (int part = 0; part < parts; ++part)
        gather(draws_.gathering(part, parts), 1.0F / static_cast<float>(parts));
    }
    rays += rays_;
    return sum_;
  }

 private:
  // Whether the matte lobe's own ray finds these lights too, so that the two must share them.
  static constexpr bool shares_sky = lighting == Lighting::bouncing || lighting == Lighting::gathering;
  RAYTRACE_INLINE bool shares_lamps() const {
    return lighting == Lighting::bouncing || (lighting == Lighting::gathering && scene_.lights.need_finding);
  }

  /// All lights use one point. Flipping its bits keeps it stratified, and keeps their noise from adding up.
  RAYTRACE_INLINE Point2 random(int light) {
    const Point2 point = draws_.light();
    if (light == 0) return point;
    const auto flipped = [light](Float x, std::uint32_t golden) {
      return unit_float(to_int(x * 0x1p24F) << 8 ^ static_cast<std::uint32_t>(light) * golden);
    };
    return {flipped(point.x, 0xC13FA9A9), flipped(point.y, 0x91E10DA5)};
  }

  RAYTRACE_INLINE void add_lamps() {
    const Lights& lights = scene_.lights;
    Pick pick{0, 1};
    Mask mask = matte_ | glossy_;
    if (lights.tree != nullptr) {
      pick = pick_emitter(lights, origin_, normal_, draws_.lamp_choice(), mask);
      mask = pick.chance > 0;
      if (none(mask)) return;
    }
    for (int turn = 0; turn < (lights.tree != nullptr ? 1 : lights.emitters.size); ++turn) {
      const Int row = lights.tree != nullptr ? pick.row : turn;
      const auto emitter =
          lights.tree != nullptr ? fetch(lights.emitters, row, mask) : one_row(lights.emitters, turn);
      LightSample sample =
          sample_emitter(scene_, emitter, row, origin_, random(lights.suns.size + turn), mask);
      if (lights.tree != nullptr) sample.light = sample.light / pick.chance;
      add(sample, mask, shares_lamps());
    }
  }

  RAYTRACE_INLINE void add(const LightSample& sample, Mask mask, bool shared_with_matte) {
    const Float cosine = dot(normal_, sample.direction);
    mask &= (cosine > 0) & (largest(sample.light) > 0);
    if (none(mask)) return;
    // Where a bounce can find the light through glass, a straight ray would count it twice.
    const Mask unfindable = equal(sample.spread, 0);
    const Shadow shadow = shadow_along({origin_, sample.direction}, sample.limit, mask,
                                       lighting == Lighting::bouncing ? unfindable : all_lanes());
    const Vec arriving = sample.light * shadow.filter;
    const Float share = shared_with_matte ? light_share(sample.spread, cosine * (1 / pi)) : 1;
    sum_ += keep(mask, arriving * lobes_.matte * (cosine * share));
    const Mask shining = mask & glossy_ & (shadow.clear | unfindable);
    if (any(shining)) sum_ += keep(shining, arriving * lobes_.highlight(sample.direction, sample.spread));
  }

  RAYTRACE_INLINE Shadow shadow_along(const Ray& ray, Float limit, Mask mask, Mask through_glass) {
    if (lighting == Lighting::open) return {grey(1), mask};
    rays_ += count(mask);
    return cast_shadow(scene_, ray, limit, media_, mask, through_glass);
  }

  /// Sends one ray from the matte lobe, for the light that sampling misses or finds badly.
  RAYTRACE_INLINE void gather(Point2 random, float share) {
    const SkyData& sky = scene_.lights.sky;
    const Bounce bounce = matte_bounce(lobes_.matte * share, normal_, random);
    const Ray ray{origin_, bounce.direction};
    Vec radiance = sky_radiance(sky, ray.direction);
    if (has_map(sky))
      radiance = radiance * (1 - light_share(sky_spread(sky.map, ray.direction), bounce.density));
    if (!shares_lamps()) {
      sum_ += keep(matte_, bounce.weight * radiance * shadow_along(ray, endless, matte_, all_lanes()).filter);
      return;
    }
    rays_ += count(matte_);
    const Sight sight = look_through_glass(scene_, ray, endless, media_, matte_);
    const Mask met = matte_ & sight.hit.found();
    if (any(met)) {
      const auto [surface, material] = encounter(scene_, sight.ray, sight.hit, 0, met);
      const Mask lamps = met & material.is_lamp();
      const Float spread = lamp_spread(scene_, origin_, sight.hit, surface, lamps);
      radiance =
          select(met, keep(lamps, material.glow() * (1 - light_share(spread, bounce.density))), radiance);
    }
    sum_ += keep(matte_, bounce.weight * radiance * sight.filter);
  }

  const SceneData& scene_;
  const Lobes& lobes_;
  const Media& media_;
  Draws& draws_;
  Vec origin_, normal_;
  Mask matte_, glossy_;
  Vec sum_ = grey(0);

  int rays_ = 0;
};

}  // namespace raytrace::RAYTRACE_ISA
