// What a search through a BVH is asked, and what it keeps.
#pragma once

#include <type_traits>

#include "kernel/core/shape.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Children of a node. One ray is tested against all of them at once.
constexpr int tree_width = lane_count < 4 ? 4 : lane_count;
constexpr std::size_t node_size = node_array_count * tree_width;
constexpr int stack_size = max_tree_depth * tree_width;

/// Rounding may put a box's far side this much too near.
constexpr float slab_slack = 1 + 0x1p-21F;

struct Hit {
  /// To the nearest shape, or the ray's end. Negative in lanes that are not searching, or with `Find::any`
  /// have finished.
  Float distance;
  Float runner_up;  ///< to the next shape, if that is hardly further; else anything greater
  Int shape;        ///< kind << kind_shift | row; negative for none
  Int copy;         ///< see `InstanceRow::first_copy`; negative for a shape of the model itself

  RAYTRACE_INLINE Mask found() const { return shape > -1; }
  RAYTRACE_INLINE Mask is(int kind) const { return equal(shape >> kind_shift, kind); }
  RAYTRACE_INLINE Int row() const { return shape & ((1 << kind_shift) - 1); }
};

RAYTRACE_INLINE Hit select(Mask mask, const Hit& yes, const Hit& no) {
  return {select(mask, yes.distance, no.distance), select(mask, yes.runner_up, no.runner_up),
          select(mask, yes.shape, no.shape), select(mask, yes.copy, no.copy)};
}

/// A search for the nearest shape looks a little beyond it, so as to notice one that coincides with it. While
/// it runs, a distance d stands in the hit as d × overshoot + the ray's slack.
constexpr float overshoot = 1 + 0x1p-12F;

/// Rays are traced in waves of several packets, one stage at a time. The processor then always has
/// independent work at hand, and what a search costs once is shared by more rays.
constexpr int wave_packets = 8;
constexpr int wave_rays = wave_packets * lane_count;

/// One bit for each ray of a wave.
using RayBits = std::conditional_t<(wave_rays > 64), __uint128_t, std::uint64_t>;

RAYTRACE_INLINE int count(__uint128_t rays) {
  return count(static_cast<std::uint64_t>(rays)) + count(static_cast<std::uint64_t>(rays >> 64));
}

RAYTRACE_INLINE RayBits ray_bits(Mask mask, int packet) { return RayBits{bits(mask)} << packet * lane_count; }
RAYTRACE_INLINE LaneBits lanes_of(RayBits rays, int packet) {
  return rays >> packet * lane_count & ((1U << lane_count) - 1);
}

/// A packet of rays and what they have hit.
struct Probe {
  Ray ray;
  Hit hit;
  Float slack;  ///< see `overshoot`

  RAYTRACE_INLINE void start(const Ray& along, Float limit, Mask active) {
    ray = along;
    look(limit, active);
  }
  RAYTRACE_INLINE void look(Float limit, Mask active) { hit = {select(active, limit, -1), infinity, -1, -1}; }
  RAYTRACE_INLINE Mask searching() const { return hit.distance > 0; }

  /// These go before and after a search for the nearest shape.
  RAYTRACE_INLINE void overreach() {
    slack = keep(searching(), largest(abs(ray.origin)) * (8 * surface_margin));
    hit.distance = mul_add(hit.distance, overshoot, slack);
  }
  RAYTRACE_INLINE void settle() {
    hit.distance = (hit.distance - slack) * (1 / overshoot);
    hit.runner_up = (hit.runner_up - slack) * (1 / overshoot);
  }

  template <Find find>
  RAYTRACE_INLINE void offer(Float distance, Int shape) {
    if constexpr (find == Find::nearest) {
      distance = mul_add(distance, overshoot, slack);
      hit.runner_up =
          select(equal(hit.shape, shape), hit.runner_up, min(hit.runner_up, max(distance, hit.distance)));
    }
    const Mask nearer = distance < hit.distance;
    hit.distance = select(nearer, find == Find::any ? -1 : distance, hit.distance);
    hit.shape = select(nearer, shape, hit.shape);
  }
};

/// Some packets of a wave.
template <class T>
struct Span {
  T* items;
  int size;

  RAYTRACE_INLINE T* begin() const { return items; }
  RAYTRACE_INLINE T* end() const { return items + size; }
  RAYTRACE_INLINE T& operator[](int index) const { return items[index]; }
};

using Probes = Span<Probe>;

struct Leaf {
  int first, size;

  RAYTRACE_INLINE explicit Leaf(Link link)
      : first(~link >> leaf_size_bits), size((~link & ((1 << leaf_size_bits) - 1)) + 1) {}
};

/// The first row of each lane's leaf.
RAYTRACE_INLINE Int leaf_rows(Int leaves) { return (leaves ^ -1) >> leaf_size_bits; }

/// A ray as slab tests want it: a side at `s` is met at distance s × inverse − scaled_origin.
struct Slabs {
  Vec inverse;
  Vec scaled_origin;

  Slabs() = default;
  RAYTRACE_INLINE explicit Slabs(const Ray& ray)
      : inverse(inverse_of(ray.direction)), scaled_origin(ray.origin * inverse) {}
  RAYTRACE_INLINE Slabs(const Vec& inverse_direction, const Vec& origin_times_inverse)
      : inverse(inverse_direction), scaled_origin(origin_times_inverse) {}

  RAYTRACE_INLINE Vec distances(const Vec& sides) const {
    return {mul_sub(sides.x, inverse.x, scaled_origin.x), mul_sub(sides.y, inverse.y, scaled_origin.y),
            mul_sub(sides.z, inverse.z, scaled_origin.z)};
  }

  /// Where `NodeArray::far_to_near` keeps this direction's order.
  RAYTRACE_INLINE Int order_shift() const {
    return keep(inverse.x < 0, Int(4)) | keep(inverse.y < 0, Int(8)) | keep(inverse.z < 0, Int(16));
  }
};

/// The ray in the frame of the tree's boxes.
RAYTRACE_INLINE Ray turned(const Ray& ray, const OrientedBvh& tree) {
  const Basis axes{splat(tree.x), splat(tree.y), splat(tree.z)};
  return {axes.project(ray.origin), axes.project(ray.direction)};
}

/// The part of a ray that is in a box; none if it leaves before it enters.
struct Stretch {
  Float enter, leave;
};

/// `near` and `far` are the distances to the box's sides.
RAYTRACE_INLINE Stretch stretch_within(const Vec& near, const Vec& far, Float limit) {
  return {max(max(near.x, near.y), max(near.z, 0)), min(min(far.x, far.y), min(far.z, limit)) * slab_slack};
}

RAYTRACE_INLINE Mask enters(const Slabs& slabs, const Vec& low, const Vec& high, Float limit) {
  const Vec to_low = slabs.distances(low);
  const Vec to_high = slabs.distances(high);
  const Stretch inside = stretch_within(min(to_low, to_high), max(to_low, to_high), limit);
  return inside.enter <= inside.leave;
}

/// The lanes of a node's children, far to near (Fuetterling et al. 2017). `node` points at the first child
/// that the lanes hold.
RAYTRACE_INLINE Int order_of(const float* node, int order_shift) {
  return (bits_as_int(load(node + far_to_near * tree_width)) >> order_shift) & (lane_count - 1);
}

RAYTRACE_INLINE Int links_of(const float* node) { return bits_as_int(load(node + links * tree_width)); }

}  // namespace raytrace::RAYTRACE_ISA
