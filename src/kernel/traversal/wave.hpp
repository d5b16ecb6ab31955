// Traversal for a wave of rays. While they stay together, one beam around them is tested against all of a
// node's children at once. Rays that scatter, or stray into a subtree alone, go on as LoneRays.
//
// What the leaves hold is up to a class with:
//   near_beam(leaf, beam, limit)  a bit for each of the leaf's rows that the beam may hit
//   test_row(row, probes, active)  offers one row to the rays
//   test_each(...), accept(...)   see LoneRays
#pragma once

#include "beam.hpp"
#include "lone_rays.hpp"

namespace raytrace::RAYTRACE_ISA {

/// This many rays, or fewer, are faster alone.
constexpr int max_lone_rays = 3;

/// The boxes of a node's children, given how to read one of its arrays.
template <class Read>
RAYTRACE_INLINE Range boxes_of(const float* node, Read read) {
  return {
      {read(node + low_x * tree_width), read(node + low_y * tree_width), read(node + low_z * tree_width)},
      {read(node + high_x * tree_width), read(node + high_y * tree_width), read(node + high_z * tree_width)}};
}

template <Find find, class Leaves>
class BeamSearch {
 public:
  RAYTRACE_INLINE BeamSearch(const float* nodes, const Leaves& leaves, Probes probes, const Slabs* slabs,
                             const ActiveRays& active, Deferred& deferred)
      : nodes_(nodes),
        leaves_(leaves),
        probes_(probes),
        slabs_(slabs),
        active_(active),
        deferred_(deferred),
        beam_(beam_around(probes, active)),
        limit_(furthest(probes, active)),
        order_shift_(first(first_of(active.masks[0], slabs[active.packets[0]].order_shift()))) {}

  RAYTRACE_INLINE void run(Link root) {
    visit_node(root, active_);
    while (size_ > 0) {
      const Link subtree = subtrees_[--size_];
      const ActiveRays entering = rays_entering(children_[size_]);
      if (entering.size == 0) continue;
      if (subtree >= 0) {
        visit_node(subtree, entering);
      } else if (visit_leaf(subtree, entering)) {
        if (find == Find::nearest) limit_ = furthest(probes_, active_);
        if (find == Find::any && !active_.is_searching(probes_)) return;
      }
    }
  }

 private:
  RAYTRACE_INLINE ActiveRays rays_entering(std::size_t child) const {
    const Range box = boxes_of(nodes_ + child / tree_width * node_size + child % tree_width,
                               [](const float* side) { return Float(*side); });
    ActiveRays entering;
    for (int i = 0; i < active_.size; ++i) {
      const int packet = active_.packets[i];
      entering.add(
          packet, active_.masks[i] & enters(slabs_[packet], box.low, box.high, probes_[packet].hit.distance));
    }
    return entering;
  }

  /// Where a beam takes in more boxes than it has rays, they are faster alone.
  RAYTRACE_INLINE bool goes_alone(Link subtree, RayBits rays, int tests) {
    const bool alone = tests > count(rays) && deferred_.size < Deferred::most;
    if (alone) deferred_.add(subtree, rays);
    return alone;
  }

  RAYTRACE_INLINE void visit_node(Link parent, const ActiveRays& active) {
    int pushed = 0;
    for (int child = 0; child < tree_width; child += lane_count) {
      const float* node = nodes_ + parent * node_size + child;
      const Range boxes = boxes_of(node, [](const float* sides) { return load(sides); });
      const Int order = order_of(node, order_shift_);
      const Mask entered =
          permute(keep(may_hit_box(boxes.low, boxes.high, beam_, limit_), Float(1)), order) > 0;
      const Int lanes = compress(order, entered);
      store(permute(links_of(node), lanes), subtrees_ + size_ + pushed);
      store(lanes + (parent * tree_width + child), children_ + size_ + pushed);
      pushed += count(entered);
    }
    if (!goes_alone(parent, active.rays, pushed * active_.size)) size_ += pushed;
  }

  /// Returns whether any row was tested.
  RAYTRACE_INLINE bool visit_leaf(Link link, const ActiveRays& active) {
    constexpr int worth_narrowing = 4;
    const Leaf leaf(link);
    const auto test = [&](LaneBits rows, const ActiveRays& some) {
      // A row costs a quarter of a box, since it needs no branch.
      if (goes_alone(link, some.rays, count(std::uint64_t{rows}) * some.size / 4)) return;
      for_each_bit(rows, [&](int row) { leaves_.test_row(leaf.first + row, probes_, some); });
    };
    const LaneBits near = leaves_.near_beam(leaf, beam_, limit_);
    if (count(std::uint64_t{near}) < worth_narrowing || active_.size == 1) {
      test(near, active);
      return near != 0;
    }
    for (int i = 0; i < active.size; ++i)
      test(leaves_.near_beam(leaf, narrow_beam(active.packets[i]), limit_), active.only(i));
    return true;
  }

