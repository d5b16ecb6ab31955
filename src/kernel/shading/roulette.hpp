#pragma once

#include "kernel/core/sampler.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Decides which of a surface's lobes are followed. A strong one always is. Weak ones share one random
/// number, and go on with a chance in proportion to their weight (Russian roulette).
class Roulette {
 public:
  RAYTRACE_INLINE Roulette(Draws& draws, float least_weight) : draws_(draws), scale_(1 / least_weight) {}

  /// Returns the lanes that go on, whose weights grow to make up for those that do not.
  RAYTRACE_INLINE Mask play(Vec& weight, Mask mask) {
    const Float chance = min(largest(weight) * scale_, 1);
    mask &= chance > 0;
    if (none(mask & (chance < 1))) return mask;
    const Float random = fraction(draws_.roulette() - used_);
    const Mask won = mask & ((random < chance) | (chance >= 1));
    used_ += keep(mask & (chance < 1), chance);
    weight = weight / chance;
    return won;
  }

 private:
  Draws& draws_;
  float scale_;
  Float used_ = 0;  ///< the chances of the lobes before
};

}  // namespace raytrace::RAYTRACE_ISA
