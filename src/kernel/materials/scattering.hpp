// How a surface divides light among four lobes: the coat's reflection, the gloss (mirror, metal and the
// glass's reflection), the passage through glass, and the matte rest. Each lobe is sampled on its own.
#pragma once

#include "material.hpp"
#include "media.hpp"
#include "optics.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A direction in which a lobe sends the ray on.
struct Bounce {
  Vec direction;
  Vec weight;     ///< the lobe's value × cosine / density
  Float density;  ///< by solid angle, or `certain`
};

/// The power heuristic's share for a sample of a light, against one of a lobe with this density.
/// `spread` is one over the light's density: zero for a light that no bounce can find.
RAYTRACE_INLINE Float light_share(Float spread, Float lobe_density) {
  return 1 / (1 + square(spread * lobe_density));
}

/// The facet of the coat or the gloss that a ray meets. Where the surface is smooth, it is the surface.
class Facet {
 public:
  RAYTRACE_INLINE Facet(const Vec& normal, const Vec& view, Float roughness, Mask rough, const Point2& random)
      : surface_(normal), view_(view), normal_(normal), roughness_(roughness), rough_(rough) {
    if (any(rough)) normal_ = select(rough, facets().sample(random), normal);
  }

  RAYTRACE_INLINE Float cosine() const { return dot(view_, normal_); }

  RAYTRACE_INLINE Bounce mirrored(const Vec& share) const {
    const Vec direction = renormalize(reflect(-view_, normal_));
    if (none(rough_)) return {direction, share, certain};
    return {direction, share * select(rough_, facets().unshadowed(dot(direction, surface_)), 1),
            select(rough_, facets().mirrored_density(normal_), certain)};
  }

  /// No light is sampled through glass, so the result counts as certain.
  RAYTRACE_INLINE Bounce passed(const Vec& share, const Boundary& boundary) const {
    Vec direction = refract(-view_, normal_, boundary.eta);
    // A pane sends on the mirror image of its reflection, which is the ray itself if the pane is smooth.
    if (any(boundary.pane))
      direction = select(boundary.pane, reflect(reflect(-view_, normal_), surface_), direction);
    direction = normalize(direction);
    const Mask blurred = rough_ & (boundary.pane | ~equal(boundary.eta, 1));
    if (none(blurred)) return {direction, share, certain};
    return {direction, share * select(blurred, facets().unshadowed(-dot(direction, surface_)), 1), certain};
  }

 private:
  RAYTRACE_INLINE Microfacets facets() const { return {surface_, view_, roughness_}; }

  Vec surface_, view_, normal_;
  Float roughness_;
  Mask rough_;
};

struct Lobes {
  Vec view;    ///< toward where the ray came from
  Vec normal;  ///< for coat, gloss and glass
  Vec color;
  Boundary boundary;

  // Shares of the light; with `matte` as white, they add up to 1.
  Vec matte;
  Float coat, glass, mirror, metal;

  Float roughness, coat_roughness;
  Mask rough, rough_coat;
  Mask softened;

  /// Seen from a matte or rough surface, a sharp glint of a sun or a point would be a speck of noise that no
  /// number of samples removes, and in a mirror would be lost. So these lanes blur such glints, which keeps
  /// their light (Kaplanyan and Dachsbacher 2013).
  RAYTRACE_INLINE void soften(Mask mask) {
    softened = mask & (coat + glass + mirror + metal > 0) & ~boundary.buried;
  }

  /// The gloss of a facet that is seen at this cosine, and the share that its glass lets in.
  struct Split {
    Vec gloss;
    Float passing;
  };

  RAYTRACE_INLINE Split split(Float cosine) const {
    Split result{grey(mirror), 0};
    if (any(glass > 0)) {
      const Float reflected = glass * fresnel(cosine, boundary.eta, boundary.pane);
      result = {grey(mirror + reflected), glass - reflected};
    }
    if (any(metal > 0))
      result.gloss = mul_add(mix(color, grey(1), grazing_share(cosine)), metal, result.gloss);
    return result;
  }

  /// Pi × cosine × the rough lobes' value toward a light, each by its `light_share`.
  RAYTRACE_OUTLINE Vec highlight(const Vec& toward, Float spread, float glint_spread) const {
    constexpr float softened_roughness = 0.35F;
    const Mask blurred = softened & equal(spread, 0);
    spread = keep(~blurred, max(spread, glint_spread));
    const Vec facet = normalize(view + toward);
    const auto lobe = [&](Mask lanes, Float lobe_roughness) {
      const Microfacets facets(normal, view, max(lobe_roughness, keep(blurred, Float(softened_roughness))));
      const Float density = facets.mirrored_density(facet);
      const Float cosine = dot(normal, toward);
      return keep(lanes & (cosine > 0),
                  pi * density * facets.unshadowed(cosine) * light_share(spread, density));
    };
    Vec sum = grey(0);
    if (any(rough | blurred)) sum = split(dot(view, facet)).gloss * lobe(rough | blurred, roughness);
    if (any(rough_coat | blurred)) sum += grey(coat * lobe(rough_coat | blurred, coat_roughness));
    return sum;
  }
};

/// A shading normal can face away from the ray, or mirror it into the surface. The true normal cannot.
RAYTRACE_INLINE Vec usable_normal(const SceneData& scene, const Surface& surface, const Vec& direction) {
  if (scene.geometry.corner_normals.size == 0 && scene.materials.texture_slots.size == 0)
    return surface.normal;
  const Mask usable =
      (dot(direction, surface.shading) < 0) & (dot(reflect(direction, surface.shading), surface.normal) > 0);
  return select(usable, surface.shading, surface.normal);
}

RAYTRACE_INLINE Lobes lobes_of(const MaterialValues& material, const Boundary& boundary, const Vec& normal,
                               const Vec& direction, Mask mask) {
  const auto& [base, finish] = material;
  const Mask present = mask & ~boundary.buried;
  // As in glTF, the coat has an index of 1.5, and what it reflects of the view is lost to the layers below.
  const Mask coated = present & (finish.coat > 0);
  const Float coat =
      any(coated) ? keep(coated, finish.coat * mix(0.04F, 1, grazing_share(-dot(direction, normal)))) : 0;
  const Float under = keep(present, 1 - coat);
  const Float glass = under * base.transparent;
  const Float mirror = (under - glass) * base.specular;
  const Float rest = under - glass - mirror;
  const Float metal = rest * finish.metal;
  return {-direction,
          normal,
          select(boundary.buried, grey(1), base.color),
          boundary,
          base.color * max(rest - metal, 0),
          coat,
          select(boundary.buried, 1, glass),
          mirror,
          metal,
          finish.roughness,
          finish.coat_roughness,
          (glass + mirror + metal > 0) & (finish.roughness >= least_roughness),
          (coat > 0) & (finish.coat_roughness >= least_roughness),
          no_lanes()};
}

RAYTRACE_INLINE Bounce matte_bounce(const Vec& share, const Vec& normal, Point2 random) {
  const Vec local = cosine_direction(random);
  return {basis_around(normal).combine(local), share, local.z * (1 / pi)};
}

}  // namespace raytrace::RAYTRACE_ISA
