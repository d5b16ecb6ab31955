// Points that light falls on: one side of a surface, or a collision in fog.
#pragma once

#include "kernel/materials/bsdf.hpp"
#include "kernel/materials/phase.hpp"
#include "learned_light.hpp"
#include "light.hpp"
#include "photon_map.hpp"

namespace raytrace::RAYTRACE_ISA {

enum class Side { front, back, volume };

/// The map knows only the light's mean direction, so where all sources are wide, the highlights that the eye
/// may see are left to paths.
RAYTRACE_INLINE Mask glossy_reads_photons(const SceneData& scene, Mask gathered) {
  return scene.photons.are_wide ? gathered : all_lanes();
}

struct ShadingPoint {
  Surface surface;  ///< in fog, only its point
  Bsdf bsdf;        ///< in fog, only its view, matte and diffuse_normal
  const Media* media;
  Draws draws;

  Float beam_width, normal_spread;  ///< set by `follow_beam`

  Side side;
  Vec origin;  ///< of rays toward the light

  Float anisotropy;  ///< of fog
  // The lanes whose lobes take light that is sampled. On the back, `specular` stands for transmission.
  Mask diffuse, specular, coat;

  Float total_importance;         ///< see `picked_inverse_pdf`
  RootBranch<Float> lamp_branch;  ///< set only where a lamp is picked
  Vec light;                      ///< what those lobes send toward the viewer
  Vec sampled_light;  ///< the part of it that no gathering ray found; set only where those are sent
  CellVisit cell;     ///< set by `visit_cache`

  /// Follows the setting of the first four members. In the `gathered` lanes, photons bring what comes by way
  /// of a sharp lobe, so such a lobe takes no light here.
  RAYTRACE_INLINE void open_front(Mask mask, Mask gathered) {
    open(Side::front, surface.in_front() + surface.bulge, mask);
    specular = mask & receives(Lobe::specular, gathered);
    coat = mask & receives(Lobe::coat, gathered);
  }

  RAYTRACE_INLINE void open_back(Mask mask, Mask gathered) {
    open(Side::back, surface.behind(), mask);
    specular = mask & receives(Lobe::transmission, gathered);
  }

  RAYTRACE_INLINE void open_volume(const Vec& point, const Phase& phase, Mask mask) {
    bsdf.view = -phase.heading;
    bsdf.matte = grey(1);
    bsdf.diffuse_normal = grey(0);
    open(Side::volume, point, mask);
    anisotropy = phase.anisotropy;
  }

  /// For shading, on the lit side; zero in fog.
  RAYTRACE_INLINE Vec normal() const { return bsdf.diffuse_normal * sign(); }
  /// Of the diffuse lobe on that side, or of the fog.
  RAYTRACE_INLINE const Vec& albedo() const { return side == Side::back ? bsdf.translucent : bsdf.matte; }

  RAYTRACE_INLINE Mask receives(Lobe lobe, Mask gathered) const {
    return bsdf.spreads(lobe) & ~(gathered & bsdf.is_sharp(lobe));
  }
  /// Closes the glossy lobes that do not read the photon map.
  RAYTRACE_INLINE void keep_photon_readers(const SceneData& scene, Mask gathered) {
    specular &= glossy_reads_photons(scene, gathered);
    coat &= glossy_reads_photons(scene, gathered);
  }
  RAYTRACE_INLINE Mask glossy() const { return specular | coat; }
  RAYTRACE_INLINE Mask lit() const { return diffuse | glossy(); }
  RAYTRACE_INLINE Phase phase() const { return {-bsdf.view, anisotropy}; }

  /// Of the diffuse lobe or the fog, whose value it also is for an albedo of 1.
  RAYTRACE_INLINE Float diffuse_pdf(const Vec& direction) const {
    if (side == Side::volume) [[unlikely]]
      return phase().evaluate(direction);
    return dot(bsdf.diffuse_normal, direction) * (sign() * (1 / pi));
  }
  RAYTRACE_INLINE Vec diffuse_direction(Point2 random) const {
    return side == Side::volume ? phase().sample(random)
                                : diffuse_sample(albedo(), normal(), random).direction;
  }

  /// Pi × cosine × the value of `lobes`' rough ones toward a light, each by its MIS weight.
  RAYTRACE_OUTLINE Vec highlight(const Bsdf& lobes, const Vec& direction, Float inverse_pdf) const {
    const auto weighed = [&](Lobe lobe, Mask lanes) {
      if (none(lanes)) return grey(0);
      const auto [value, pdf] = lobes.evaluate(lobe, direction);
      return keep(lanes, value * (pi * light_mis_weight(inverse_pdf, pdf)));
    };
    if (side == Side::back) return weighed(Lobe::transmission, specular);
    return weighed(Lobe::specular, specular) + weighed(Lobe::coat, coat);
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

  /// Adds what the photon map holds for the surface. The `fine` lanes need its detail.
  RAYTRACE_INLINE void add_caustics(const SceneData& scene, Mask gathered, Mask fine) {
    keep_photon_readers(scene, gathered);
    if (none(lit())) return;
    const Vec facing = side == Side::back ? -surface.normal : surface.normal;
    const Caustic caustic = surface_caustic(scene, surface.point, facing, draws, lit(), fine);
    if (none(caustic.lanes)) return;
    const Vec arriving = caustic.light(scene.photon_map);
    light += keep(diffuse, albedo() * arriving);
    if (any(glossy() & caustic.lanes))
      light += keep(caustic.lanes, arriving * glossy_response(caustic.heading(scene.photon_map)));
  }

 private:
  RAYTRACE_INLINE float sign() const { return side == Side::back ? -1 : 1; }

  RAYTRACE_INLINE void open(Side lit_side, const Vec& start, Mask mask) {
    side = lit_side;
    origin = start;
    diffuse = mask & (largest(albedo()) > 0);
    specular = coat = no_lanes();
    total_importance = 0;
    light = grey(0);
  }

  /// The map keeps only the mean of the light's directions. Their scatter around it makes the lobes wider.
  [[gnu::noinline]] Vec glossy_response(const Vec& heading) const {
    const Float scatter = safe_sqrt(2 - 2 * length(heading));
    const Float leverage =
        side == Side::back ? select(bsdf.boundary.pane, 2, max(abs(1 - bsdf.boundary.eta), 0.2F)) : 2;
    const auto widened = [&](Float roughness) {
      return min(sqrt(sqrt(square(square(roughness)) + 0.5F * square(scatter / leverage))), 1);
    };
    Bsdf wide = bsdf;
    wide.roughness = widened(bsdf.roughness);
    wide.coat_roughness = widened(bsdf.coat_roughness);
    const Vec direction = normalize(heading);
    return highlight(wide, direction, 0) / max(dot(normal(), direction), 0.05F);
  }
};

}  // namespace raytrace::RAYTRACE_ISA
