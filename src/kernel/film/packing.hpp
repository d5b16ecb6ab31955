// The film's packed channels. Checkpoints and parts store these bits.
#pragma once

#include "kernel/core/rows.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Three numbers from 0 to 1, in ten bits each.
RAYTRACE_INLINE Float packed(const Vec& values) {
  const auto code = [](Float a) { return to_int(mul_add(keep(a > 0, min(a, 1)), 1023, 0.5F)); };
  return bits_as_float(code(values.x) | code(values.y) << 10 | code(values.z) << 20);
}
RAYTRACE_INLINE Vec unpacked(Float word) {
  const auto value = [&](int shift) { return to_float(bits_as_int(word) >> shift & 1023) / 1023; };
  return {value(0), value(10), value(20)};
}

/// Roulette can take the mean of a few samples' albedos above 1.
RAYTRACE_INLINE Float packed_albedo(const Vec& albedo) { return packed(sqrt(albedo * 0.5F)); }
RAYTRACE_INLINE Vec unpacked_albedo(Float word) { return unpacked(word) * unpacked(word) * 2; }

/// Never zero, since no mean of normals reaches the corner of the cube.
RAYTRACE_INLINE Float packed_normal(const Vec& normal) {
  return packed(mul_add(max(normal, grey(-1)), 0.499F, grey(0.5F)));
}
RAYTRACE_INLINE Vec unpacked_normal(Float word) { return (unpacked(word) - grey(0.5F)) * (1 / 0.499F); }

/// A variance over the square of its mean, in a byte: a float's top bits, for 2^-20 to 2^12 in eighths of an
/// octave. Less than that is 0.
constexpr int least_variance_code = (127 - 20) << 3;
RAYTRACE_INLINE Int variance_code(Float relative) {
  return min(max(((bits_as_int(relative) + (1 << 19)) >> 20) - least_variance_code, 0), 255);
}
RAYTRACE_INLINE Float relative_variance(Float word, int byte) {
  const Int code = bits_as_int(word) >> 8 * byte & 255;
  return keep(code > 0, bits_as_float((code + least_variance_code) << 20));
}

}  // namespace raytrace::RAYTRACE_ISA
