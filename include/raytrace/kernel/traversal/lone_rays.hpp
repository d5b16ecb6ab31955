// Traversal for rays that go their own ways: each is tested against all of a node's children at once.
#pragma once

#include "raytrace/kernel/traversal/query.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A packet's rays in memory, where one of them can be loaded into every lane.
struct StoredVec {
  float x[lane_count], y[lane_count], z[lane_count];

  RAYTRACE_INLINE void assign(const Vec& a) {
    store(a.x, x);
    store(a.y, y);
    store(a.z, z);
  }
  RAYTRACE_INLINE Vec operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
};

/// What one ray found in a leaf. Without a find, `distance` is the limit that it was given.
struct LoneHit {
  float distance;
  std::int32_t shape;
  bool found;
};

/// A stack of subtrees for each ray of a packet. The rays take one step each in turn, all those at nodes and
/// then all those at leaves. A step has no branch to mispredict, and while one waits for memory or for a
/// long chain of instructions, the processor is already at work on the next ray's.
template <Find find>
class LoneRays {
 public:
  RAYTRACE_INLINE LoneRays() {}  // NOLINT(modernize-use-equals-default): leaves the stacks untouched

  RAYTRACE_INLINE bool is_full() const { return added_ == max_added; }

  /// Leaves a subtree to the masked rays.
  RAYTRACE_INLINE void add(Link subtree, Mask rays) {
    if (added_++ == 0) store(Int(0), size_);
    waiting_ |= bits(rays);
    for_each_bit(bits(rays), [&](int ray) {
      const int top = ++size_[ray];
      stacks_[ray].links[top] = subtree;
      stacks_[ray].entries[top] = 0;
    });
  }

  /// Searches all that was added. `leaves.test_one(leaf, ray, limit)` gives a LoneHit.
  template <class Leaves>
  RAYTRACE_INLINE void finish(const float* nodes, Leaves& leaves, const Ray& ray, Hit& hit) {
    if (waiting_ != 0) search(nodes, leaves, ray, hit);
  }

 private:
  static constexpr int max_added = 2 * lane_count;
  /// An odd number of cache lines, so that the stacks' tops do not compete for the same place in the cache.
  static constexpr int capacity = (stack_size + max_added + 2 * lane_count) / 16 * 16 + 8;

  /// Slot 0 holds `no_link`.
  struct Stack {
    Link links[capacity];
    float entries[capacity];
  };

  template <class Leaves>
  RAYTRACE_OUTLINE void search(const float* nodes, Leaves& leaves, const Ray& ray, Hit& hit) {
    prepare(ray, hit);
    LaneBits at_nodes = 0;
    LaneBits at_leaves = 0;
    const auto pop = [&](int lane, int size) {
      const Link next = stacks_[lane].links[size];
      current_[lane] = next;
      size_[lane] = size - 1;
      at_nodes |= static_cast<LaneBits>(next >= 0) << lane;
      at_leaves |= static_cast<LaneBits>(static_cast<std::uint32_t>(next) > 0x80000000U) << lane;
    };
    for_each_bit(waiting_, [&](int lane) {
      stacks_[lane].links[0] = no_link;
      pop(lane, size_[lane]);
    });
    while ((at_nodes | at_leaves) != 0) {
      for_each_bit(take(at_nodes), [&](int lane) { pop(lane, visit_node(nodes, lane)); });
      for_each_bit(take(at_leaves), [&](int lane) { pop(lane, visit_leaf(leaves, lane)); });
    }
    hit.distance = load(limit_);
    hit.shape = load(shape_);
    waiting_ = 0;
    added_ = 0;
  }

  RAYTRACE_INLINE static LaneBits take(LaneBits& lanes) {
    const LaneBits taken = lanes;
    lanes = 0;
    return taken;
  }

  RAYTRACE_INLINE void prepare(const Ray& ray, const Hit& hit) {
    const Slabs slabs(ray);
    origin_.assign(ray.origin);
    direction_.assign(ray.direction);
    inverse_.assign(slabs.inverse);
    scaled_origin_.assign(slabs.scaled_origin);
    store(slabs.order_shift(), order_shift_);
    store(keep(slabs.inverse.x < 0, Int(tree_width)), near_side_[0]);
    store(keep(slabs.inverse.y < 0, Int(tree_width)), near_side_[1]);
    store(keep(slabs.inverse.z < 0, Int(tree_width)), near_side_[2]);
    store(hit.distance, limit_);
    store(hit.shape, shape_);
    waiting_ &= bits(hit.distance > 0);
  }

  /// Pushes the children that the ray enters, and returns its stack's new size.
  RAYTRACE_INLINE int visit_node(const float* nodes, int lane) {
    Stack& stack = stacks_[lane];
    int size = size_[lane];
    const Slabs slabs(inverse_[lane], scaled_origin_[lane]);
    for (int child = 0; child < tree_width; child += lane_count) {
      const float* node = nodes + current_[lane] * node_size + child;
      const auto sides = [&](int flip) -> Vec {
        return {load(node + low_x * tree_width + (near_side_[0][lane] ^ flip)),
                load(node + low_y * tree_width + (near_side_[1][lane] ^ flip)),
                load(node + low_z * tree_width + (near_side_[2][lane] ^ flip))};
      };
      const Float entry =
          box_entry(slabs.distances(sides(0)), slabs.distances(sides(tree_width)), limit_[lane]);
      const Children entered = in_order(node, entry, order_shift_[lane]);
      store(permute(links_of(node), entered.lanes), stack.links + size + 1);
      if constexpr (find == Find::nearest) store(permute(entry, entered.lanes), stack.entries + size + 1);
      size += entered.size;
    }
    return size;
  }

  template <class Leaves>
  RAYTRACE_INLINE int visit_leaf(Leaves& leaves, int lane) {
    const LoneHit hit =
        leaves.test_one(Leaf(current_[lane]), {origin_[lane], direction_[lane]}, limit_[lane], lane);
    shape_[lane] = hit.found ? hit.shape : shape_[lane];
    limit_[lane] = hit.distance;
    if constexpr (find == Find::any) return hit.found ? 0 : size_[lane];
    return drop_beyond(stacks_[lane], size_[lane], hit.distance);
  }

  RAYTRACE_INLINE static int drop_beyond(Stack& stack, int size, float limit) {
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
  std::int32_t near_side_[3][lane_count];
  std::int32_t order_shift_[lane_count];
  float limit_[lane_count];
  std::int32_t shape_[lane_count];
  Link current_[lane_count];
  std::int32_t size_[lane_count];
  Stack stacks_[lane_count];
  LaneBits waiting_ = 0;
  int added_ = 0;
};

}  // namespace raytrace::RAYTRACE_ISA
