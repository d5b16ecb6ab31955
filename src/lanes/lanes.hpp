// The lane types that the kernel is written over, and the only place that touches Highway.
//
// A file that includes this is compiled once for each instruction set, with RAYTRACE_ISA as the name of a
// namespace of its own, so that the linker cannot mistake one set's inline functions for another's.
#pragma once

#include <hwy/highway.h>
// highway.h comes first.
#include <hwy/contrib/math/math-inl.h>

#include <concepts>
#include <cstdint>

#ifdef RAYTRACE_PLAIN_CALLS
#define RAYTRACE_INLINE inline
#define RAYTRACE_OUTLINE inline
#define RAYTRACE_INLINE_LAMBDA
#else
#define RAYTRACE_INLINE [[gnu::always_inline]] inline
/// A function that is called, and has all of its own calls inlined.
#define RAYTRACE_OUTLINE [[gnu::noinline, gnu::flatten]] inline
/// After the parameters of a lambda that is too large for the compiler to inline of its own accord.
#define RAYTRACE_INLINE_LAMBDA __attribute__((always_inline))
#endif

namespace raytrace::RAYTRACE_ISA {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::ScalableTag<std::int32_t>;
using UnsignedTag = hn::ScalableTag<std::uint32_t>;

constexpr int lane_count = hn::MaxLanes(FloatTag{});
static_assert(lane_count == RAYTRACE_LANES, "the compiler flags do not select the intended instruction set");

/// One bit for each lane, the first lane lowest.
using LaneBits = std::uint32_t;

struct Mask {
  hn::Mask<FloatTag> raw;
};

struct Int {
  hn::Vec<IntTag> raw;

  Int() = default;
  RAYTRACE_INLINE Int(hn::Vec<IntTag> lanes) : raw(lanes) {}
  template <std::integral T>
  RAYTRACE_INLINE Int(T value) : raw(hn::Set(IntTag{}, static_cast<std::int32_t>(value))) {}
};

struct Float {
  using Integer = Int;
  hn::Vec<FloatTag> raw;

  Float() = default;
  RAYTRACE_INLINE Float(hn::Vec<FloatTag> lanes) : raw(lanes) {}
  RAYTRACE_INLINE Float(float value) : raw(hn::Set(FloatTag{}, value)) {}
};

// Masks

RAYTRACE_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
RAYTRACE_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
RAYTRACE_INLINE Mask operator~(Mask a) { return {hn::Not(a.raw)}; }
RAYTRACE_INLINE void operator&=(Mask& a, Mask b) { a = a & b; }
RAYTRACE_INLINE void operator|=(Mask& a, Mask b) { a = a | b; }
RAYTRACE_INLINE Mask first_lanes(int count) { return {hn::FirstN(FloatTag{}, count)}; }
RAYTRACE_INLINE Mask all_lanes() { return first_lanes(lane_count); }
RAYTRACE_INLINE Mask no_lanes() { return first_lanes(0); }
RAYTRACE_INLINE bool none(Mask a) { return hn::AllFalse(FloatTag{}, a.raw); }
RAYTRACE_INLINE bool any(Mask a) { return !none(a); }
RAYTRACE_INLINE int count(Mask a) { return static_cast<int>(hn::CountTrue(FloatTag{}, a.raw)); }

RAYTRACE_INLINE LaneBits bits(Mask a) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(FloatTag{}, a.raw, bytes);
  std::uint16_t both = 0;
  __builtin_memcpy(&both, bytes, sizeof both);  // every target is little-endian
  return both;
}

RAYTRACE_INLINE unsigned first_bit(std::uint64_t lanes) { return __builtin_ctzll(lanes); }
RAYTRACE_INLINE int count(std::uint64_t lanes) { return __builtin_popcountll(lanes); }

/// Calls `visit(lane)` for each set bit.
template <class Visit>
RAYTRACE_INLINE void for_each_bit(std::uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_bit(lanes));
}

// Floats

RAYTRACE_INLINE Float operator+(Float a, Float b) { return hn::Add(a.raw, b.raw); }
RAYTRACE_INLINE Float operator-(Float a, Float b) { return hn::Sub(a.raw, b.raw); }
RAYTRACE_INLINE Float operator*(Float a, Float b) { return hn::Mul(a.raw, b.raw); }
RAYTRACE_INLINE Float operator/(Float a, Float b) { return hn::Div(a.raw, b.raw); }
RAYTRACE_INLINE Float operator-(Float a) { return hn::Neg(a.raw); }
RAYTRACE_INLINE void operator+=(Float& a, Float b) { a = a + b; }
RAYTRACE_INLINE void operator*=(Float& a, Float b) { a = a * b; }
RAYTRACE_INLINE Mask operator<(Float a, Float b) { return {hn::Lt(a.raw, b.raw)}; }
RAYTRACE_INLINE Mask operator>(Float a, Float b) { return b < a; }
RAYTRACE_INLINE Mask operator<=(Float a, Float b) { return {hn::Le(a.raw, b.raw)}; }
RAYTRACE_INLINE Mask operator>=(Float a, Float b) { return b <= a; }
RAYTRACE_INLINE Mask equal(Float a, Float b) { return {hn::Eq(a.raw, b.raw)}; }

