// A stack that takes some lanes of a packet and gives back full packets.
#pragma once

#include "kernel/surfaces/media.hpp"

namespace raytrace::RAYTRACE_ISA {

/// `Item::for_each_column(scene, item, visit)` visits all its members, which are `Float`s and `Int`s. Each
/// lane also has its media.
template <class Item, std::size_t item_bytes = sizeof(Item)>
class LaneStack {
 public:
  static constexpr std::size_t floats_needed(int waves) {
    return std::size_t{item_columns + max_media} * capacity_for(waves);
  }

  RAYTRACE_INLINE LaneStack(const SceneData& scene, float* memory, int waves)
      : scene_(scene), columns_(memory), capacity_(capacity_for(waves)) {}

  RAYTRACE_INLINE int size() const { return size_; }

  /// A full stack drops the items: a little lost light is better than an overrun.
  RAYTRACE_INLINE void push(const Item& item, const Media& media, Mask mask) {
    if (size_ + lane_count > capacity_) return;
    for (; media_used_ < media.used; ++media_used_) {
      __builtin_memset(columns_ + std::size_t(item_columns + media_used_) * capacity_, 0,
                       sizeof(float) * size_);
    }
    const Int from = compress(lane_index(), mask);
    const std::size_t stride = capacity_;
    float* place = columns_ + size_;
    size_ += count(mask);
    const auto put = [&](Float values) {
      store(permute(values, from), place);
      place += stride;
    };
    Item::for_each_column(scene_, item, [&](auto values, bool is_needed) {
      if (is_needed) put(as_column(values));
    });
    place = columns_ + item_columns * stride + (size_ - count(mask));
    for (int slot = 0; slot < media_used_; ++slot) put(bits_as_float(media[slot]));
  }

  /// Takes as many items as there are lanes, or all that are left. Returns their lanes. A column that
  /// the scene does not need stays as it was.
  RAYTRACE_INLINE Mask pop(Item& item, Media& media) {
    const int taken = size_ < lane_count ? size_ : lane_count;
    size_ -= taken;
    const std::size_t stride = capacity_;
    const float* place = columns_ + size_;
    Item::for_each_column(scene_, item, [&](auto& values, bool is_needed) {
      if (!is_needed) return;
      take(load(place), values);
      place += stride;
    });
    place = columns_ + item_columns * stride + size_;
    const Mask lanes = first_lanes(taken);
    media.used = media_used_;
    for (int slot = 0; slot < media.used; ++slot, place += stride)
      media.solids[slot] = keep(lanes, bits_as_int(load(place)));
    return lanes;
  }

 private:
  static constexpr int item_columns = item_bytes / sizeof(Float);

  RAYTRACE_INLINE static Float as_column(Float values) { return values; }
  RAYTRACE_INLINE static Float as_column(Int values) { return bits_as_float(values); }
  RAYTRACE_INLINE static void take(Float column, Float& values) { values = column; }
  RAYTRACE_INLINE static void take(Float column, Int& values) { values = bits_as_int(column); }

  /// An odd number of cache lines keeps the columns from competing for the same place in the cache.
  static constexpr int capacity_for(int waves) { return (waves * wave_packets | 1) * max_lanes; }

  const SceneData& scene_;
  float* columns_;
  int capacity_;
  int size_ = 0;
  int media_used_ = 0;
};

}  // namespace raytrace::RAYTRACE_ISA
