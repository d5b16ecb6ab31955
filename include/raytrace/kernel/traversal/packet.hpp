// Traversal for a packet of rays. While they stay together, one beam around them is tested against all of a
// node's children at once. Rays that scatter, or stray into a subtree alone, go on as LoneRays.
#pragma once

#include "raytrace/kernel/traversal/lone_rays.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A packet whose directions differ by more than this is not worth keeping together.
constexpr float max_spread = 0.08F;
/// This many rays, or fewer, are faster alone.
constexpr int max_lone_rays = lane_count / 8 + 1;

/// The ray of the mask's middle lane, which tends to lie in the middle of the packet.
RAYTRACE_INLINE Ray middle_ray(const Ray& ray, Mask active) {
  const LaneBits upper = bits(active) >> (lane_count / 2) << (lane_count / 2);
  const Int lane = first_bit(upper != 0 ? upper : bits(active));
  return {permute(ray.origin, lane), permute(ray.direction, lane)};
}

RAYTRACE_INLINE Float widest(const Vec& offsets, Mask active) {
  return sqrt(max_of_lanes(keep(active, dot(offsets, offsets))));
}

RAYTRACE_INLINE Beam beam_around(const Ray& ray, const Ray& axis, Mask active) {
  const Float width = mul_add(largest(abs(axis.origin)), 0x1p-21F, widest(ray.origin - axis.origin, active));
  const Float spread = widest(ray.direction - axis.direction, active) + 0x1p-20F;
  return {axis,
          width,
          spread,
          1 / (1 - spread),
          axis.origin - grey(width),
          axis.origin + grey(width),
          inverse_of(axis.direction - grey(spread)),
          inverse_of(axis.direction + grey(spread))};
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
  const Vec to_low = slabs.distances(box.low);
  const Vec to_high = slabs.distances(box.high);
  return box_entry(min(to_low, to_high), max(to_low, to_high), limit) < infinity;
}

/// `leaves.test_packet(leaf, ray, beam, limit, hit)` tests the rays against a leaf's shapes.
template <Find find, class Leaves>
RAYTRACE_INLINE void traverse_together(const float* nodes, Link root, Leaves& leaves, const Ray& ray,
                                       const Beam& beam, LoneRays<find>& strays, Hit& hit) {
  const Slabs slabs(ray);
  const int order_shift = first(first_of(hit.distance > 0, slabs.order_shift()));
  Link subtrees[stack_size + lane_count];
  std::int32_t children[stack_size + lane_count];  // node × tree_width + child, where the box is
  int size = 0;
  Float limit = max_of_lanes(hit.distance);

  const auto push_children = [&](Link parent) {
    for (int child = 0; child < tree_width; child += lane_count) {
      const float* node = nodes + parent * node_size + child;
      const Boxes boxes(node, [](const float* sides) { return load(sides); });
      const Float entry = keep(~may_hit_box(boxes.low, boxes.high, beam, limit), infinity);
      const Children entered = in_order(node, entry, order_shift);
      store(permute(links_of(node), entered.lanes), subtrees + size);
      store(entered.lanes + (parent * tree_width + child), children + size);
      size += entered.size;
    }
  };

  push_children(root);
  while (size > 0) {
    const Link subtree = subtrees[--size];
    const auto child = static_cast<std::size_t>(children[size]);
    const Mask rays =
        rays_entering(nodes + child / tree_width * node_size + child % tree_width, slabs, hit.distance);
    if (none(rays)) continue;
    if (subtree < 0) {
      leaves.test_packet(Leaf(subtree), ray, beam, limit, hit);
      limit = max_of_lanes(hit.distance);
      if (find == Find::any && none(hit.distance > 0)) return;
    } else if (count(rays) > max_lone_rays || strays.is_full()) {
      push_children(subtree);
    } else {
      strays.add(subtree, rays);
    }
  }
}

/// Searches the tree under the node `root` with each ray whose `hit.distance` is positive.
template <Find find, class Leaves>
RAYTRACE_OUTLINE void traverse(const float* nodes, Link root, Leaves& leaves, const Ray& ray, Hit& hit) {
  const Mask active = hit.distance > 0;
  if (none(active)) return;
  LoneRays<find> lone;
  const Ray axis = middle_ray(ray, active);
  const Mask astray = active & (dot(ray.direction, axis.direction) < 1 - max_spread * max_spread / 2);
  if (count(active) <= max_lone_rays || any(astray)) {
    lone.add(root, active);
  } else {
    traverse_together(nodes, root, leaves, ray, beam_around(ray, axis, active), lone, hit);
  }
  lone.finish(nodes, leaves, ray, hit);
}

}  // namespace raytrace::RAYTRACE_ISA
