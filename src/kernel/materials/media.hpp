// Which glass a ray is in. Where solids overlap, the highest object wins (Schmidt and Budge 2002).
#pragma once

#include "kernel/kernel.hpp"
#include "kernel/surface.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The glass solids around each ray: object numbers, highest first, then zeros. When there are too many,
/// the lowest is forgotten.
struct Media {
  Int solids[max_media];
  int used = 0;  ///< the rest of `solids` count as zeros

  RAYTRACE_INLINE Media() {}  // NOLINT(modernize-use-equals-default): leaves the unused slots untouched
  RAYTRACE_INLINE Int operator[](int slot) const { return slot < used ? solids[slot] : 0; }

  RAYTRACE_INLINE void enter(Int object, Mask mask) {
    Int carried = keep(mask, object);
    for (int slot = 0; slot < used; ++slot) {
      const Int held = solids[slot];
      solids[slot] = max(held, carried);
      carried = min(held, carried);
    }
    if (used < max_media && any(carried > 0)) solids[used++] = carried;
  }

  /// Returns the lanes that were in the object.
  RAYTRACE_INLINE Mask leave(Int object, Mask mask) {
    Mask found = no_lanes();
    for (int slot = 0; slot < used; ++slot) {
      found |= mask & equal(solids[slot], object);
      solids[slot] = select(found, (*this)[slot + 1], solids[slot]);
    }
    return found;
  }

  RAYTRACE_INLINE void cross(const Surface& surface, Mask mask) {
    mask &= ~surface.pane;
    leave(surface.object, mask & ~surface.entering);
    enter(surface.object, mask & surface.entering);
  }
};

/// A glass surface as a ray meets it.
struct Boundary {
  Float eta;
  Mask pane;
  Mask buried;  ///< inside a solid that wins over it, so not there at all

  /// Light through a solid crosses two surfaces, and takes the colour once.
  RAYTRACE_INLINE Vec tint(const Vec& color) const { return select(pane, color, sqrt(color)); }

  RAYTRACE_INLINE static Boundary absent() { return {1, no_lanes(), no_lanes()}; }
};

RAYTRACE_INLINE Boundary boundary_at(const Materials& materials, const Surface& surface, const Media& media,
                                     Mask glass) {
  const Mask pane = glass & surface.pane;
  const Mask inward = surface.entering | pane;
  const Int around = select(~inward & equal(media[0], surface.object), media[1], media[0]);
  const Mask buried = glass & ~pane & (around > surface.object);
  const Mask immersed = glass & (around > 0);
  const Float own = fetch(materials.iors, surface.material, glass).value;
  Float outer = 1;
  if (any(immersed)) {
    const Int material = fetch(materials.of_object, around, immersed).value;
    outer = select(immersed, fetch(materials.iors, material, immersed).value, outer);
  }
  const Mask bends = glass & ~buried & ~equal(own, outer);
  return {select(bends, select(inward, outer, own) / select(inward, own, outer), 1), pane, buried};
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
