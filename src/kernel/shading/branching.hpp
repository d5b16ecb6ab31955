// From a hit to its BSDF, and from that to the paths that go on. Paths, surveys and photons all share it.
#pragma once

#include <new>

#include "filter_guides.hpp"
#include "kernel/lights/lessons.hpp"
#include "kernel/lights/shading_point.hpp"
#include "roulette.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A path keeps one wavelength all its way, so it need not carry it.
RAYTRACE_INLINE Int wavelength_of(const Materials& materials, const Path& path) {
  const Float random = path.sampler.pair(Purpose::wavelength, 0).x;
  return to_int(random * to_float(materials.spectrum.size)) *
         static_cast<int>(sizeof(Wavelength) / sizeof(float));
}

/// Sets the point's surface, media and random numbers, and returns its material.
RAYTRACE_INLINE MaterialValues meet_surface(const SceneData& scene, const PathPacket& paths, Hit& hit,
                                            Mask mask, ShadingPoint& at) {
  const Path& path = paths.path;
  at.media = &paths.media;
  // Built in place: compilers would otherwise store these large values twice.
  ::new (&at.surface) Surface(surface_at(scene, path.ray, hit, path.history.layers_passed(), mask));
  return material_at(scene, path.ray, hit, beam_width(scene.camera, path, hit.distance), mask, at.surface);
}

RAYTRACE_INLINE void make_bsdf(const SceneData& scene, const Path& path, const MaterialValues& material,
                               Mask mask, ShadingPoint& at) {
  const Materials& materials = scene.materials;
  const Mask glass = mask & material.is_glass();
  Boundary boundary = Boundary::absent();
  if (any(glass)) {
    const Float shift = materials.dispersions.size > 0
                            ? gather(&materials.spectrum.items->shift, wavelength_of(materials, path))
                            : 0;
    boundary = boundary_at(scene, at.surface, *at.media, glass, shift);
  }
  ::new (&at.bsdf) Bsdf(bsdf_of(material, boundary, usable_normal(scene, at.surface, path.ray.direction),
                                at.surface.shading, path.ray.direction, mask));
  if (materials.has_dense_media) [[unlikely]]
    at.bsdf.diffuse_passage(glass & path.history.is(History::immersed) & ~boundary.pane & ~boundary.buried);
  if (any(at.bsdf.rough | at.bsdf.rough_coat)) [[unlikely]]
    at.bsdf.restore_energy(materials);
}

/// Rough glass with no matte part.
RAYTRACE_INLINE Mask is_frosted(const SceneData& scene, const ShadingPoint& at, Mask mask) {
  if (!scene.materials.has_rough_glass || scene.photons.are_wide) return no_lanes();
  mask &= at.bsdf.rough & (at.bsdf.glass > 0) & equal(largest(at.bsdf.matte + at.bsdf.translucent), 0);
  return mask & ~has_flag(scene.materials, at.surface.material, dense_medium, mask);
}

/// How far the surface's normal turns across a beam of this width.
RAYTRACE_OUTLINE Float normal_spread(const SceneData& scene, const Ray& ray, const Hit& hit,
                                     const Surface& surface, Float width, Mask mask) {
  const Basis around = basis_around(surface.normal);
  const auto normal_at = [&](const Vec& point) {
    const Face face = ask_model<FaceQuery>(scene.geometry, scene.geometry.world, {point, ray.direction},
                                           {0, 0, hit.shape, hit.copy}, mask);
    return surface_of(scene.geometry, face, -surface.normal).shading;
  };
  const Vec here = scene.materials.texture_slots.size > 0 ? normal_at(surface.point) : surface.shading;
  const Vec first_turn = normal_at(mul_add(around.x, width, surface.point)) - here;
  const Vec second_turn = normal_at(mul_add(around.y, width, surface.point)) - here;
  constexpr float bumps = 0.01F;  // a guess for a normal map, whose texels are about as wide as the beam
  const Float turn = sqrt(max(dot(first_turn, first_turn), dot(second_turn, second_turn)));
  return turn / max(-dot(ray.direction, surface.normal), 0.25F) +
         keep(largest(abs(surface.shading - here)) > 0, Float(bumps));
}

/// Notes how the surface spreads the path's beam, if the scene tracks that.
RAYTRACE_INLINE void follow_beam(const SceneData& scene, const Path& path, const Hit& hit,
                                 const MaterialValues& material, Mask mask, ShadingPoint& at) {
  if (!scene.tracks_cones) return;
  // Once a path has read the photon map, that holds its glints.
  mask &=
      ~path.history.is(History::gathered) &
      (material.finish.coat + material.base.transparent + material.base.specular + material.finish.metal > 0);
  at.beam_width = mul_add(path.cone.angle, hit.distance, path.cone.width);
  at.normal_spread = 0;
  if (any(mask)) [[unlikely]]
    at.normal_spread = keep(mask, normal_spread(scene, path.ray, hit, at.surface, at.beam_width, mask));
}

