// How a surface scatters light. It divides it among lobes, each of which is sampled on its own, so that a
// path may follow several.
#pragma once

#include "facet_albedo.hpp"
#include "kernel/surfaces/media.hpp"
#include "material.hpp"

namespace raytrace::RAYTRACE_ISA {

enum class Lobe {
  diffuse,
  translucent,  ///< diffuse, on the far side
  coat,
  specular,      ///< mirror, metal, and what glass reflects
  transmission,  ///< what glass lets through
};

/// A direction in which a lobe sends the ray on.
struct BsdfSample {
  Vec direction;
  Vec weight;  ///< the lobe's value × cosine / pdf
  Float pdf;   ///< by solid angle, or `delta_pdf`
};

/// A lobe toward a given direction. Both are zero for a smooth one.
struct BsdfValue {
  Vec value;  ///< × cosine
  Float pdf;
};

RAYTRACE_INLINE BsdfSample diffuse_sample(const Vec& weight, const Vec& normal, Point2 random) {
  const Vec local = cosine_direction(random);
  return {basis_around(normal).combine(local), weight, local.z * (1 / pi)};
}

struct Bsdf {
  Vec view;            ///< toward where the ray came from
  Vec normal;          ///< for coat, specular and transmission
  Vec diffuse_normal;  ///< may face away from the view
  Vec color;
  Boundary boundary;

  // Shares of the light. If all is white and smooth, they add up to 1.
  Vec matte, translucent;
  Float coat, glass, mirror, metal;
  Float metal_gain;  ///< what light that meets several facets adds, for each part of the metal's colour

  Float roughness, coat_roughness;
  Mask rough, rough_coat;

  /// Draws a direction from each lobe, the diffuse ones only if asked. `choose(lobe, weight)` first returns
  /// the lanes that want it, and may change the weight; `take(lobe, sample, lanes)` then gets it.
  template <bool with_diffuse, class Choose, class Take>
  RAYTRACE_INLINE void sample(const Vec& weight, Point2 random, Choose choose, Take take) const {
    const auto offer = [&](Lobe lobe, Vec share, auto draw) {
      const Mask lanes = choose(lobe, share);
      if (any(lanes)) take(lobe, draw(share), lanes);
    };
    if (with_diffuse) {
      offer(Lobe::diffuse, weight * matte,
            [&](const Vec& share) { return diffuse_sample(share, diffuse_normal, random); });
      if (any(largest(translucent) > 0)) {
        offer(Lobe::translucent, weight * translucent,
              [&](const Vec& share) { return diffuse_sample(share, -diffuse_normal, random); });
      }
    }
    if (any(coat > 0)) {
      offer(Lobe::coat, weight * coat, [&](const Vec& share) {
        return mirrored(facet(coat_roughness, rough_coat, random), coat_roughness, rough_coat, share);
      });
    }
    if (none(glass + mirror + metal > 0)) return;
    const Vec met = facet(roughness, rough, random);
    const Split shares = split(dot(view, met));
    offer(Lobe::specular, weight * shares.reflected,
          [&](const Vec& share) { return mirrored(met, roughness, rough, share); });
    if (none(shares.transmitted > 0)) return;
    offer(Lobe::transmission, weight * boundary.tint(color) * shares.transmitted,
          [&](const Vec& share) { return transmitted(met, share); });
  }

  RAYTRACE_INLINE BsdfValue evaluate(Lobe lobe, const Vec& direction) const {
    switch (lobe) {
      case Lobe::diffuse: {
        const Float pdf = max(dot(diffuse_normal, direction), 0) * (1 / pi);
        return {matte * pdf, pdf};
      }
      case Lobe::translucent: {
        const Float pdf = max(-dot(diffuse_normal, direction), 0) * (1 / pi);
        return {translucent * pdf, pdf};
      }
      case Lobe::coat:
        return reflection(direction, coat_roughness, rough_coat, [&](Float) { return grey(coat); });
      case Lobe::specular:
        return reflection(direction, roughness, rough, [&](Float cosine) { return split(cosine).reflected; });
      case Lobe::transmission: return transmission(direction);
    }
    __builtin_unreachable();
  }

