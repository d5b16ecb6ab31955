// Rays under way, and the stack where they wait until a full packet of them can go on together.
#pragma once

#include "kernel/lights/shadow.hpp"
#include "lane_stack.hpp"

namespace raytrace::RAYTRACE_ISA {

/// What a path has been through, in one number.
struct History {
  static constexpr int bounce = 1;           ///< a surface that counts toward the depth
  static constexpr int step = 1 << 10;       ///< any surface
  static constexpr int scout = 1 << 26;      ///< looks only for what glows; see `Scouting`
  static constexpr int touched = 1 << 27;    ///< no longer the camera's own ray
  static constexpr int reflected = 1 << 28;  ///< has done more than pass through glass
  static constexpr int diffused = 1 << 29;   ///< has been scattered widely
  static constexpr int sunned = 1 << 30;  ///< shadow rays have already brought all the sun that it could find

  Int bits;

  RAYTRACE_INLINE Int bounces() const { return bits & (step - 1); }
  RAYTRACE_INLINE Int steps() const { return (bits & (scout - 1)) >> 10; }
  RAYTRACE_INLINE Mask is_scout() const { return has_bits(bits, scout); }
  RAYTRACE_INLINE Mask is_direct() const { return bits < touched; }
  RAYTRACE_INLINE Mask is_diffused() const { return has_bits(bits, diffused); }
  RAYTRACE_INLINE Mask sees_suns() const { return (bits > reflected - 1) & (bits < sunned); }
  RAYTRACE_INLINE History sunned_in(Mask mask) const { return {bits | keep(mask, Int(sunned))}; }
  RAYTRACE_INLINE Mask is_unreflected() const { return bits < reflected; }

  RAYTRACE_INLINE History as_scout() const { return {bits | scout}; }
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
  Vec weight;        ///< the share of what the ray finds that reaches the pixel
  Float density;     ///< with which its direction was drawn
  Float crowd;       ///< at its origin; see `crowded_spread`
  Float glow_share;  ///< of what glows before the next matte surface; see `Scouting`
  Float travel;      ///< from the camera to the ray's origin
  Sampler sampler;
  History history;
  Int slot;  ///< of its sample in the tally

  /// It has been diffused, and no lamp was sampled where its ray starts.
  RAYTRACE_INLINE Mask is_caustic() const { return history.is_diffused() & (density >= certain); }

  template <class AnyPath, class Visit>
  RAYTRACE_INLINE static void for_each_column(AnyPath& path, Visit visit) {
    const auto all = [&](auto&... columns) { (visit(columns), ...); };
    auto& [origin, direction] = path.ray;
    all(origin.x, origin.y, origin.z, direction.x, direction.y, direction.z);
    all(path.weight.x, path.weight.y, path.weight.z, path.density, path.crowd, path.glow_share, path.travel);
    all(path.sampler.seed, path.sampler.reversed_index, path.history.bits, path.slot);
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
