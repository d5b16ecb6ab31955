// Which glass a ray is in. Where solids overlap, the highest object wins (Schmidt and Budge 2002).
#pragma once

#include "surface.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Crosses the faces of all the glass solids that are in the surface's place.
RAYTRACE_OUTLINE void cross_layers(const SceneData& scene, const Surface& surface, Media& media, Mask mask) {
  const Layers layers = layers_at(scene, surface.point, surface.normal, surface.margin, 0, mask);
  for (int slot = 0; slot < layers.entered.used; ++slot) media.enter(layers.entered[slot], mask);
  for (int slot = 0; slot < layers.left.used; ++slot)
    media.leave(layers.left[slot], mask & (layers.left[slot] > 0));
}

/// For rays that pass through a glass surface.
RAYTRACE_INLINE void cross(const SceneData& scene, const Surface& surface, Media& media, Mask mask) {
  mask &= ~surface.pane;
  if (any(mask & surface.layered)) cross_layers(scene, surface, media, mask & surface.layered);
  mask &= ~surface.layered;
  media.leave(surface.object, mask & ~surface.entering);
  media.enter(surface.object, mask & surface.entering);
}

/// A glass surface as a ray meets it.
struct Boundary {
  Float eta;
  Mask is_glass;
  Mask pane;
  Mask buried;     ///< inside a solid that wins over it, so not there at all
  Mask backed;     ///< a pane that lies on an opaque face
  Mask disperses;  ///< `eta` depends on the wavelength

  /// Light through a solid crosses two surfaces, and takes the colour once. A pane that lies on a face tints
  /// the light that falls on that face too.
  RAYTRACE_INLINE Vec tint(const Vec& color) const {
    return select(pane, select(backed, color * color, color), sqrt(color));
  }

  RAYTRACE_INLINE Mask bends() const { return ~pane & ~equal(eta, 1); }

  RAYTRACE_INLINE static Boundary absent() {
    return {1, no_lanes(), no_lanes(), no_lanes(), no_lanes(), no_lanes()};
  }
};

/// `shift` is that of the ray's `Wavelength`.
RAYTRACE_INLINE Boundary boundary_at(const SceneData& scene, const Surface& surface, const Media& media,
                                     Mask glass, Float shift = 0) {
  const Materials& materials = scene.materials;
  const Mask pane = glass & surface.pane;
  const Mask inward = surface.entering | pane;
  Int around = select(~inward & equal(media[0], surface.object), media[1], media[0]);
  Mask buried = glass & ~pane & (around > surface.object);
  if (const Mask layered = glass & ~pane & surface.layered; any(layered)) {
    Media beyond = media;
    cross_layers(scene, surface, beyond, layered);
    around = select(layered & ~inward, beyond[0], around);
    buried |= layered & equal(media[0], beyond[0]);
  }
  const Mask immersed = glass & (around > 0);
  Mask disperses = no_lanes();
  const auto index_of = [&](Int material, Mask lanes) {
    const Float ior = fetch(materials.iors, material, lanes).value;
    if (materials.dispersions.size == 0) return ior;
    const Float slope = keep(lanes & ~pane, fetch(materials.dispersions, material, lanes).value);
    disperses |= ~equal(slope, 0);
    return max(mul_add(slope, shift, ior), 0.1F);
  };
  const Float own = index_of(surface.material, glass);
  Float outer = 1;
  if (any(immersed))
    outer = select(immersed, index_of(fetch(materials.of_object, around, immersed).value, immersed), outer);
  const Mask bends = glass & ~buried & ~equal(own, outer);
  return {select(bends, select(inward, outer, own) / select(inward, own, outer), 1),
          glass,
          pane,
          buried,
          pane & surface.backed,
          disperses & bends};
}

/// The lanes that are in a solid whose material has the flag.
RAYTRACE_INLINE Mask in_medium_with(const Materials& materials, const Media& media, MaterialFlag flag,
                                    Mask mask) {
  mask &= media[0] > 0;
  return none(mask) ? mask
                    : has_flag(materials, fetch(materials.of_object, media[0], mask).value, flag, mask);
}

/// Its density is zero in the lanes that are in no fog.
RAYTRACE_INLINE MediumRow<Float> medium_of(const Materials& materials, const Media& media, Mask mask) {
  mask &= media[0] > 0;
  if (none(mask)) return {0, grey(0), 0};
  const MediumRow<Float> medium =
      fetch(materials.media, fetch(materials.of_object, media[0], mask).value, mask);
  return {keep(mask, medium.density), medium.color, medium.anisotropy};
}

RAYTRACE_INLINE Float left_after(Float optical_depth) {
  return keep(optical_depth < 80, exp(-min(optical_depth, 80)));
}

/// What is left of light after this distance through the medium.
RAYTRACE_INLINE Vec transmittance(const Materials& materials, const Media& media, Float distance, Mask mask) {
  mask &= media[0] > 0;
  if (none(mask)) return grey(1);
  const Int material = fetch(materials.of_object, media[0], mask).value;
  const Vec loss = keep(mask, fetch(materials.extinctions, material, mask).value * distance);
  return {left_after(loss.x), left_after(loss.y), left_after(loss.z)};
}

}  // namespace raytrace::RAYTRACE_ISA
