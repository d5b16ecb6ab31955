// Traversal for rays that go their own ways: each is tested against all of a node's children at once.
#pragma once

#include "raytrace/kernel/traversal/query.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A packet's vectors in memory, where one of them can be loaded into every lane.
struct StoredVec {
  float x[lane_count], y[lane_count], z[lane_count];

  RAYTRACE_INLINE void assign(const Vec& a) {
    store(a.x, x);
    store(a.y, y);
    store(a.z, z);
  }
  RAYTRACE_INLINE Vec operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
};

/// One ray's distances to the shapes of a leaf, which are numbered from `first_shape`.
struct alignas(Float) LeafDistances {
  float distances[tree_width];
  std::int32_t first_shape;
};

/// A stack of subtrees for each ray of a packet. The rays take one step each in turn: those at nodes, those
/// at leaves, those that hit something. A step has no branch to mispredict, and while one waits for memory
/// or for a long chain of instructions, the processor is already at work on the next ray's.
template <Find find>
class LoneRays {
 public:
  RAYTRACE_INLINE LoneRays() {}  // NOLINT(modernize-use-equals-default): leaves the stacks untouched

  RAYTRACE_INLINE bool is_full() const { return added_ == max_added; }

  /// Leaves a subtree to the masked rays.
  RAYTRACE_INLINE void add(Link subtree, Mask rays) {
    added_links_[added_] = subtree;
    added_rays_[added_++] = bits(rays);
  }

  /// Searches all that was added. `leaves.test_one(leaf, ray, limit, lane, distances)` fills the distances,
  /// and returns whether any is below the limit.
  template <class Leaves>
  RAYTRACE_INLINE void finish(const float* nodes, Leaves& leaves, const Ray& ray, const Slabs& slabs,
                              Hit& hit) {
    if (added_ != 0) search(nodes, leaves, ray, slabs, hit);
  }

 private:
  static constexpr int max_added = 2 * lane_count;
  /// An odd number of cache lines in all, so that the stacks' tops do not compete for one place in the cache.
  static constexpr int capacity = (stack_size + max_added + 2 * lane_count) / 16 * 16 + 8;

  struct Stack {
    Link links[capacity];
    float entries[capacity];
  };

  template <class Leaves>
  RAYTRACE_OUTLINE void search(const float* nodes, Leaves& leaves, const Ray& ray, const Slabs& slabs,
                               Hit& hit) {
    const LaneBits active = bits(hit.distance > 0);
    prepare(ray, slabs, hit);
    LaneBits going = 0;
    // What was added first is nearest, so it goes on top.
    while (added_-- > 0) {
      going |= added_rays_[added_] & active;
      for_each_bit(added_rays_[added_] & active, [&](std::size_t lane) {
        stacks_[lane].links[++top_[lane]] = added_links_[added_];
        stacks_[lane].entries[top_[lane]] = 0;
      });
    }
    while (going != 0) {
      LaneBits at_leaves = 0;
      for_each_bit(going, [&](std::size_t lane) {
        current_[lane] = stacks_[lane].links[top_[lane]--];
        at_leaves |= static_cast<LaneBits>(current_[lane]) >> 31 << lane;
      });
      LaneBits alive = 0;
      LaneBits found = 0;
      for_each_bit(going & ~at_leaves, [&](std::size_t lane) {
        visit_node(nodes, lane);
        alive |= static_cast<LaneBits>(top_[lane] > 0) << lane;
      });
      for_each_bit(at_leaves, [&](std::size_t lane) {
        const Ray one{origin_[lane], direction_[lane]};
        found |= static_cast<LaneBits>(
                     leaves.test_one(Leaf(current_[lane]), one, limit_[lane], lane, tested_[lane]))
                 << lane;
        alive |= static_cast<LaneBits>(top_[lane] > 0) << lane;
      });
      for_each_bit(found, [&](std::size_t lane) {
        accept(lane);
        alive &= ~(static_cast<LaneBits>(top_[lane] == 0) << lane);
      });
      going = alive;
    }
    hit.distance = load(limit_);
    hit.shape = load(shape_);
  }

  RAYTRACE_INLINE void prepare(const Ray& ray, const Slabs& slabs, const Hit& hit) {
    origin_.assign(ray.origin);
    direction_.assign(ray.direction);
    inverse_.assign(slabs.inverse);
    scaled_origin_.assign(slabs.scaled_origin);
    store(slabs.order_shift(), order_shift_);
    int axis = 0;
    for (const Float inverse : {slabs.inverse.x, slabs.inverse.y, slabs.inverse.z}) {
      const Int near = keep(inverse < 0, Int(tree_width)) + (low_x + 2 * axis) * tree_width;
      store(near, sides_[0][axis]);
      store(near ^ tree_width, sides_[1][axis++]);
    }
    store(hit.distance, limit_);
    store(hit.shape, shape_);
    store(Int(0), top_);
  }

  /// Pushes the children that the ray enters.
  RAYTRACE_INLINE void visit_node(const float* nodes, std::size_t lane) {
    Stack& stack = stacks_[lane];
    std::size_t top = static_cast<std::uint32_t>(top_[lane]);
    const Slabs slabs(inverse_[lane], scaled_origin_[lane]);
    for (int child = 0; child < tree_width; child += lane_count) {
      const float* node = nodes + current_[lane] * node_size + child;
      const auto sides = [&](const auto& at) -> Vec {
        return {load(node + at[0][lane]), load(node + at[1][lane]), load(node + at[2][lane])};
      };
      const Stretch inside =
          stretch_within(slabs.distances(sides(sides_[0])), slabs.distances(sides(sides_[1])), limit_[lane]);
      const Int order = order_of(node, order_shift_[lane]);
      const Mask entered = permute(inside.leave - inside.enter, order) >= 0;
      const Int children = compress(order, entered);
      store(permute(links_of(node), children), stack.links + top + 1);
      if constexpr (find == Find::nearest) store(permute(inside.enter, children), stack.entries + top + 1);
      top += count(entered);
    }
    top_[lane] = static_cast<std::int32_t>(top);
  }

  /// Takes the nearest shape that the ray has just hit, and forgets the subtrees that are now too far.
  RAYTRACE_INLINE void accept(std::size_t lane) {
    const LeafDistances& tested = tested_[lane];
    Float nearest = load(tested.distances);
    for (int done = lane_count; done < tree_width; done += lane_count)
      nearest = min(nearest, load(tested.distances + done));
    nearest = find == Find::any ? limit_[lane] : min_of_lanes(nearest);
    LaneBits shapes = 0;
    for (int done = 0; done < tree_width; done += lane_count)
      shapes |= bits(load(tested.distances + done) <= nearest) << done;
    shape_[lane] = tested.first_shape + first_bit(shapes);
    limit_[lane] = find == Find::any ? -1 : first(nearest);
    top_[lane] = find == Find::any ? 0 : drop_beyond(stacks_[lane], top_[lane], nearest);
  }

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

  alignas(Float) StoredVec origin_;
  StoredVec direction_, inverse_, scaled_origin_;
  std::int32_t sides_[2][3][lane_count];  ///< where a node keeps the near and the far sides for each ray
  std::int32_t order_shift_[lane_count];
  float limit_[lane_count];
  std::int32_t shape_[lane_count];
  Link current_[lane_count];
  std::int32_t top_[lane_count];  ///< stacks start at 1
  Stack stacks_[lane_count];
  LeafDistances tested_[lane_count];
  Link added_links_[max_added];
  LaneBits added_rays_[max_added];
  int added_ = 0;
};

}  // namespace raytrace::RAYTRACE_ISA