/// a × b + c, a × b − c and c − a × b
RAYTRACE_INLINE Float mul_add(Float a, Float b, Float c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
RAYTRACE_INLINE Float mul_sub(Float a, Float b, Float c) { return hn::MulSub(a.raw, b.raw, c.raw); }
RAYTRACE_INLINE Float neg_mul_add(Float a, Float b, Float c) { return hn::NegMulAdd(a.raw, b.raw, c.raw); }

RAYTRACE_INLINE Float min(Float a, Float b) { return hn::Min(a.raw, b.raw); }
RAYTRACE_INLINE Float max(Float a, Float b) { return hn::Max(a.raw, b.raw); }
RAYTRACE_INLINE Float abs(Float a) { return hn::Abs(a.raw); }
RAYTRACE_INLINE Float sqrt(Float a) { return hn::Sqrt(a.raw); }
RAYTRACE_INLINE Float floor(Float a) { return hn::Floor(a.raw); }
RAYTRACE_INLINE Float copy_sign(Float size, Float sign) { return hn::CopySign(size.raw, sign.raw); }
RAYTRACE_INLINE Float select(Mask m, Float yes, Float no) { return hn::IfThenElse(m.raw, yes.raw, no.raw); }
/// Zero outside the mask.
RAYTRACE_INLINE Float keep(Mask m, Float a) { return hn::IfThenElseZero(m.raw, a.raw); }
RAYTRACE_OUTLINE Float exp(Float a) { return hn::Exp(FloatTag{}, a.raw); }
RAYTRACE_OUTLINE Float log2(Float a) { return hn::Log2(FloatTag{}, a.raw); }
RAYTRACE_OUTLINE Float atan(Float a) { return hn::Atan(FloatTag{}, a.raw); }

// Integers wrap around, and shift in zeros.

RAYTRACE_INLINE hn::Vec<UnsignedTag> unsigned_of(Int a) { return hn::BitCast(UnsignedTag{}, a.raw); }
RAYTRACE_INLINE Int signed_of(hn::Vec<UnsignedTag> a) { return hn::BitCast(IntTag{}, a); }
RAYTRACE_INLINE Int operator+(Int a, Int b) { return signed_of(hn::Add(unsigned_of(a), unsigned_of(b))); }
RAYTRACE_INLINE Int operator-(Int a, Int b) { return signed_of(hn::Sub(unsigned_of(a), unsigned_of(b))); }
RAYTRACE_INLINE Int operator*(Int a, Int b) { return signed_of(hn::Mul(unsigned_of(a), unsigned_of(b))); }
RAYTRACE_INLINE Int operator&(Int a, Int b) { return hn::And(a.raw, b.raw); }
RAYTRACE_INLINE Int operator|(Int a, Int b) { return hn::Or(a.raw, b.raw); }
RAYTRACE_INLINE Int operator^(Int a, Int b) { return hn::Xor(a.raw, b.raw); }
RAYTRACE_INLINE Int operator<<(Int a, int n) { return signed_of(hn::ShiftLeftSame(unsigned_of(a), n)); }
RAYTRACE_INLINE Int operator>>(Int a, int n) { return signed_of(hn::ShiftRightSame(unsigned_of(a), n)); }
RAYTRACE_INLINE Mask operator<(Int a, Int b) { return {hn::RebindMask(FloatTag{}, hn::Lt(a.raw, b.raw))}; }
RAYTRACE_INLINE Mask operator>(Int a, Int b) { return b < a; }
RAYTRACE_INLINE Mask equal(Int a, Int b) { return {hn::RebindMask(FloatTag{}, hn::Eq(a.raw, b.raw))}; }
RAYTRACE_INLINE Mask has_bits(Int a, Int wanted) { return equal(a & wanted, wanted); }
RAYTRACE_INLINE Int min(Int a, Int b) { return hn::Min(a.raw, b.raw); }
RAYTRACE_INLINE Int max(Int a, Int b) { return hn::Max(a.raw, b.raw); }

RAYTRACE_INLINE Int select(Mask m, Int yes, Int no) {
  return hn::IfThenElse(hn::RebindMask(IntTag{}, m.raw), yes.raw, no.raw);
}
RAYTRACE_INLINE Int keep(Mask m, Int a) { return select(m, a, 0); }

RAYTRACE_INLINE Int reverse_bits(Int a) {
#if RAYTRACE_LANES == 1
  for (int shift = 16, low = 0xFFFF; shift > 0; shift /= 2, low ^= low << shift) {
    a = ((a >> shift) & low) | ((a & low) << shift);
  }
  return a;
#else
  alignas(16) static constexpr std::int32_t nibbles[4] = {0x0C040800, 0x0E060A02, 0x0D050901, 0x0F070B03};
  alignas(16) static constexpr std::int32_t bytes[4] = {0x00010203, 0x04050607, 0x08090A0B, 0x0C0D0E0F};
  const Int reversed = hn::LoadDup128(IntTag{}, nibbles);
  const Int low = hn::TableLookupBytes((reversed << 4).raw, (a & 0x0F0F0F0F).raw);
  const Int high = hn::TableLookupBytes(reversed.raw, ((a >> 4) & 0x0F0F0F0F).raw);
  return hn::TableLookupBytes((low | high).raw, hn::LoadDup128(IntTag{}, bytes));
#endif
}

// Conversions

RAYTRACE_INLINE Float to_float(Int a) { return hn::ConvertTo(FloatTag{}, a.raw); }
/// Toward zero.
RAYTRACE_INLINE Int to_int(Float a) { return hn::ConvertTo(IntTag{}, a.raw); }
RAYTRACE_INLINE Float bits_as_float(Int a) { return hn::BitCast(FloatTag{}, a.raw); }
RAYTRACE_INLINE Int bits_as_int(Float a) { return hn::BitCast(IntTag{}, a.raw); }

// Memory

RAYTRACE_INLINE Float load(const float* from) { return hn::LoadU(FloatTag{}, from); }
RAYTRACE_INLINE Int load(const std::int32_t* from) { return hn::LoadU(IntTag{}, from); }
RAYTRACE_INLINE void store(Float a, float* to) { hn::StoreU(a.raw, FloatTag{}, to); }
RAYTRACE_INLINE void store(Int a, std::int32_t* to) { hn::StoreU(a.raw, IntTag{}, to); }
RAYTRACE_INLINE Float gather(const float* from, Int at) { return hn::GatherIndex(FloatTag{}, from, at.raw); }
RAYTRACE_INLINE Int gather(const std::int32_t* from, Int at) {
  return hn::GatherIndex(IntTag{}, from, at.raw);
}

/// The first `count` lanes, which may be more than all. The others are zero, and their memory is not touched.
RAYTRACE_INLINE Float load_first(const float* from, int count) {
  if (count >= lane_count) return load(from);
  float some[lane_count] = {};
  for (int lane = 0; lane < count; ++lane) some[lane] = from[lane];
  return load(some);
}
RAYTRACE_INLINE void store_first(Float a, float* to, int count) {
  if (count >= lane_count) return store(a, to);
  float all[lane_count];
  store(a, all);
  for (int lane = 0; lane < count; ++lane) to[lane] = all[lane];
}

// Across lanes

RAYTRACE_INLINE Int lane_index() { return hn::Iota(IntTag{}, 0); }
RAYTRACE_INLINE Mask only_lane(int lane) { return equal(lane_index(), lane); }
RAYTRACE_INLINE float first(Float a) { return hn::GetLane(a.raw); }
RAYTRACE_INLINE std::int32_t first(Int a) { return hn::GetLane(a.raw); }

/// Lane i takes lane `from[i]`, which must be below `lane_count`.
RAYTRACE_INLINE Float permute(Float a, Int from) {
  return hn::TableLookupLanes(a.raw, hn::IndicesFromVec(FloatTag{}, from.raw));
}
RAYTRACE_INLINE Int permute(Int a, Int from) { return bits_as_int(permute(bits_as_float(a), from)); }

/// For each mask of up to eight lanes, the numbers of its lanes, four bits each.
struct LaneLists {
  std::uint32_t of[256] = {};

  constexpr LaneLists() {
    for (unsigned mask = 0; mask < 256; ++mask) {
      for (int lane = 7; lane >= 0; --lane)
        of[mask] = (mask >> lane & 1) != 0 ? of[mask] << 4 | lane : of[mask];
    }
  }
};

/// The lanes of the mask, moved to the front in order. The rest are other lanes of `a`, or zero.
RAYTRACE_INLINE Int compress(Int a, Mask m) {
  if constexpr (lane_count == 8) {
    // Highway 1.0.3 copies its own table for this onto the stack in every call.
    static constexpr LaneLists lists;
    return permute(a, signed_of(unsigned_of(lists.of[bits(m)]) >> unsigned_of(lane_index() << 2)) & 7);
  }
  return hn::Compress(a.raw, hn::RebindMask(IntTag{}, m.raw));
}

RAYTRACE_INLINE Float min_of_lanes(Float a) { return hn::MinOfLanes(FloatTag{}, a.raw); }
RAYTRACE_INLINE Float max_of_lanes(Float a) { return hn::MaxOfLanes(FloatTag{}, a.raw); }

/// Lane i gets the sum of the lanes of `part(i)`. Each level of the recursion adds neighbouring lanes.
template <int count = lane_count, class Part>
RAYTRACE_INLINE Float sums_of(Part part, int first = 0) {
  if constexpr (count == 1) {
    return part(first);
  } else {
#if RAYTRACE_LANES > 1
    const Float low = sums_of<count / 2>(part, first);
    const Float high = sums_of<count / 2>(part, first + count / 2);
    return hn::Add(hn::ConcatEven(FloatTag{}, high.raw, low.raw),
                   hn::ConcatOdd(FloatTag{}, high.raw, low.raw));
#endif
  }
}

}  // namespace raytrace::RAYTRACE_ISA
