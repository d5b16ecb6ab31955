// Rays under way, and the stack where they wait until a full packet of them can go on together.
#pragma once

#include "kernel/lights/shadow.hpp"
#include "lane_stack.hpp"

namespace raytrace::RAYTRACE_ISA {

/// What a path has been through.
struct History {
  enum Flag : std::int32_t {
    touched = 1,    ///< no longer the camera's own ray
    reflected = 2,  ///< has done more than pass through glass
    diffused = 4,   ///< has been scattered widely
    scout = 8,      ///< looks only for what glows; see `Scouting`
    sunned = 16,    ///< shadow rays have already brought all the sun that it could find
  };

  Int counts, flags;

  RAYTRACE_INLINE Int bounces() const { return counts & ((1 << bounce_bits) - 1); }
  RAYTRACE_INLINE Int layers_passed() const { return (counts >> bounce_bits) & ((1 << layer_bits) - 1); }
  RAYTRACE_INLINE Int steps() const { return counts >> step_shift; }

  RAYTRACE_INLINE Mask is(Flag flag) const { return has_bits(flags, static_cast<int>(flag)); }
  RAYTRACE_INLINE History with(Flag flag, Mask mask = all_lanes()) const {
    return {counts, flags | keep(mask, Int(static_cast<int>(flag)))};
  }

  /// Past a surface, which counts toward the depth in the `bounced` lanes.
  RAYTRACE_INLINE History after(Mask bounced, Int layers) const {
    const Int kept = counts & ~(((1 << layer_bits) - 1) << bounce_bits);
    return {kept + (layers << bounce_bits) + keep(bounced, Int(1)) + (1 << step_shift), flags};
  }
  RAYTRACE_INLINE History after_skipping(const Surface& surface, Mask bent = no_lanes()) const {
    return after(bent, layers_after(surface, layers_passed()));
  }
  RAYTRACE_INLINE History after_passing(const Surface& surface, Mask bent) const {
    return after_skipping(surface, bent).with(touched);
  }
  RAYTRACE_INLINE History after_reflecting(Float pdf) const {
    constexpr float narrow = 1000;
    return after(all_lanes(), 0).with(touched).with(reflected).with(diffused, pdf < narrow);
  }

  // `counts` holds, from its lowest bits up: the surfaces that count toward the depth, the layers passed in
  // one place, and all surfaces.
  static constexpr int bounce_bits = 10, layer_bits = 6, step_shift = bounce_bits + layer_bits;
  static_assert(max_depth < 1 << bounce_bits && max_layers < 1 << layer_bits &&
                max_crossings < 1 << (32 - step_shift));
};

struct Path {
  Ray ray;
  Vec weight;              ///< the share of what the ray finds that reaches the pixel
  Float pdf;               ///< with which its direction was drawn
  Float total_importance;  ///< at its origin; see `picked_inverse_pdf`
  Float glow_share;        ///< of what glows before the next matte surface; see `Scouting`
  Float travel;            ///< from the camera to the ray's origin
  Sampler sampler;
  History history;
  Int slot;  ///< of its sample in the accumulator

  /// It has been diffused, and no lamp was sampled where its ray starts.
  RAYTRACE_INLINE Mask is_caustic() const { return history.is(History::diffused) & (pdf >= delta_pdf); }

  template <class AnyPath, class Visit>
  RAYTRACE_INLINE static void for_each_column(AnyPath& path, Visit visit) {
    const auto all = [&](auto&... columns) { (visit(columns), ...); };
    auto& [origin, direction] = path.ray;
    all(origin.x, origin.y, origin.z, direction.x, direction.y, direction.z);
    all(path.weight.x, path.weight.y, path.weight.z, path.pdf, path.total_importance, path.glow_share,
        path.travel);
    all(path.sampler.seed, path.sampler.reversed_index, path.history.counts, path.history.flags, path.slot);
  }
};

/// Last in, first out: a packet's own bounces come next, while they still resemble each other.
class PathStack : public LaneStack<Path> {
 public:
  /// Each step takes one wave and leaves at most five, and the next takes from the top. So at most four stay
  /// behind for each unit of depth. Panes use up no depth, but roulette thins out what they reflect, and the
  /// spare waves hold that.
  static constexpr int waves_for(int depth) { return 4 * depth + 128; }

  using LaneStack::LaneStack;

  RAYTRACE_INLINE void push(const Path& path, const Media& media, Mask mask) {
    LaneStack::push(path, media, mask & (path.history.steps() < max_crossings));
  }
};

}  // namespace raytrace::RAYTRACE_ISA
