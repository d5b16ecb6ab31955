// How fog turns light: the Henyey-Greenstein phase function.
#pragma once

#include "kernel/core/sampler.hpp"

namespace raytrace::RAYTRACE_ISA {

struct Phase {
  Vec heading;       ///< of the ray that arrives
  Float anisotropy;  ///< the mean cosine of the turn

  /// It is its own pdf.
  RAYTRACE_INLINE Float evaluate(const Vec& direction) const {
    const Float g = anisotropy;
    const Float base = max(mul_add(g, g - 2 * dot(heading, direction), 1), 1e-6F);
    return (1 - square(g)) * (0.25F / pi) / (base * sqrt(base));
  }

  RAYTRACE_INLINE Vec sample(Point2 random) const {
    // The usual inversion, rearranged so that it does not divide by the anisotropy.
    const Float g = anisotropy;
    const Float even = mul_sub(random.x, 2, 1);
    const Float bend = mul_add(g, even, 1);
    const Float cosine = (even + g) / bend + 0.5F * g * (1 - square(g)) * (1 - square(even)) / square(bend);
    return basis_around(heading).combine(cone_direction({1, random.y}, clamp(1 - cosine, 0, 2)));
  }
};

}  // namespace raytrace::RAYTRACE_ISA
