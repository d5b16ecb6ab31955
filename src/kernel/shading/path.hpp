// Rays under way, and the stack where they wait until a full packet of them can go on together.
#pragma once

#include "kernel/lights/shadow.hpp"
#include "lane_stack.hpp"

namespace raytrace::RAYTRACE_ISA {

/// What a path has been through.
struct History {
  enum Flag : std::int32_t {
    touched = 1,     ///< no longer the camera's own ray
    reflected = 2,   ///< has done more than pass through glass
    veered = 4,      ///< has not come straight from where it started
    diffused = 8,    ///< has met a lobe that is not sharp
    gathered = 16,   ///< has been where the photon map is read
    caustic = 32,    ///< and since then has met only sharp lobes, one at least; a photon has met one
    sunned = 64,     ///< shadow rays have already brought all the sun that it could find
    tinted = 128,    ///< its weight has taken its wavelength's colour
    immersed = 256,  ///< has scattered in the dense medium that it is in
    /// Frosted glass reads only photons that no rough lobe has blurred; paths find the others' light by
    /// themselves. A path with this flag has read those, and a photon with it is one of the others.
    frosted = 512,
    scattered = 1024,  ///< has met fog, or a lobe too rough to show an image: its light is indirect
  };

  Int counts, flags;

  RAYTRACE_INLINE Int bounces() const { return counts & ((1 << bounce_bits) - 1); }
  RAYTRACE_INLINE Int layers_passed() const { return (counts >> bounce_bits) & ((1 << layer_bits) - 1); }
  RAYTRACE_INLINE Int steps() const { return counts >> step_shift; }

  RAYTRACE_INLINE Mask is(Flag flag) const { return has_bits(flags, static_cast<int>(flag)); }
  RAYTRACE_INLINE History with(int some, Mask mask = all_lanes()) const {
    return {counts, flags | keep(mask, Int(some))};
  }

  RAYTRACE_INLINE History without(int some, Mask mask = all_lanes()) const {
    return {counts, flags & select(mask, Int(~some), Int(-1))};
  }

  RAYTRACE_INLINE History with_layers_passed(Int layers) const {
    return {(counts & ~(((1 << layer_bits) - 1) << bounce_bits)) + (layers << bounce_bits), flags};
  }

  /// Past a surface, which counts toward the depth in the `bounced` lanes.
  RAYTRACE_INLINE History after(Mask bounced, Int layers) const {
    return {with_layers_passed(layers).counts + keep(bounced, Int(1)) + (1 << step_shift), flags};
  }
  RAYTRACE_INLINE History after_skipping(const Surface& surface, Mask bent = no_lanes()) const {
    return after(bent, layers_after(surface, layers_passed()));
  }
  RAYTRACE_INLINE History after_passing(const Surface& surface, Mask bent) const {
    return after_skipping(surface, bent).with(touched);
  }
  RAYTRACE_INLINE History after_reflecting() const { return after(all_lanes(), 0).with(touched | reflected); }

  /// Once a lobe has turned the masked lanes. Those that `received` light there start a new chain.
  RAYTRACE_INLINE History after_turn(Mask mask, Mask received, Mask sharp, Mask on_frosted) const {
    return without(sunned | caustic, mask)
        .with(veered, mask)
        .with(caustic, mask & ~received & (is(gathered) | is(frosted)))
        .with(frosted, received & on_frosted)
        .with(gathered, received & ~on_frosted)
        .with(diffused, received & ~sharp);
  }
  RAYTRACE_INLINE History after_diffusing() const {
    return without(caustic).with(touched | reflected | veered | diffused | gathered | sunned | scattered);
  }

  // `counts` holds, from its lowest bits up: the surfaces that count toward the depth, the layers passed in
  // one place, and all surfaces.
  static constexpr int bounce_bits = 10, layer_bits = 6, step_shift = bounce_bits + layer_bits;
  static_assert(max_depth < 1 << bounce_bits && max_layers < 1 << layer_bits &&
                max_crossings < 1 << (32 - step_shift));
};

/// The rays that one sample stands for, as curved mirrors and glass have spread them.
struct RayCone {
  Float width, angle;  ///< at the ray's origin
};

struct Path {
  Ray ray;
  Vec weight;    ///< the share of what the ray finds that reaches the pixel
  Float pdf;     ///< with which its direction was drawn, if lights were sampled there too; else `delta_pdf`
  Float travel;  ///< from the camera to the ray's origin
  Sampler sampler;
  History history;
  Int slot;  ///< of its sample in the accumulator

  // These are kept only in scenes that need them:
  Float total_importance = 0;  ///< where its direction was drawn; see `picked_inverse_pdf`
  Float passed = 0;            ///< from there to the ray's origin, through glass that bends nothing
  RayCone cone = {0, 0};

  /// From where its direction was drawn.
  RAYTRACE_INLINE Ray whole_ray() const { return {ray.at(-passed), ray.direction}; }

  /// `visit(column, is_needed)`
  template <class AnyPath, class Visit>
  RAYTRACE_INLINE static void for_each_column(const SceneData& scene, AnyPath& path, Visit visit) {
    const auto all = [&](bool is_needed, auto&... columns) { (visit(columns, is_needed), ...); };
    auto& [origin, direction] = path.ray;
    all(true, origin.x, origin.y, origin.z, direction.x, direction.y, direction.z);
    all(true, path.weight.x, path.weight.y, path.weight.z, path.pdf, path.travel);
    all(true, path.sampler.seed, path.sampler.reversed_index, path.history.counts, path.history.flags,
        path.slot);
    all(scene.lights.tree != nullptr, path.total_importance);
    all(scene.materials.iors.size > 0, path.passed);
    all(scene.tracks_cones, path.cone.width, path.cone.angle);
  }
};

/// Last in, first out: a packet's own bounces come next, while they still resemble each other.
class PathStack : public LaneStack<Path> {
 public:
  /// Each step takes one wave and leaves at most seven, and the next takes from the top. So at most six stay
  /// behind for each unit of depth. Panes use up no depth, but roulette thins out what they reflect, and the
  /// spare waves hold that.
  static constexpr int waves_for(int depth) { return 6 * depth + 128; }

  using LaneStack::LaneStack;

  RAYTRACE_INLINE void push(const Path& path, const Media& media, Mask mask) {
    LaneStack::push(path, media, mask & (path.history.steps() < max_crossings));
  }
};

}  // namespace raytrace::RAYTRACE_ISA
