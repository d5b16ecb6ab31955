#pragma once

#include "kernel/core/rows.hpp"
#include "kernel/data/scene.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The glass solids around each ray: object numbers, highest first, then zeros. When there are too many,
/// the lowest is forgotten.
struct Media {
  Int solids[max_media];
  int used = 0;  ///< the rest of `solids` count as zeros

  RAYTRACE_INLINE Media() {}  // NOLINT(modernize-use-equals-default): leaves the unused slots untouched
  RAYTRACE_INLINE Int operator[](int slot) const { return slot < used ? solids[slot] : 0; }

  RAYTRACE_INLINE Mask holds(Int object) const {
    Mask found = no_lanes();
    for (int slot = 0; slot < used; ++slot) found |= equal(solids[slot], object);
    return found;
  }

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

  /// Enters it unless it is there already.
  RAYTRACE_INLINE void include(Int object, Mask mask) {
    leave(object, mask);
    enter(object, mask);
  }
};

}  // namespace raytrace::RAYTRACE_ISA