/// A highlight that is far narrower than the beam would slip between the samples, so a rough lobe widens to a
/// part of that (Kaplanyan et al. 2016). It stays as sharp as it was to photons.
RAYTRACE_INLINE Float widened(Float roughness, Float normal_spread, float sharp) {
  const Float wide = sqrt(sqrt(square(square(roughness)) + square(0.25F * normal_spread)));
  return select(roughness < least_roughness, roughness, max(min(wide, 0.99F * sharp), roughness));
}

/// For walks that take no light: makes a shading point of the hits, and returns the lanes that are not on
/// lamps.
RAYTRACE_INLINE Mask meet_scatterer(Tracer& tracer, const PathPacket& paths, Hit& hit, ShadingPoint& at) {
  const Path& path = paths.path;
  Mask mask = hit.found();
  at.draws.start(path.sampler, path.history.steps());
  const MaterialValues material = meet_surface(tracer.scene, paths, hit, mask, at);
  skip_hidden(tracer, path, paths.media, hit, at.surface, mask & material.is_lamp());
  mask &= ~material.is_lamp();
  follow_beam(tracer.scene, path, hit, material, mask, at);
  make_bsdf(tracer.scene, path, material, mask, at);
  return mask;
}

enum class Walk {
  recursive,  ///< diffuse lobes end a path
  path,
  lookout,  ///< only smooth lobes go on
  survey,   ///< only sharp lobes go on
  photons,  ///< likewise, from the light
};

/// Leaves the paths that go on from a surface on the stack.
template <Walk walk>
class Branching {
 public:
  /// `back_importance` is `total_importance` for the far side.
  RAYTRACE_INLINE static void run(Tracer& tracer, const Path& path, const Hit& hit, ShadingPoint& at,
                                  Float back_importance, Mask mask) {
    const Bsdf& bsdf = at.bsdf;
    const Mask may_scatter = mask & (path.history.bounces() < tracer.scene.depth);
    Roulette roulette(at.draws, walk == Walk::photons ? least_photon_weight : tracer.scene.least_weight);
    const Point2 random =
        walk == Walk::path || any(bsdf.rough | bsdf.rough_coat) ? at.draws.bounce() : Point2{0, 0};
    Branching branching(tracer, path, hit, at, back_importance);
    const auto choose = [&](Lobe lobe, Vec& weight) RAYTRACE_INLINE_LAMBDA {
      Mask lanes = lobe == Lobe::transmission ? may_scatter | (mask & ~bsdf.boundary.bends()) : may_scatter;
      if (walk == Walk::survey || walk == Walk::photons) lanes &= bsdf.is_sharp(lobe);
      if (walk == Walk::lookout) lanes &= ~bsdf.spreads(lobe);
      return roulette.play(weight, lanes);
    };
    bsdf.sample<walk == Walk::path>(
        path.weight, random, choose,
        [&](Lobe lobe, const BsdfSample& sample, Mask lanes) RAYTRACE_INLINE_LAMBDA {
          if (lobe == Lobe::diffuse || lobe == Lobe::translucent)
            return branching.diffuse(lobe, sample, lanes);
          lanes &= largest(sample.weight) > 0;
          return lobe == Lobe::transmission ? branching.transmit(sample, lanes)
                                            : branching.reflect(lobe, sample, lanes);
        });
  }

 private:
  static constexpr float least_photon_weight = 0.2F;

  RAYTRACE_INLINE Branching(Tracer& tracer, const Path& path, const Hit& hit, ShadingPoint& at,
                            Float back_importance)
      : tracer_(tracer), path_(path), hit_(hit), at_(at), back_importance_(back_importance) {}

  RAYTRACE_INLINE bool tracks_cone() const {
    return walk != Walk::survey && walk != Walk::photons && tracer_.scene.tracks_cones;
  }
  RAYTRACE_INLINE Mask gathered() const {
    return walk == Walk::path ? path_.history.is(History::gathered) : no_lanes();
  }

