// Solid patterns, built on gradient noise (Perlin 1985).
#pragma once

#include "kernel/core/sampler.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Smooth, about -1 to 1 with mean 0, with features one unit wide.
RAYTRACE_OUTLINE Float gradient_noise(const Vec& place) {
  const Vec cell = {floor(place.x), floor(place.y), floor(place.z)};
  const Vec inside = place - cell;
  const auto corner = [&](int x, int y, int z) {
    const Int random = hash((to_int(cell.x) + x) * 0x8DA6B343 + (to_int(cell.y) + y) * 0xD8163841 +
                            (to_int(cell.z) + z) * 0xCB1AB31F);
    const Vec slope = Vec{to_float(random), to_float(random << 10), to_float(random << 20)} * 0x1.8p-31F;
    return dot(slope, inside - Vec{to_float(x), to_float(y), to_float(z)});
  };
  const auto ease = [](Float t) { return t * t * t * mul_add(t, mul_sub(t, 6, 15), 10); };
  const auto edge = [&](int y, int z) { return mix(corner(0, y, z), corner(1, y, z), ease(inside.x)); };
  const auto face = [&](int z) { return mix(edge(0, z), edge(1, z), ease(inside.y)); };
  return mix(face(0), face(1), ease(inside.z));
}

/// Octaves of noise. Those finer than `blur` fade to their mean, so that they cannot shimmer.
RAYTRACE_INLINE Float fractal_noise(Vec place, Float blur, Mask mask) {
  constexpr int octaves = 6;
  Float sum = 0;
  for (int octave = 0; octave < octaves; ++octave) {
    const auto frequency = static_cast<float>(1 << octave);
    const Float clarity = clamp(2 - 2 * frequency * blur, 0, 1);
    if (none(mask & (clarity > 0))) break;
    // Turning each octave hides the lattice.
    place = Vec{0.8F * place.y + 0.6F * place.z, 0.36F * place.y - 0.8F * place.x - 0.48F * place.z,
                0.64F * place.z - 0.6F * place.x - 0.48F * place.y} +
            grey(0.37F);
    sum += gradient_noise(place * frequency) * clarity / frequency;
  }
  return sum;
}

RAYTRACE_INLINE Float clouds(const Vec& place, Float blur, Mask mask) {
  return clamp(mul_add(fractal_noise(place, blur, mask), 0.7F, 0.5F), 0, 1);
}

/// How much of a vein there is: slanted layers, stirred by noise.
RAYTRACE_INLINE Float veins(const Vec& place, Float blur, Mask mask) {
  constexpr float mean = 0.19F;
  const Float layer = mul_add(fractal_noise(place, blur, mask), 0.8F, dot(place, {0.6F, 0.5F, 0.4F}));
  const Float nearness = abs(2 * fraction(layer) - 1);
  const Float haze = square(nearness);
  const Float vein = 0.4F * haze + 0.6F * square(square(haze)) * haze;
  return mix(vein, mean, clamp(2 * blur, 0, 1));
}

}  // namespace raytrace::RAYTRACE_ISA
