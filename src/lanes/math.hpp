// Arithmetic on lanes and on vectors of them.
#pragma once

#include "lanes.hpp"
#include "vec3.hpp"

namespace raytrace::RAYTRACE_ISA {

constexpr float pi = 3.14159265358979F;
constexpr float infinity = __builtin_huge_valf();
/// Stands in for zero under a division.
constexpr float tiny = 1e-30F;

RAYTRACE_INLINE Float square(Float a) { return a * a; }
RAYTRACE_INLINE Float safe_sqrt(Float a) { return sqrt(max(a, 0)); }
RAYTRACE_INLINE Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
RAYTRACE_INLINE Float mix(Float a, Float b, Float share) { return mul_add(b - a, share, a); }
RAYTRACE_INLINE Float fraction(Float a) { return a - floor(a); }

/// Within 4%, and unlike the processors' own estimates the same on all of them.
RAYTRACE_INLINE Float rough_inverse_sqrt(Float a) {
  return bits_as_float(Int(0x5F3759DF) - (bits_as_int(a) >> 1));
}

RAYTRACE_INLINE Float smooth_step(Float a) {
  a = clamp(a, 0, 1);
  return a * a * (3 - 2 * a);
}

/// The value of the mask's first lane, in every lane.
RAYTRACE_INLINE Int first_of(Mask mask, Int a) { return permute(a, first_bit(bits(mask))); }

/// Calls `visit(value, lanes)` for each value that the masked lanes hold.
template <class Visit>
RAYTRACE_INLINE void for_each_value(Int a, Mask mask, Visit visit) {
  while (any(mask)) {
    const Int value = first_of(mask, a);
    const Mask same = mask & equal(a, value);
    visit(first(value), same);
    mask &= ~same;
  }
}

/// Lane i gets the sum of lanes 0 to i.
RAYTRACE_INLINE Float running_sum(Float a) {
  for (int step = 1; step < lane_count; step *= 2) {
    a += keep(lane_index() > step - 1, permute(a, max(lane_index() - step, 0)));
  }
  return a;
}

struct Point2 {
  Float x, y;
};

/// The point at `turns` (0 to 1) around the unit circle, to within 1e-7.
RAYTRACE_INLINE Point2 on_circle(Float turns) {
  // Taylor series of half the angle from the far side, where they converge fast; then the angle is doubled.
  const Float a = mul_sub(turns, pi, pi / 2);
  const Float a2 = a * a;
  Float sine = -1.0F / 39916800;
  Float cosine = 1.0F / 479001600;
  constexpr float sine_terms[] = {1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1};
  constexpr float cosine_terms[] = {-1.0F / 3628800, 1.0F / 40320, -1.0F / 720, 1.0F / 24, -0.5F, 1};
  for (const float term : sine_terms) sine = mul_add(sine, a2, term);
  for (const float term : cosine_terms) cosine = mul_add(cosine, a2, term);
  sine *= a;
  return {mul_sub(sine, sine, cosine * cosine), -2 * sine * cosine};
}

/// The inverse of `on_circle`, for a point at any distance.
RAYTRACE_INLINE Float turns_of(Float x, Float y) {
  const Float eighth = atan(min(abs(x), abs(y)) / max(max(abs(x), abs(y)), tiny)) * (0.5F / pi);
  const Float quarter = select(abs(y) > abs(x), 0.25F - eighth, eighth);
  const Float half = select(x < 0, 0.5F - quarter, quarter);
  return select(y < 0, 1 - half, half);
}

/// A point, a direction or a colour in each lane.
using Vec = Vec3<Float>;

RAYTRACE_INLINE Vec splat(const Vec3<float>& a) { return {a.x, a.y, a.z}; }
RAYTRACE_INLINE Vec grey(Float a) { return {a, a, a}; }
RAYTRACE_INLINE Vec operator+(const Vec& a, const Vec& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
RAYTRACE_INLINE Vec operator-(const Vec& a, const Vec& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
RAYTRACE_INLINE Vec operator*(const Vec& a, const Vec& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
RAYTRACE_INLINE Vec operator*(const Vec& a, Float b) { return {a.x * b, a.y * b, a.z * b}; }
RAYTRACE_INLINE Vec operator/(const Vec& a, Float b) { return a * (1 / b); }
RAYTRACE_INLINE Vec operator-(const Vec& a) { return {-a.x, -a.y, -a.z}; }
RAYTRACE_INLINE void operator+=(Vec& a, const Vec& b) { a = a + b; }
RAYTRACE_INLINE Vec abs(const Vec& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
RAYTRACE_INLINE Vec sqrt(const Vec& a) { return {sqrt(a.x), sqrt(a.y), sqrt(a.z)}; }
RAYTRACE_INLINE Vec min(const Vec& a, const Vec& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
RAYTRACE_INLINE Vec max(const Vec& a, const Vec& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
RAYTRACE_INLINE Float largest(const Vec& a) { return max(max(a.x, a.y), a.z); }
RAYTRACE_INLINE Float smallest(const Vec& a) { return min(min(a.x, a.y), a.z); }
RAYTRACE_INLINE Vec keep(Mask m, const Vec& a) { return {keep(m, a.x), keep(m, a.y), keep(m, a.z)}; }

RAYTRACE_INLINE Vec select(Mask m, const Vec& yes, const Vec& no) {
  return {select(m, yes.x, no.x), select(m, yes.y, no.y), select(m, yes.z, no.z)};
}

RAYTRACE_INLINE Vec permute(const Vec& a, Int from) {
  return {permute(a.x, from), permute(a.y, from), permute(a.z, from)};
}

RAYTRACE_INLINE Vec mul_add(const Vec& a, Float b, const Vec& c) {
  return {mul_add(a.x, b, c.x), mul_add(a.y, b, c.y), mul_add(a.z, b, c.z)};
}

RAYTRACE_INLINE Vec neg_mul_add(const Vec& a, Float b, const Vec& c) {
  return {neg_mul_add(a.x, b, c.x), neg_mul_add(a.y, b, c.y), neg_mul_add(a.z, b, c.z)};
}

RAYTRACE_INLINE Vec mix(const Vec& a, const Vec& b, Float share) { return mul_add(b - a, share, a); }
RAYTRACE_INLINE Float dot(const Vec& a, const Vec& b) {
  return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}

RAYTRACE_INLINE Vec cross(const Vec& a, const Vec& b) {
  return {mul_sub(a.y, b.z, a.z * b.y), mul_sub(a.z, b.x, a.x * b.z), mul_sub(a.x, b.y, a.y * b.x)};
}

RAYTRACE_INLINE Float length(const Vec& a) { return sqrt(dot(a, a)); }
/// Zero stays zero.
RAYTRACE_INLINE Vec normalize(const Vec& a) { return a / max(length(a), tiny); }
/// For a vector that rounding alone keeps from unit length.
RAYTRACE_INLINE Vec renormalize(const Vec& a) { return a * neg_mul_add(0.5F, dot(a, a), 1.5F); }
RAYTRACE_INLINE Vec reflect(const Vec& a, const Vec& normal) {
  return mul_add(normal, -2 * dot(a, normal), a);
}

/// Three axes.
struct Basis {
  Vec x, y, z;

  RAYTRACE_INLINE Vec combine(const Vec& a) const { return mul_add(x, a.x, mul_add(y, a.y, z * a.z)); }
  RAYTRACE_INLINE Vec project(const Vec& a) const { return {dot(x, a), dot(y, a), dot(z, a)}; }
};

/// Orthonormal axes with the unit vector `z` as the third (Duff et al. 2017).
RAYTRACE_INLINE Basis basis_around(const Vec& z) {
  const Float sign = copy_sign(1, z.z);
  const Float a = -1 / (sign + z.z);
  const Float b = z.x * z.y * a;
  return {
      {mul_add(sign * z.x, z.x * a, 1), sign * b, -sign * z.x}, {b, mul_add(z.y * z.y, a, sign), -z.y}, z};
}

}  // namespace raytrace::RAYTRACE_ISA