  RAYTRACE_INLINE const Beam& narrow_beam(int packet) {
    if ((narrow_known_ >> packet & 1) == 0) {
      ActiveRays one;
      one.add(packet, probes_[packet].searching());
      narrow_[packet] = beam_around(probes_, one);
      narrow_known_ |= 1U << packet;
    }
    return narrow_[packet];
  }

  const float* nodes_;
  const Leaves& leaves_;
  Probes probes_;
  const Slabs* slabs_;
  const ActiveRays& active_;
  Deferred& deferred_;
  Beam beam_;
  Float limit_;
  int order_shift_;
  Beam narrow_[wave_packets];  ///< around single packets
  unsigned narrow_known_ = 0;
  int size_ = 0;
  Link subtrees_[stack_size + lane_count];
  std::int32_t children_[stack_size + lane_count];  ///< node × tree_width + child, where the box is
};

template <Find find, class Leaves>
RAYTRACE_OUTLINE void search_together(const float* nodes, Link root, const Leaves& leaves, Probes probes,
                                      const Slabs* slabs, const ActiveRays& active, Deferred& deferred) {
  BeamSearch<find, Leaves>(nodes, leaves, probes, slabs, active, deferred).run(root);
}

template <Find find, class Leaves>
RAYTRACE_OUTLINE void search_nodes(const Bvh& tree, const Leaves& leaves, Probes probes) {
  Slabs slabs[wave_packets];
  ActiveRays active;
  for (int packet = 0; packet < probes.size; ++packet) {
    slabs[packet] = Slabs(probes[packet].ray);
    active.add(packet, enters(slabs[packet], splat(tree.low), splat(tree.high), probes[packet].hit.distance));
  }
  if (active.size == 0) return;

  const float* nodes = tree.nodes;
  Deferred deferred;
  deferred.size = 0;
  deferred.add(tree.root, 0);
  const auto together = [&](const ActiveRays& some) {
    const bool coherent = count(some.rays) > max_lone_rays && heads_one_way(probes, some);
    if (coherent) search_together<find>(nodes, tree.root, leaves, probes, slabs, some, deferred);
    return coherent;
  };
  if (!together(active)) {
    for (int i = 0; i < active.size; ++i) {
      const ActiveRays one = active.only(i);
      if (active.size == 1 || !together(one)) deferred.rays[0] |= one.rays;
    }
  }
  if (deferred.size > 1 || deferred.rays[0] != 0)
    LoneRays<find>::search(nodes, leaves, deferred, probes, slabs);
}

/// A beam serves boxes and shapes alike only if they share their axes, so here all rays go alone.
template <Find find, class Leaves>
RAYTRACE_OUTLINE void search_oriented(const OrientedBvh& tree, const Leaves& leaves, Probes probes) {
  Slabs slabs[wave_packets];
  RayBits rays = 0;
  for (int packet = 0; packet < probes.size; ++packet) {
    slabs[packet] = Slabs(turned(probes[packet].ray, tree));
    rays |= ray_bits(
        enters(slabs[packet], splat(tree.bvh.low), splat(tree.bvh.high), probes[packet].hit.distance),
        packet);
  }
  Deferred deferred;
  deferred.size = 0;
  deferred.add(tree.bvh.root, rays);
  if (rays != 0) LoneRays<find>::search(tree.bvh.nodes, leaves, deferred, probes, slabs);
}

/// A tree that is one leaf.
template <class Leaves>
RAYTRACE_INLINE void search_list(Leaf all, const Leaves& leaves, Probes probes) {
  constexpr int cheaper_than_a_beam = 12;
  const ActiveRays active = ActiveRays::of_all(probes);
  if (!active.is_searching(probes)) return;
  LaneBits rows = (1U << all.size) - 1;
  if (all.size * active.size > cheaper_than_a_beam) {
    const Beam beam = rough_beam_around(probes, active);
    if (first(beam.spread) < 4 * max_spread) rows = leaves.near_beam(all, beam, endless);
  }
  for_each_bit(rows, [&](int row) { leaves.test_row(all.first + row, probes, active); });
}

}  // namespace raytrace::RAYTRACE_ISA
