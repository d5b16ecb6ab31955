// Rays under way, and the stack where they wait until a full packet of them can go on together.
#pragma once

#include "raytrace/kernel/lights/shadow.hpp"

namespace raytrace::RAYTRACE_ISA {

/// What a path has been through, in one number.
struct History {
  static constexpr int bounce = 1;           ///< a surface that counts toward the depth
  static constexpr int step = 1 << 11;       ///< any surface
  static constexpr int touched = 1 << 27;    ///< no longer the camera's own ray
  static constexpr int reflected = 1 << 28;  ///< has done more than pass through glass
  static constexpr int diffused = 1 << 29;   ///< has been scattered widely
  static constexpr int sunned = 1 << 30;  ///< shadow rays have already brought all the sun that it could find

  Int bits;

  RAYTRACE_INLINE Int bounces() const { return bits & (step - 1); }
  RAYTRACE_INLINE Int steps() const { return (bits & (touched - 1)) >> 11; }
  RAYTRACE_INLINE Mask is_direct() const { return bits < touched; }
  RAYTRACE_INLINE Mask is_diffused() const { return has_bits(bits, diffused); }
  RAYTRACE_INLINE Mask sees_suns() const { return (bits > reflected - 1) & (bits < sunned); }
  RAYTRACE_INLINE History sunned_in(Mask mask) const { return {bits | keep(mask, Int(sunned))}; }
  RAYTRACE_INLINE Mask is_unreflected() const { return bits < reflected; }

  RAYTRACE_INLINE History after_nothing() const { return {bits + step}; }
  RAYTRACE_INLINE History after_passing(Mask bent) const {
    return {(bits + step + keep(bent, Int(bounce))) | touched};
  }
  RAYTRACE_INLINE History after_reflecting(Float density) const {
    constexpr float narrow = 1000;
    return {(bits + (step + bounce)) | (touched | reflected) | keep(density < narrow, Int(diffused))};
  }
};

struct Path {
  Ray ray;
  Vec weight;     ///< the share of what the ray finds that reaches the pixel
  Float density;  ///< with which its direction was drawn
  Float crowd;    ///< at its origin; see `crowded_spread`
  Float travel;   ///< from the camera to the ray's origin
  Sampler sampler;
  History history;
  Int slot;  ///< of its sample in the tally
};

/// Last in, first out: a packet's own bounces come next, while they still resemble each other.
class PathStack {
 public:
  /// Each step takes one wave and leaves at most four. An odd number of cache lines keeps the columns from
  /// competing for the same place in the cache.
  static constexpr int capacity(int depth) { return ((3 * depth + 128) * 8 | 1) * max_lanes; }
  static constexpr std::size_t floats_needed(int depth) {
    return std::size_t{column_total} * capacity(depth);
  }

  RAYTRACE_INLINE PathStack(float* memory, int depth) : columns_(memory), capacity_(capacity(depth)) {}

  RAYTRACE_INLINE int size() const { return size_; }

  RAYTRACE_INLINE void push(const Path& path, const Media& media, Mask mask) {
    mask &= path.history.steps() < max_crossings;
    if (size_ + lane_count > capacity_) return;
    for (; media_used_ < media.used; ++media_used_) {
      __builtin_memset(column(path_columns + media_used_), 0, sizeof(float) * size_);
    }
    const Int from = compress(lane_index(), mask);
    float* place = columns_ + size_;
    const auto put = [&](Float values) {
      store(permute(values, from), place);
      place += capacity_;
    };
    for (const Vec* vec : {&path.ray.origin, &path.ray.direction, &path.weight}) {
      put(vec->x);
      put(vec->y);
      put(vec->z);
    }
    put(path.density);
    put(path.crowd);
    put(path.travel);
    for (const Int values : {path.sampler.seed, path.sampler.reversed_index, path.history.bits, path.slot}) {
      put(bits_as_float(values));
    }
    for (int slot = 0; slot < media_used_; ++slot) put(bits_as_float(media[slot]));
    size_ += count(mask);
  }

  /// Takes as many paths as there are lanes, or all that are left. Returns their lanes.
  RAYTRACE_INLINE Mask pop(Path& path, Media& media) {
    const int taken = size_ < lane_count ? size_ : lane_count;
    size_ -= taken;
    const float* place = columns_ + size_;
    const auto next = [&] {
      const Cell values{load(place)};
      place += capacity_;
      return values;
    };
    path = {{{next(), next(), next()}, {next(), next(), next()}},
            {next(), next(), next()},
            next(),
            next(),
            next(),
            {next(), next()},
            {next()},
            next()};
    const Mask lanes = first_lanes(taken);
    media.used = media_used_;
    for (int slot = 0; slot < media_used_; ++slot)
      media.solids[slot] = keep(lanes, bits_as_int(next().value));
    return lanes;
  }

 private:
  static constexpr int path_columns = sizeof(Path) / sizeof(Float);
  static constexpr int column_total = path_columns + max_media;

  RAYTRACE_INLINE float* column(int index) const {
    return columns_ + static_cast<std::size_t>(index) * capacity_;
  }

  float* columns_;
  int capacity_;
  int size_ = 0;
  int media_used_ = 0;
};

}  // namespace raytrace::RAYTRACE_ISA
