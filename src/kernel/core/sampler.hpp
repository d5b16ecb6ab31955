// Shuffled and scrambled Sobol points (Burley 2020), and ways to spread them over shapes.
#pragma once

#include "lanes/math.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_INLINE Int hash(Int a) {
  a = (a ^ (a >> 16)) * 0x21F0AAAD;
  a = (a ^ (a >> 15)) * 0x735A2D97;
  return a ^ (a >> 15);
}

/// Flips each bit by a hash of the bits below it (Laine and Karras 2011, with Vegdahl's constants).
RAYTRACE_INLINE Int scramble(Int a, Int seed) {
  a = a ^ (a * 0x3D20ADEA);
  a = (a + seed) * ((seed >> 16) | 1);
  a = a ^ (a * 0x05526C56);
  return a ^ (a * 0x53A22864);
}

/// From 0 to just below 1.
RAYTRACE_INLINE Float unit_float(Int bits) { return to_float(bits >> 8) * 0x1p-24F; }

/// What a pair of random numbers is for. Each surface along a path has its own pairs.
enum class Purpose {
  lens,
  light,
  bounce,
  choice,
  sky,
  gathering,
  texel,
  wavelength,
  collision,
  region,
  opacity,
  count
};
constexpr int purpose_bits = 4;
static_assert(static_cast<int>(Purpose::count) <= 1 << purpose_bits);

/// The bits of a point's two coordinates.
struct PointBits {
  Int x, y;
};

/// A point of the Sobol sequence, in an order and with bits flipped that depend on the key. The order keeps
/// pairs with different keys independent, and any aligned run of 2, 4, 8... points stays stratified.
RAYTRACE_INLINE PointBits sobol(Int reversed_index, Int key) {
  // The first dimension is the reversed index itself. The second's matrix is Pascal's triangle modulo 2,
  // which factors into five shifts.
  const Int x = scramble(reversed_index, key);
  Int y = x ^ (x << 16);
  y = y ^ ((y << 8) & 0xFF00FF00);
  y = y ^ ((y << 4) & 0xF0F0F0F0);
  y = y ^ ((y << 2) & 0xCCCCCCCC);
  y = y ^ ((y << 1) & 0xAAAAAAAA);
  return {x, y ^ (key * 0x2C1B3C6D)};
}

/// A sample's numbers depend on its pixel and its index alone, whichever thread or run takes it.
struct Sampler {
  Int seed;  ///< of the pixel
  Int reversed_index;

  RAYTRACE_INLINE Point2 pair(Purpose purpose, Int step) const {
    const PointBits point =
        sobol(reversed_index, hash(seed + (step << purpose_bits) + static_cast<int>(purpose)));
    return {unit_float(point.x), unit_float(point.y)};
  }
};

/// The random numbers of a path at one surface. Each pair is drawn when it is first needed.
class Draws {
 public:
  RAYTRACE_INLINE void start(const Sampler& sampler, Int step) {
    sampler_ = sampler;
    step_ = step;
    light_.known = bounce_.known = choice_.known = false;
  }

  RAYTRACE_INLINE bool at_first_surface() const { return first(step_) == 0; }

  RAYTRACE_INLINE Point2 light() { return drawn(light_, Purpose::light); }
  RAYTRACE_INLINE Point2 bounce() { return drawn(bounce_, Purpose::bounce); }
  RAYTRACE_INLINE Float lamp_choice() { return drawn(choice_, Purpose::choice).x; }
  RAYTRACE_INLINE Float roulette() { return drawn(choice_, Purpose::choice).y; }
  /// Decides which faces stop the rays that look for light.
  RAYTRACE_INLINE Float shadow_stamina() const { return pair(Purpose::opacity).y; }
  /// For a purpose that is asked once.
  RAYTRACE_INLINE Point2 pair(Purpose purpose) const { return sampler_.pair(purpose, step_); }

  /// One of `parts` points, a power of two, that are together as well spread as if the pixel had that many
  /// more samples.
  RAYTRACE_INLINE Point2 gathering(int part, int parts) const {
    const int added_bits = first_bit(parts);
    const auto lowest = static_cast<std::uint32_t>(std::uint64_t(part) << (32 - added_bits));
    return Sampler{sampler_.seed, sampler_.reversed_index >> added_bits | lowest}.pair(Purpose::gathering,
                                                                                       step_);
  }

 private:
  struct Kept {
    Point2 pair;
    bool known;
  };

  RAYTRACE_INLINE Point2 drawn(Kept& kept, Purpose purpose) const {
    if (!kept.known) kept = {sampler_.pair(purpose, step_), true};
    return kept.pair;
  }

  Sampler sampler_;
  Int step_;
  Kept light_, bounce_, choice_;
};

RAYTRACE_INLINE Point2 in_disk(Point2 random) {
  const Point2 rim = on_circle(random.y);
  const Float radius = sqrt(random.x);
  return {rim.x * radius, rim.y * radius};
}

/// From -0.5 to 0.5. The third number is not independent of the pair, but as evenly spread.
RAYTRACE_INLINE Vec in_cube(Point2 random) {
  return Vec{random.x, random.y, fraction(97 * random.x + 61 * random.y)} - grey(0.5F);
}

/// A direction around +z with pdf cosine / pi.
RAYTRACE_INLINE Vec cosine_direction(Point2 random) {
  const Point2 base = in_disk(random);
  return {base.x, base.y, sqrt(1 - random.x)};
}

/// An even direction within the cone around +z where 1 - cosine is below `cone`; 2 is the whole sphere.
RAYTRACE_INLINE Vec cone_direction(Point2 random, Float cone) {
  const Point2 rim = on_circle(random.y);
  const Float drop = random.x * cone;
  const Float sine = sqrt(drop * (2 - drop));
  return {rim.x * sine, rim.y * sine, 1 - drop};
}

}  // namespace raytrace::RAYTRACE_ISA
