// Traversal for rays that go their own ways: each is tested against all of a node's children at once.
#pragma once

#include "query.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Vectors in memory, where one of them can be loaded into every lane.
template <int size>
struct StoredVecs {
  float x[size], y[size], z[size];

  RAYTRACE_INLINE void assign(int place, const Vec& a) {
    store(a.x, x + place);
    store(a.y, y + place);
    store(a.z, z + place);
  }
  RAYTRACE_INLINE Vec operator[](std::size_t place) const { return {x[place], y[place], z[place]}; }
  RAYTRACE_INLINE Vec gathered(Int places) const {
    return {gather(x, places), gather(y, places), gather(z, places)};
  }
};

/// More rays' stacks would not stay in the fastest cache.
constexpr int lone_rays_at_once = wave_rays < 64 ? wave_rays : 64;
/// One bit for each of those.
using LoneBits = std::uint64_t;

/// What leaves need to know of lone rays, and where they answer: `Probe`, one ray at a time.
struct alignas(Float) LoneState {
  StoredVecs<lone_rays_at_once> origin, direction;
  float slack[lone_rays_at_once];
  float limit[lone_rays_at_once];
  float runner_up[lone_rays_at_once];
  std::int32_t shape[lone_rays_at_once];
  std::int32_t copy[lone_rays_at_once];
  Link link[lone_rays_at_once];                 ///< where each ray is
  float tested[lone_rays_at_once][tree_width];  ///< its distances to the shapes there
};

/// Subtrees that some rays of a wave have yet to search alone, nearest first.
struct Deferred {
  static constexpr int most = 32;
  Link subtrees[most];
  RayBits rays[most];
  int size;

  RAYTRACE_INLINE void add(Link subtree, RayBits some) {
    subtrees[size] = subtree;
    rays[size++] = some;
  }
};

/// A stack of subtrees for each ray of a wave. The rays take one step each in turn: those at nodes, those at
/// leaves, those that hit something. A step has no branch to mispredict, and while one waits for memory or
/// for a long chain of instructions, the processor is already at work on the next ray's.
template <Find find>
class LoneRays {
 public:
  /// `leaves.test_each(rays, state)` tests each of those rays against its own leaf, and returns those that
  /// hit something before their limit; `leaves.accept(ray, state)` then notes it, and returns the new limit.
  /// If `Leaves::like_batches`, rays wait at leaves until all have come.
  template <class Leaves>
  RAYTRACE_OUTLINE static void search(const float* nodes, const Leaves& leaves, const Deferred& deferred,
                                      Probes probes, const Slabs* slabs) {
    LoneRays rays;
    RayBits wanted = 0;
    for (int entry = 0; entry < deferred.size; ++entry) wanted |= deferred.rays[entry];
    for (int start = 0; start < probes.size * lane_count; start += at_once) {
      const auto for_each_packet = [&](auto visit) {
        for (int place = 0; place < at_once; place += lane_count) {
          if (lanes_of(wanted, (start + place) / lane_count) != 0) visit(place, (start + place) / lane_count);
        }
      };
      Bits going = 0;
      for_each_packet([&](int place, int packet) {
        rays.prepare(place, probes[packet], slabs[packet]);
        going |= Bits{lanes_of(wanted, packet) & bits(probes[packet].searching())} << place;
      });
      for (int entry = deferred.size - 1; entry >= 0; --entry) {
        for_each_bit(static_cast<Bits>(deferred.rays[entry] >> start) & going,
                     [&](std::size_t ray) { rays.push(ray, deferred.subtrees[entry]); });
      }

      while (going != 0) going = rays.step(nodes, leaves, going);
      for_each_packet([&](int place, int packet) {
        const LoneState& state = rays.state_;
        probes[packet].hit = {load(state.limit + place), load(state.runner_up + place),
                              load(state.shape + place), load(state.copy + place)};
      });
    }
  }

 private:
  static constexpr int at_once = lone_rays_at_once;
  using Bits = LoneBits;

  /// An odd number of cache lines in all, so that the stacks' tops do not compete for one place in the cache.
  static constexpr int capacity = (stack_size + Deferred::most + 2 * lane_count) / 16 * 16 + 8;

  struct Stack {
    Link links[capacity];
    float entries[capacity];
  };