  /// Of all the lobes together.
  RAYTRACE_INLINE Vec evaluate(const Vec& direction) const {
    return evaluate(Lobe::diffuse, direction).value + evaluate(Lobe::translucent, direction).value +
           evaluate(Lobe::coat, direction).value + evaluate(Lobe::specular, direction).value +
           evaluate(Lobe::transmission, direction).value;
  }

  RAYTRACE_INLINE Float pdf(Lobe lobe, const Vec& direction) const { return evaluate(lobe, direction).pdf; }

  /// Whether a lobe carries photons on.
  RAYTRACE_INLINE Mask is_sharp(Lobe lobe) const {
    if (lobe == Lobe::coat) return coat_roughness < sharp_coat_roughness;
    if (lobe == Lobe::specular) return roughness < sharp_roughness;
    return lobe == Lobe::transmission ? all_lanes() : no_lanes();
  }

  /// Whether a lobe spreads light, so that it has a value toward a light.
  RAYTRACE_INLINE Mask spreads(Lobe lobe) const {
    if (lobe == Lobe::coat) return rough_coat;
    if (lobe == Lobe::specular) return rough;
    return lobe == Lobe::transmission ? blurs_passage() & (glass > 0) : all_lanes();
  }

  /// Whether what passes through the glass goes on as it came.
  RAYTRACE_INLINE Mask passes_straight() const { return ~(boundary.bends() | blurs_passage()); }

  /// Lets these lanes through the glass as if it were matte.
  RAYTRACE_INLINE void diffuse_passage(Mask mask) {
    const Float reflected = glass * fresnel(dot(view, normal), boundary.eta);
    translucent = select(mask, mul_add(boundary.tint(color), glass - reflected, translucent), translucent);
    mirror += keep(mask, reflected);
    glass = keep(~mask, glass);
  }

  /// Gives the rough lobes back the light that is lost between their facets.
  [[gnu::noinline]] void restore_energy(const Materials& materials) {
    const Float cosine = dot(view, normal);
    const float* table = materials.facet_albedos;
    if (any(rough_coat))
      coat = select(rough_coat, coat / facet_albedo(table, 0, cosine, coat_roughness), coat);
    if (none(rough)) return;
    const Float gain = select(rough, 1 / facet_albedo(table, 0, cosine, roughness), 1);
    mirror *= gain;
    metal_gain = gain - 1;
    const Mask solid = rough & (glass > 0) & boundary.bends();
    Float glass_gain = select(boundary.pane, gain, 1);
    if (materials.has_rough_glass && any(solid))
      glass_gain = select(solid, 1 / glass_albedo(table, cosine, roughness, boundary.eta), glass_gain);
    glass *= glass_gain;
  }

  /// What a facet that is seen at some cosine reflects, and what its glass lets in.
  struct Split {
    Vec reflected;
    Float transmitted;
  };

  RAYTRACE_INLINE Split split(Float cosine) const {
    Split result{grey(mirror), 0};
    if (any(glass > 0)) {
      const Float reflected = glass * fresnel(cosine, boundary.eta, boundary.pane);
      result = {grey(mirror + reflected), glass - reflected};
    }
    if (any(metal > 0))
      result.reflected =
          mul_add(mix(color, grey(1), grazing_share(cosine)) * mul_add(color, metal_gain, grey(1)), metal,
                  result.reflected);
    return result;
  }

  /// The normal of the facet that the ray meets. Where the surface is smooth, it is the surface's.
  RAYTRACE_INLINE Vec facet(Float width, Mask is_rough, Point2 random) const {
    return any(is_rough) ? select(is_rough, Microfacets(normal, view, width).sample(random), normal) : normal;
  }

  RAYTRACE_INLINE BsdfSample mirrored(const Vec& met, Float width, Mask is_rough, const Vec& share) const {
    const Vec direction = renormalize(reflect(-view, met));
    if (none(is_rough)) return {direction, share, delta_pdf};
    const Microfacets facets(normal, view, width);
    return {direction, share * select(is_rough, facets.unshadowed(dot(direction, normal)), 1),
            select(is_rough, facets.mirrored_pdf(met), delta_pdf)};
  }

