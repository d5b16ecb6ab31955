// Traversal for a packet of rays. While they stay together, one beam around them is tested against all of a
// node's children at once. Rays that scatter, or stray into a subtree alone, go on as LoneRays.
#pragma once

#include "raytrace/kernel/traversal/lone_rays.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A packet whose directions differ by more than this is not worth keeping together.
constexpr float max_spread = 0.1F;
/// This many rays, or fewer, are faster alone.
constexpr int max_lone_rays = lane_count / 8 + 1;

RAYTRACE_INLINE bool heads_one_way(const Vec& direction, Mask active) {
  const Vec leader = permute(direction, first_bit(bits(active)));
  return none(active & (dot(direction, leader) < 1 - max_spread * max_spread / 2));
}

RAYTRACE_INLINE Beam beam_around(const Ray& ray, Mask active) {
  const Int leader = first_bit(bits(active));
  struct Range {
    Vec low, high;
  };
  const auto bounds = [&](const Vec& values, float rounding) -> Range {
    const Vec all = select(active, values, permute(values, leader));
    const Vec slack = abs(all) * rounding;
    const Vec low = all - slack;
    const Vec high = all + slack;
    return {{min_of_lanes(low.x), min_of_lanes(low.y), min_of_lanes(low.z)},
            {max_of_lanes(high.x), max_of_lanes(high.y), max_of_lanes(high.z)}};
  };
  const auto [origin_low, origin_high] = bounds(ray.origin, 0x1p-22F);
  const auto [heading_low, heading_high] = bounds(ray.direction, 0x1p-21F);
  const Vec middle = (heading_low + heading_high) * 0.5F;
  const Float half_diagonal = length(heading_high - middle);
  // Making the axis unit length can widen the beam a little.
  const Float spread = mul_add(half_diagonal, half_diagonal, half_diagonal);
  return {{(origin_low + origin_high) * 0.5F, normalize(middle)},
          length(origin_high - origin_low) * 0.5F,
          spread,
          1 / (1 - spread),
          origin_low,
          origin_high,
          inverse_of(heading_low),
          inverse_of(heading_high)};
}

/// The boxes of a node's children, given how to read one of its arrays.
struct Boxes {
  Vec low, high;

  template <class Read>
  RAYTRACE_INLINE Boxes(const float* node, Read read)
      : low{read(node + low_x * tree_width), read(node + low_y * tree_width),
            read(node + low_z * tree_width)},
        high{read(node + high_x * tree_width), read(node + high_y * tree_width),
             read(node + high_z * tree_width)} {}
};

/// The rays that enter the box of the child whose values start at `child`.
RAYTRACE_INLINE Mask rays_entering(const float* child, const Slabs& slabs, Float limit) {
  const Boxes box(child, [](const float* side) { return Float(*side); });
  return enters(slabs, box.low, box.high, limit);
}

/// `leaves.near_beam(leaf, beam, limit)` picks the shapes that `leaves.test_packet(row, ray, hit)` must test.
template <Find find, class Leaves>
RAYTRACE_INLINE void traverse_together(const float* nodes, Link root, Leaves& leaves, const Ray& ray,
                                       const Slabs& slabs, Mask active, LoneRays<find>& strays, Hit& hit) {
  const Beam beam = beam_around(ray, active);
  const int order_shift = first(first_of(active, slabs.order_shift()));
  Link subtrees[stack_size + lane_count];
  std::int32_t children[stack_size + lane_count];  // node × tree_width + child, where the box is
  int size = 0;
  Float limit = max_of_lanes(hit.distance);

  // Where the beam takes in more boxes than it has rays, they are faster alone. A shape costs a quarter
  // of a box, since it needs no branch.
  const auto goes_alone = [&](Link subtree, Mask rays, int tests) {
    const bool alone = tests > count(rays) && !strays.is_full();
    if (alone) strays.add(subtree, rays);
    return alone;
  };

  const auto visit_node = [&](Link parent, Mask rays) {
    int pushed = 0;
    for (int child = 0; child < tree_width; child += lane_count) {
      const float* node = nodes + parent * node_size + child;
      const Boxes boxes(node, [](const float* sides) { return load(sides); });
      const Int order = order_of(node, order_shift);
      const Mask entered =
          permute(keep(may_hit_box(boxes.low, boxes.high, beam, limit), Float(1)), order) > 0;
      const Int lanes = compress(order, entered);
      store(permute(links_of(node), lanes), subtrees + size + pushed);
      store(lanes + (parent * tree_width + child), children + size + pushed);
      pushed += count(entered);
    }
    if (!goes_alone(parent, rays, pushed)) size += pushed;
  };

  visit_node(root, active);
  while (size > 0) {
    const Link subtree = subtrees[--size];
    const auto child = static_cast<std::size_t>(children[size]);
    const Mask rays =
        rays_entering(nodes + child / tree_width * node_size + child % tree_width, slabs, hit.distance);
    if (none(rays)) continue;
    if (subtree >= 0) {
      visit_node(subtree, rays);
      continue;
    }
    const Leaf leaf(subtree);
    const LaneBits near = leaves.near_beam(leaf, beam, limit);
    if (near == 0 || goes_alone(subtree, rays, __builtin_popcount(near) / 4)) continue;
    for_each_bit(near, [&](int shape) { leaves.test_packet(leaf.first + shape, ray, hit); });
    if (find == Find::nearest) limit = max_of_lanes(hit.distance);
    if (find == Find::any && none(hit.distance > 0)) return;
  }
}

/// Searches the tree under the node `root` with the active rays.
template <Find find, class Leaves>
RAYTRACE_OUTLINE void traverse(const float* nodes, Link root, Leaves& leaves, const Ray& ray,
                               const Slabs& slabs, Mask active, Hit& hit) {
  LoneRays<find> lone;
  if (count(active) > max_lone_rays && heads_one_way(ray.direction, active)) {
    traverse_together(nodes, root, leaves, ray, slabs, active, lone, hit);
  } else {
    lone.add(root, active);
  }
  lone.finish(nodes, leaves, ray, slabs, hit);
}

/// Searches a tree with each ray whose `hit.distance` is positive.
template <Find find, class Leaves>
RAYTRACE_INLINE void search_tree(const float* nodes, const Root& root, Leaves& leaves, const Ray& ray,
                                 Hit& hit) {
  constexpr int cheaper_than_bounds = 4;
  if (root.link == no_link) return;
  const Leaf all(root.link);
  if (root.link >= 0 || all.size > cheaper_than_bounds) {
    const Slabs slabs(ray);
    const Mask active = enters(slabs, splat(root.low), splat(root.high), hit.distance);
    if (none(active)) return;
    if (root.link >= 0) {
      Hit searched{hit.distance, hit.shape};  // a copy, so that `hit` itself can stay in registers
      traverse<find>(nodes, root.link, leaves, ray, slabs, active, searched);
      hit.distance = searched.distance;
      hit.shape = searched.shape;
      return;
    }
  }
  for (int row = all.first; row < all.first + all.size; ++row) leaves.test_packet(row, ray, hit);
}

}  // namespace raytrace::RAYTRACE_ISA
