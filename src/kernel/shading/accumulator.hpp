#pragma once

#include "kernel/core/rows.hpp"
#include "kernel/data/batch.hpp"
#include "kernel/data/learned.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A sum for each sample under way, in each wanted channel. What is added to another is dropped.
class Accumulator {
 public:
  /// As many as stay in the fastest caches. A batch is traced in parts of this size.
  static constexpr int most_slots = 4096;
  static constexpr int stride = most_slots + 5 * max_lanes;

  /// `memory` holds `stride` floats for each wanted channel.
  RAYTRACE_INLINE Accumulator(float* memory, const Batch& batch) {
    for (int channel = 0; channel < output_count; ++channel) {
      sums_[channel] = batch.means[channel] != nullptr ? memory : nullptr;
      if (sums_[channel] != nullptr) memory += stride;
    }
    if (has(indirect_red)) to_indirect_ = static_cast<int>(sums_[static_cast<int>(indirect_red)] - sums_[0]);
  }

  RAYTRACE_INLINE bool has(Channel channel) const { return sums_[static_cast<int>(channel)] != nullptr; }

  RAYTRACE_INLINE void add(Channel channel, Int slot, Float value, Mask mask) {
    const Float values[] = {value};
    add(channel, slot, values, mask);
  }

  /// To `red` and the two channels after it.
  RAYTRACE_INLINE void add(Channel red, Int slot, const Vec& color, Mask mask) {
    const Float values[] = {color.x, color.y, color.z};
    const Float size = abs(color.x) + abs(color.y) + abs(color.z);
    add(red, slot, values, mask & (size > 0) & (size < infinity));  // one overflow must not ruin a pixel
  }

  RAYTRACE_INLINE void add_light(Int slot, const Vec& light, Mask indirect, Mask mask) {
    add(Channel::red, slot + keep(indirect, Int(to_indirect_)), light, mask);
  }

  RAYTRACE_INLINE void clear(int slots) {
    for (float* sums : sums_) {
      if (sums != nullptr) __builtin_memset(sums, 0, sizeof(float) * (slots + lane_count));
    }
  }

  /// Gives each bounce the light of its slot, and of all the bounces after it.
  RAYTRACE_INLINE void credit(Lessons& lessons) {
    static_assert(max_trial_samples + Lessons::capacity <= most_slots);
    for (int i = lessons.bounce_count - 1; i >= 0; --i) {
      Bounce& bounce = lessons.bounces[i];
      float* const colors[] = {&bounce.light.x, &bounce.light.y, &bounce.light.z};
      for (int color = 0; color < 3; ++color) {
        *colors[color] += sums_[color][max_trial_samples + i];
        sums_[color][bounce.parent] += *colors[color];
      }
    }
  }

  /// Writes the means of `runs` runs of `length` slots, and up to a packet of spare values after them.
  RAYTRACE_INLINE void average(int channel, int runs, int length, float* means) const {
    const int whole = (length - 1) / lane_count * lane_count;
    const Mask rest = first_lanes(length - whole);
    const float* last = sums_[channel] + (runs - 1) * length;
    for (int run = 0; run < runs; run += lane_count) {
      const Float totals = sums_of([&](int i) {
        const float* sums = run + i < runs ? sums_[channel] + (run + i) * length : last;
        Float total = keep(rest, load(sums + whole));
        for (int done = 0; done < whole; done += lane_count) total += load(sums + done);
        return total;
      });
      store(totals / static_cast<float>(length), means + run);
    }
  }

 private:
  template <int channels>
  RAYTRACE_INLINE void add(Channel channel, Int slot, const Float (&values)[channels], Mask mask) {
    float* sums = sums_[static_cast<int>(channel)];
    if (sums == nullptr || none(mask)) return;
    const int start = first(slot);
    if (none(mask & ~equal(slot, lane_index() + start))) {
      for (int i = 0; i < channels; ++i) {
        float* place = sums + i * stride + start;
        store(load(place) + keep(mask, values[i]), place);
      }
      return;
    }
    // Two branches of one sample may share a packet, so lanes take turns.
    std::int32_t slots[lane_count];
    float stored[channels][lane_count];
    store(slot, slots);
    for (int i = 0; i < channels; ++i) store(values[i], stored[i]);
    for_each_bit(bits(mask), [&](int lane) {
      for (int i = 0; i < channels; ++i) sums[i * stride + slots[lane]] += stored[i][lane];
    });
  }

  float* sums_[output_count];
  int to_indirect_ = 0;  ///< from the sums of `Channel::red`
};

}  // namespace raytrace::RAYTRACE_ISA