  template <class Reflected>
  RAYTRACE_INLINE BsdfValue reflection(const Vec& direction, Float width, Mask is_rough,
                                       Reflected reflected) const {
    if (none(is_rough)) return {grey(0), 0};
    const Microfacets facets(normal, view, width);
    const Vec met = normalize(view + direction);
    const Float pdf = keep(is_rough & (dot(met, normal) > 0), facets.mirrored_pdf(met));
    const Float cosine = dot(normal, direction);
    return {reflected(dot(view, met)) * keep(cosine > 0, pdf * facets.unshadowed(cosine)), pdf};
  }

  RAYTRACE_INLINE Mask blurs_passage() const { return rough & (boundary.pane | ~equal(boundary.eta, 1)); }

  /// A pane sends on the mirror image of its reflection, which is the ray itself if the pane is smooth.
  RAYTRACE_INLINE BsdfSample transmitted(const Vec& met, const Vec& share) const {
    Vec direction = refract(-view, met, boundary.eta);
    if (any(boundary.pane))
      direction = select(boundary.pane, reflect(reflect(-view, met), normal), direction);
    direction = normalize(direction);
    const Mask blurred = blurs_passage();
    if (none(blurred)) return {direction, share, delta_pdf};
    const Microfacets facets(normal, view, roughness);
    return {direction, share * select(blurred, facets.unshadowed(-dot(direction, normal)), 1),
            select(blurred, transmitted_pdf(facets, met, direction), delta_pdf)};
  }

  RAYTRACE_INLINE Float transmitted_pdf(const Microfacets& facets, const Vec& met,
                                        const Vec& direction) const {
    return select(boundary.pane, facets.mirrored_pdf(met),
                  facets.refracted_pdf(met, direction, boundary.eta));
  }

  RAYTRACE_INLINE BsdfValue transmission(const Vec& direction) const {
    if (none(blurs_passage())) return {grey(0), 0};
    Vec met = normalize(
        select(boundary.pane, view + reflect(direction, normal), mul_add(view, boundary.eta, direction)));
    met = met * select(boundary.pane, 1, copy_sign(1, dot(met, normal)));
    const Microfacets facets(normal, view, roughness);
    const Mask possible = blurs_passage() & (dot(view, met) > 0) & (dot(met, normal) > 0);
    const Float pdf = keep(possible, transmitted_pdf(facets, met, direction));
    const Float cosine = -dot(normal, direction);
    return {boundary.tint(color) *
                keep(cosine > 0, split(dot(view, met)).transmitted * pdf * facets.unshadowed(cosine)),
            pdf};
  }
};

/// A shading normal can face away from the ray, or mirror it into the surface. The true normal cannot.
RAYTRACE_INLINE Vec usable_normal(const SceneData& scene, const Surface& surface, const Vec& direction) {
  if (!scene.geometry.has_smooth_shapes && scene.materials.texture_slots.size == 0) return surface.normal;
  const Mask usable =
      (dot(direction, surface.shading) < 0) & (dot(reflect(direction, surface.shading), surface.normal) > 0);
  return select(usable, surface.shading, surface.normal);
}

RAYTRACE_INLINE Bsdf bsdf_of(const MaterialValues& material, const Boundary& boundary, const Vec& normal,
                             const Vec& diffuse_normal, const Vec& direction, Mask mask) {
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
  const Float diffuse = max(rest - metal, 0);
  const Float through = diffuse * finish.translucent;
  return {.view = -direction,
          .normal = normal,
          .diffuse_normal = diffuse_normal,
          .color = select(boundary.buried, grey(1), base.color),
          .boundary = boundary,
          .matte = base.color * (diffuse - through),
          .translucent = base.color * through,
          .coat = coat,
          .glass = select(boundary.buried, 1, glass),
          .mirror = mirror,
          .metal = metal,
          .metal_gain = 0,
          .roughness = finish.roughness,
          .coat_roughness = finish.coat_roughness,
          .rough = (glass + mirror + metal > 0) & (finish.roughness >= least_roughness),
          .rough_coat = (coat > 0) & (finish.coat_roughness >= least_roughness)};
}

}  // namespace raytrace::RAYTRACE_ISA