  RAYTRACE_INLINE void prepare(int place, const Probe& probe, const Slabs& slabs) {
    state_.origin.assign(place, probe.ray.origin);
    state_.direction.assign(place, probe.ray.direction);
    inverse_.assign(place, slabs.inverse);
    scaled_origin_.assign(place, slabs.scaled_origin);
    store(slabs.order_shift(), order_shift_ + place);
    const auto note_sides = [&](int axis, Float inverse) {
      const Int near = keep(inverse < 0, Int(tree_width)) + (low_x + 2 * axis) * tree_width;
      store(near, sides_[0][axis] + place);
      store(near ^ tree_width, sides_[1][axis] + place);
    };
    note_sides(0, slabs.inverse.x);
    note_sides(1, slabs.inverse.y);
    note_sides(2, slabs.inverse.z);
    store(probe.hit.distance, state_.limit + place);
    if constexpr (find == Find::nearest) store(probe.slack, state_.slack + place);
    store(probe.hit.runner_up, state_.runner_up + place);
    store(probe.hit.shape, state_.shape + place);
    store(probe.hit.copy, state_.copy + place);
    store(Int(0), top_ + place);
  }

  RAYTRACE_INLINE void push(std::size_t ray, Link subtree) {
    const int top = ++top_[ray];
    stacks_[ray].links[top] = subtree;
    if constexpr (find == Find::nearest) stacks_[ray].entries[top] = 0;
  }

  /// Takes each ray to the top of its stack. Returns those that have more to do.
  template <class Leaves>
  RAYTRACE_INLINE Bits step(const float* nodes, const Leaves& leaves, Bits going) {
    for_each_bit(going, [&](std::size_t ray) { state_.link[ray] = stacks_[ray].links[top_[ray]--]; });
    const Bits at_leaves = going & rays_where(state_.link, [](Int link) { return link < 0; });
    for_each_bit(going & ~at_leaves, [&](std::size_t ray) { visit_node(nodes, ray); });
    if (Leaves::like_batches && at_leaves != going) {
      for_each_bit(at_leaves, [&](std::size_t ray) { ++top_[ray]; });
    } else {
      for_each_bit(leaves.test_each(at_leaves, state_), [&](std::size_t ray) {
        const Float limit = leaves.accept(ray, state_);
        top_[ray] = find == Find::any ? 0 : drop_beyond(stacks_[ray], top_[ray], limit);
      });
    }
    return going & rays_where(top_, [](Int top) { return top > 0; });
  }

  template <class Test>
  RAYTRACE_INLINE static Bits rays_where(const std::int32_t* values, Test test) {
    Bits rays = 0;
    for (int place = 0; place < at_once; place += lane_count)
      rays |= Bits{bits(test(load(values + place)))} << place;
    return rays;
  }

  /// Pushes the children that the ray enters.
  RAYTRACE_INLINE void visit_node(const float* nodes, std::size_t ray) {
    Stack& stack = stacks_[ray];
    std::size_t top = static_cast<std::uint32_t>(top_[ray]);
    const Slabs slabs(inverse_[ray], scaled_origin_[ray]);
    for (int child = 0; child < tree_width; child += lane_count) {
      const float* node = nodes + state_.link[ray] * node_size + child;
      const auto sides = [&](const auto& at) -> Vec {
        return {load(node + at[0][ray]), load(node + at[1][ray]), load(node + at[2][ray])};
      };
      const Stretch inside = stretch_within(slabs.distances(sides(sides_[0])),
                                            slabs.distances(sides(sides_[1])), state_.limit[ray]);
      if constexpr (find == Find::any) {
        // Any hit will do, and sorting the children costs more than it saves.
        const Mask entered = inside.enter <= inside.leave;
        store(compress(links_of(node), entered), stack.links + top + 1);
        top += count(entered);
      } else {
        const Int order = order_of(node, order_shift_[ray]);
        const Mask entered = permute(inside.leave - inside.enter, order) >= 0;
        const Int children = compress(order, entered);
        store(permute(links_of(node), children), stack.links + top + 1);
        store(permute(inside.enter, children), stack.entries + top + 1);
        top += count(entered);
      }
    }
    top_[ray] = static_cast<std::int32_t>(top);
  }

  /// Forgets the subtrees that are now too far.
  RAYTRACE_INLINE static int drop_beyond(Stack& stack, int size, Float limit) {
    int kept = 0;
    int read = 0;
    do {
      const Float entries = load(stack.entries + read + 1);
      const Int subtrees = load(stack.links + read + 1);
      const Mask nearer = (entries < limit) & (lane_index() < size - read);
      const Int from = compress(lane_index(), nearer);
      store(permute(entries, from), stack.entries + kept + 1);
      store(permute(subtrees, from), stack.links + kept + 1);
      kept += count(nearer);
      read += lane_count;
    } while (read < size);
    return kept;
  }

  LoneState state_;
  StoredVecs<at_once> inverse_, scaled_origin_;
  std::int32_t sides_[2][3][at_once];  ///< where a node keeps the near and the far sides for each ray
  std::int32_t order_shift_[at_once];

  std::int32_t top_[at_once];  ///< stacks start at 1
  Stack stacks_[at_once];
};

}  // namespace raytrace::RAYTRACE_ISA
