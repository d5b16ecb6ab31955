// What light does at a boundary: Fresnel, Snell, and GGX microfacets.
// `eta` is the index of refraction on the ray's side over that on the far side.
#pragma once

#include "kernel/core/sampler.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Zero under total internal reflection.
RAYTRACE_INLINE Float refracted_cosine(Float cosine, Float eta) {
  const Float eta2 = square(eta);
  return safe_sqrt(mul_add(eta2, square(cosine), 1 - eta2));
}

/// The reflected share of unpolarised light.
RAYTRACE_INLINE Float fresnel(Float cosine, Float eta) {
  cosine = max(cosine, 1e-6F);
  const Float beyond = refracted_cosine(cosine, eta);
  const Float across = mul_sub(eta, cosine, beyond) / mul_add(eta, cosine, beyond);
  const Float along = mul_sub(eta, beyond, cosine) / mul_add(eta, beyond, cosine);
  return 0.5F * (square(across) + square(along));
}

/// A pane reflects at both faces, again and again.
RAYTRACE_INLINE Float fresnel(Float cosine, Float eta, Mask pane) {
  const Float once = fresnel(cosine, eta);
  return any(pane) ? select(pane, 2 * once / (1 + once), once) : once;
}

/// `normal` faces the ray.
RAYTRACE_INLINE Vec refract(const Vec& direction, const Vec& normal, Float eta) {
  const Float cosine = -dot(direction, normal);
  return mul_add(normal, mul_sub(eta, cosine, refracted_cosine(cosine, eta)), direction * eta);
}

/// How far reflectance has risen from its head-on value toward 1 (Schlick 1994).
RAYTRACE_INLINE Float grazing_share(Float cosine) {
  const Float rest = clamp(1 - cosine, 0, 1);
  return square(square(rest)) * rest;
}

/// A highlight narrower than this roughness gives could not be told from a mirror's, nor held in a float.
constexpr float least_roughness = 0.02F;
/// The pdf of a direction that is not random.
constexpr float delta_pdf = 1e30F;

/// The GGX distribution as seen from one direction, with Smith's height-correlated shadowing.
class Microfacets {
 public:
  /// `view` points away from the surface, on the normal's side.
  RAYTRACE_INLINE Microfacets(const Vec& normal, const Vec& view, Float roughness)
      : normal_(normal), view_(view), alpha_(square(max(roughness, least_roughness))) {
    view_cosine_ = max(dot(normal, view), 1e-6F);
    view_spread_ = spread(view_cosine_);
  }

  /// A facet's normal, as likely as it is visible (Dupuy and Benyoub 2023).
  RAYTRACE_INLINE Vec sample(Point2 random) const {
    const Basis basis = basis_around(normal_);
    const Vec local = basis.project(view_);
    const Vec stretched = normalize({local.x * alpha_, local.y * alpha_, view_cosine_});
    const Vec half = cone_direction(random, 1 + stretched.z) + stretched;
    return basis.combine(normalize({half.x * alpha_, half.y * alpha_, max(half.z, 1e-7F)}));
  }

  /// By solid angle, of the direction into which a sampled facet mirrors the view.
  RAYTRACE_INLINE Float mirrored_pdf(const Vec& facet) const {
    const Vec tilt = cross(normal_, facet);
    const Float root = alpha_ / mul_add(square(alpha_), square(dot(normal_, facet)), dot(tilt, tilt));
    return square(root) / (2 * pi * (view_cosine_ + view_spread_));
  }

  /// The same for the direction into which it refracts the view (Walter et al. 2007).
  RAYTRACE_INLINE Float refracted_pdf(const Vec& facet, const Vec& direction, Float eta) const {
    const Float in = dot(view_, facet);
    const Float out = -dot(direction, facet);
    return mirrored_pdf(facet) * 4 * in * max(out, 0) / max(square(mul_sub(eta, in, out)), tiny);
  }

  /// Of the facets in view, the share that light at this cosine reaches.
  RAYTRACE_INLINE Float unshadowed(Float cosine) const {
    cosine = max(cosine, 0);
    return (view_cosine_ + view_spread_) * cosine /
           mul_add(view_spread_, cosine, spread(cosine) * view_cosine_);
  }

 private:
  RAYTRACE_INLINE Float spread(Float cosine) const { return sqrt(mix(square(cosine), 1, square(alpha_))); }

  Vec normal_, view_;
  Float alpha_, view_cosine_, view_spread_;
};

}  // namespace raytrace::RAYTRACE_ISA