  /// The path after a glossy lobe, but for its origin and what it has passed. `leverage` is how much its
  /// direction turns with the normal.
  RAYTRACE_INLINE Path glossy(Lobe lobe, BsdfSample sample, const Vec& start, History history, Mask turned,
                              Float leverage) const {
    const Mask received = walk == Walk::photons ? no_lanes() : turned & at_.receives(lobe, gathered());
    sample.pdf = select(received, sample.pdf, delta_pdf);
    const Mask reads_map =
        walk == Walk::path ? received & glossy_reads_photons(tracer_.scene, gathered()) : no_lanes();
    history = history.after_turn(turned, reads_map, at_.bsdf.is_sharp(lobe),
                                 is_frosted(tracer_.scene, at_, turned));
    if (walk == Walk::photons) history = history.with(History::frosted, turned & at_.bsdf.spreads(lobe));
    const Float roughness = lobe == Lobe::coat ? at_.bsdf.coat_roughness : at_.bsdf.roughness;
    history = history.with(History::scattered, roughness >= imaging_roughness);
    Path next = continued(path_, hit_, start, sample, history,
                          lobe == Lobe::transmission ? back_importance_ : at_.total_importance);
    if (tracks_cone()) {
      next.cone = {at_.beam_width,
                   mul_add(mul_add(square(roughness), 0.5F, at_.normal_spread), leverage, path_.cone.angle)};
    }
    return next;
  }

  RAYTRACE_INLINE void reflect(Lobe lobe, const BsdfSample& sample, Mask lanes) const {
    tracer_.waiting.push(
        glossy(lobe, sample, at_.surface.in_front(), path_.history.after_reflecting(), all_lanes(), 2),
        *at_.media, lanes);
  }

  RAYTRACE_INLINE void transmit(BsdfSample sample, Mask lanes) const {
    const Boundary& boundary = at_.bsdf.boundary;
    const Mask straight = at_.bsdf.passes_straight();
    History history = path_.history.after_passing(at_.surface, boundary.bends());
    // Radiance counts over the square of the index, so the power that makes it does too.
    if (walk == Walk::photons) sample.weight = sample.weight * square(select(boundary.pane, 1, boundary.eta));
    if (const Mask split = lanes & boundary.disperses & ~history.is(History::tinted); any(split)) {
      const Materials& materials = tracer_.scene.materials;
      const Int at = wavelength_of(materials, path_);
      const Vec3<float>& color = materials.spectrum.items->color;
      sample.weight =
          sample.weight *
          select(split, {gather(&color.x, at), gather(&color.y, at), gather(&color.z, at)}, grey(1));
      history = history.with(History::tinted, split);
    }
    Path next = glossy(Lobe::transmission, sample, at_.surface.beyond(), history, ~straight,
                       keep(~straight, abs(1 - boundary.eta)));
    if (any(straight)) {
      // Shadow rays pass here too, so the path goes on sharing the light with them.
      next.pdf = select(straight, path_.pdf, next.pdf);
      next.total_importance = select(straight, path_.total_importance, next.total_importance);
      next.passed = keep(straight, path_.passed + hit_.distance);
    }
    push_beyond(next, lanes, lanes);
  }

  RAYTRACE_INLINE void diffuse(Lobe lobe, const BsdfSample& sample, Mask lanes) const {
    const History history = path_.history.after_reflecting().after_diffusing();
    if (lobe == Lobe::diffuse) {
      Path next = continued(path_, hit_, at_.origin, sample, history, at_.total_importance);
      if (uses_guides(tracer_.scene.learned)) lanes = guide(next, lanes);
      tracer_.waiting.push(next, *at_.media, lanes);
    } else {
      push_beyond(continued(path_, hit_, at_.surface.behind(), sample, history.without(History::immersed),
                            back_importance_),
                  lanes, lanes & at_.bsdf.boundary.is_glass);
    }
  }

  /// Draws a matte lobe's ray again. Returns the lanes that go on.
  RAYTRACE_INLINE Mask guide(Path& next, Mask lanes) const {
    const Learned& learned = tracer_.scene.learned;
    const GuidedRay ray =
        guided_ray(learned, at_.surface, at_.bsdf.diffuse_normal, at_.draws.bounce(), lanes);
    if (learned.lessons != nullptr) [[unlikely]]
      next.slot =
          note_bounces(*learned.lessons, at_.surface, at_.cell, ray, next.weight, grey(0), next.slot, lanes);
    next.ray.direction = ray.direction;
    next.pdf = ray.cosine_pdf;
    next.weight = next.weight * ray.correction();
    return lanes & (ray.cosine_pdf > 0);
  }

  RAYTRACE_INLINE void push_beyond(const Path& next, Mask lanes, Mask crossing) const {
    Media beyond = *at_.media;
    cross(tracer_.scene, at_.surface, beyond, crossing);
    tracer_.waiting.push(next, beyond, lanes);
  }

  Tracer& tracer_;
  const Path& path_;
  const Hit& hit_;
  ShadingPoint& at_;
  Float back_importance_;
};

}  // namespace raytrace::RAYTRACE_ISA
