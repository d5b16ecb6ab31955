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
  Mask pane;
  Mask buried;  ///< inside a solid that wins over it, so not there at all
  Mask backed;  ///< a pane that lies on an opaque face

  /// Light through a solid crosses two surfaces, and takes the colour once. A pane that lies on a face tints
  /// the light that falls on that face too.
  RAYTRACE_INLINE Vec tint(const Vec& color) const {
    return select(pane, select(backed, color * color, color), sqrt(color));
  }

  RAYTRACE_INLINE static Boundary absent() { return {1, no_lanes(), no_lanes(), no_lanes()}; }
};

RAYTRACE_INLINE Boundary boundary_at(const SceneData& scene, const Surface& surface, const Media& media,
                                     Mask glass) {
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
  const Float own = fetch(materials.iors, surface.material, glass).value;
  Float outer = 1;
  if (any(immersed)) {
    const Int material = fetch(materials.of_object, around, immersed).value;
    outer = select(immersed, fetch(materials.iors, material, immersed).value, outer);
  }
  const Mask bends = glass & ~buried & ~equal(own, outer);
  return {select(bends, select(inward, outer, own) / select(inward, own, outer), 1), pane, buried,
          pane & surface.backed};
}

/// What is left of light after this distance through the medium.
RAYTRACE_INLINE Vec unabsorbed(const Materials& materials, const Media& media, Float distance, Mask mask) {
  mask &= media[0] > 0;
  if (none(mask)) return grey(1);
  const Int material = fetch(materials.of_object, media[0], mask).value;
  const Vec loss = keep(mask, fetch(materials.absorptions, material, mask).value * distance);
  const auto left = [](Float amount) { return keep(amount < 80, exp(-min(amount, 80))); };
  return {left(loss.x), left(loss.y), left(loss.z)};
}

}  // namespace raytrace::RAYTRACE_ISA
