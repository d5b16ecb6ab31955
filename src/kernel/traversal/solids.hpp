// Searching a solid. A face bounds it where a point just behind the face and one just in front differ in
// being inside, so flush faces cancel and no list of spans is needed (Tilove 1980).
#pragma once

#include "kernel/data/geometry.hpp"
#include "shapes.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The nearest of a model's own shapes, whatever solid they make.
RAYTRACE_OUTLINE void find_nearest_shapes(const Model& model, Probes probes) {
  for (Probe& probe : probes) probe.overreach();
  search_own_shapes<Find::nearest>(model, probes);
  for (Probe& probe : probes) probe.settle();
}

/// Whether the two points beside a face are inside.
struct Sides {
  Mask behind, ahead;
};

class Membership {
 public:
  /// `step` leads from the point on a face of the leaf `owner` to the one ahead, out of that leaf.
  RAYTRACE_INLINE Membership(const SolidNode* nodes, const Vec& point, const Vec& step, Int owner)
      : nodes_(nodes), point_(point), step_(step), owner_(owner) {}

  RAYTRACE_INLINE Sides of(const SolidNode& node, Mask mask) const {
    const Mask near = mask & (smallest(min(point_ - splat(node.low), splat(node.high) - point_)) > 0);
    const Sides sides = any(near) ? within(node, near) : Sides{no_lanes(), no_lanes()};
    return node.inverted ? Sides{mask & ~sides.behind, mask & ~sides.ahead} : sides;
  }

 private:
  [[gnu::noinline]] Sides within(const SolidNode& node, Mask mask) const {
    if (node.kind > SolidNode::all_of) return in_leaf(node, mask);
    const bool unites = node.kind == SolidNode::any_of;
    Sides sides = unites ? Sides{no_lanes(), no_lanes()} : Sides{mask, mask};
    for (int i = 0; i < node.count && any(mask); ++i) {
      const Sides child = of(nodes_[node.first + i], mask);
      sides = unites ? Sides{sides.behind | child.behind, sides.ahead | child.ahead}
                     : Sides{sides.behind & child.behind, sides.ahead & child.ahead};
      mask &= unites ? ~(sides.behind & sides.ahead) : sides.behind | sides.ahead;
    }
    return sides;
  }

  RAYTRACE_INLINE Sides in_leaf(const SolidNode& leaf, Mask mask) const {
    const Mask own = mask & equal(owner_, leaf.first);
    mask &= ~own;
    if (none(mask)) return {own, no_lanes()};
    const Basis axes{splat(leaf.x), splat(leaf.y), splat(leaf.z)};
    const Vec point = axes.project(point_) + splat(leaf.offset);
    const Vec step = axes.project(step_);
    const Sides sides = leaf.kind == SolidNode::mesh
                            ? in_mesh(leaf, point - step, step, mask)
                            : Sides{holds(leaf, point - step), holds(leaf, point + step)};
    return {own | (mask & sides.behind), mask & sides.ahead};
  }

  RAYTRACE_INLINE static Mask holds(const SolidNode& leaf, const Vec& p) {
    if (leaf.kind == SolidNode::half_space) return p.z < 0;
    if (leaf.kind == SolidNode::ball) return dot(p, p) < 1;
    if (leaf.kind == SolidNode::box) return (smallest(p) > 0) & (largest(p) < 1);
    return (p.z > 0) & (p.z < 1) & (square(p.x) + square(p.y) < square(mix(1, leaf.top_radius, p.z)));
  }

  /// A point is in a closed mesh if the first face that a ray meets is turned away. One ray passes both
  /// points.
  [[gnu::noinline]] static Sides in_mesh(const SolidNode& leaf, const Vec& behind, const Vec& step,
                                         Mask mask) {
    Probe probe;
    const Float gap = length(step);
    probe.start({behind, select(mask, step / gap, {0, 0, 1})}, endless, mask);
    find_nearest_shapes(*leaf.triangles, {&probe, 1});
    mask &= probe.hit.found();
    if (none(mask)) return {mask, mask};
    const Shapes<TriangleRow>& triangles = leaf.triangles->shapes;
    const Mask away = dot(fetch(triangles.rows, probe.hit.row(), mask).normal, step) > 0;
    const Mask inside = mask & (leaf.inside_out ? ~away : away);
    return {inside,
            (inside & (probe.hit.distance > 2 * gap)) | (mask & ~inside & (probe.hit.distance <= 2 * gap))};
  }

  const SolidNode* nodes_;
  Vec point_, step_;
  Int owner_;
};

/// A place on one of a solid's shapes.
struct Trim {
  Vec point, step;  ///< the step leads to where the solid would not be, if this were its face
  Mask bounds;      ///< the solid is on one side only
  Mask faces_out;   ///< and that is the side which this face would have it on
};

RAYTRACE_OUTLINE Trim trim_at(const Model& model, const Contact& touch, Int part, Mask mask) {
  const Solid& solid = model.solid;
  const OwnerRow<Float> owner = fetch(solid.owners, part, mask);
  const Float reach = mul_add(largest(abs(touch.point)), 2 * surface_margin, touch.margin + solid.tolerance);
  const Vec out =
      touch.normal * select(has_bits(fetch(model.parts, part, mask).object, inverted_flag), -reach, reach);
  const Mask cuts = owner.is_cutter > 0;
  const auto [behind, ahead] =
      Membership(solid.nodes, touch.point, select(cuts, -out, out), owner.leaf).of(solid.nodes[0], mask);
  const Mask bounds = (behind & ~ahead) | (ahead & ~behind);
  return {touch.point, out, bounds, bounds & ((cuts & ahead) | (behind & ~cuts))};
}

RAYTRACE_INLINE Trim trim_at(const Model& model, const Probe& probe) {
  const Hit& hit = probe.hit;
  Contact touch{grey(0), {0, 0, 1}, 0};
  Int part = 0;
  model.shapes.for_each([&](const auto& shapes, int kind) RAYTRACE_INLINE_LAMBDA {
    const Mask lanes = hit.found() & hit.is(kind);
    if (none(lanes)) return;
    const Contact own = contact(fetch(shapes.rows, hit.row(), lanes), probe.ray, hit.distance);
    touch = {select(lanes, own.point, touch.point), select(lanes, own.normal, touch.normal),
             select(lanes, own.margin, touch.margin)};
    part = select(lanes, fetch(shapes.looks, hit.row(), lanes).material, part);
  });
  return trim_at(model, touch, part, hit.found());
}

/// The part of a ray that is in the solid's box, and behind the planes that cut all of it.
RAYTRACE_INLINE Stretch stretch_near(const Solid& solid, const Ray& ray, Float limit) {
  const SolidNode& root = solid.nodes[0];
  const Slabs slabs(ray);
  const Vec to_low = slabs.distances(splat(root.low));
  const Vec to_high = slabs.distances(splat(root.high));
  Stretch near = stretch_within(min(to_low, to_high), max(to_low, to_high), limit);
  for (int i = 0; root.kind == SolidNode::all_of && i < root.count; ++i) {
    const SolidNode& plane = solid.nodes[root.first + i];
    if (plane.kind != SolidNode::half_space) continue;
    const float side = plane.inverted ? -1 : 1;
    const Float climb = dot(splat(plane.z), ray.direction) * side;
    const Float meets =
        (64 * solid.tolerance - (dot(splat(plane.z), ray.origin) + plane.offset.z) * side) / climb;
    near = {select(climb < 0, max(near.enter, meets), near.enter),
            select(climb > 0, min(near.leave, meets), near.leave)};
  }
  return near;
}

/// The probes have hit nothing so far.
template <Find find>
RAYTRACE_OUTLINE void search_solid(const Model& model, Probes probes) {
  constexpr int most_faces = 1 << 15;
  Probe rests[wave_packets];
  Float ends[wave_packets];
  int packets[wave_packets];
  int size = 0;
  const auto go_on = [&](int packet, const Vec& origin, Mask going) RAYTRACE_INLINE_LAMBDA {
    const Ray& whole = probes[packet].ray;
    const Float left = ends[packet] - dot(origin - whole.origin, whole.direction);
    going &= left > 0;
    if (none(going)) return;
    rests[size].start({select(going, origin, grey(0)), whole.direction}, left, going);
    packets[size++] = packet;
  };
  for (int packet = 0; packet < probes.size; ++packet) {
    const Probe& probe = probes[packet];
    const auto [enter, leave] = stretch_near(model.solid, probe.ray, probe.hit.distance);
    ends[packet] = leave;
    go_on(packet, probe.ray.at(enter * (1 - 1e-5F)), probe.searching() & (enter <= leave));
  }
  for (int faces = 0; size > 0 && faces < most_faces; ++faces) {
    find_nearest_shapes(model, {rests, size});
    const int searched = size;
    size = 0;
    for (int i = 0; i < searched; ++i) {
      const Hit hit = rests[i].hit;
      if (none(hit.found())) continue;
      Probe& probe = probes[packets[i]];
      const Trim trim = trim_at(model, rests[i]);
      const Float passed = dot(rests[i].ray.origin - probe.ray.origin, probe.ray.direction);
      probe.offer<find>(select(trim.bounds, passed + hit.distance, infinity), hit.shape);
      if constexpr (find == Find::nearest) {
        const Float second = mul_add(passed + hit.runner_up, overshoot, probe.slack);
        probe.hit.runner_up = select(trim.bounds & (hit.runner_up < ends[packets[i]] - passed),
                                     min(probe.hit.runner_up, second), probe.hit.runner_up);
      }
      go_on(packets[i], mul_add(trim.step, copy_sign(1, dot(trim.step, probe.ray.direction)), trim.point),
            hit.found() & ~trim.bounds);
    }
  }
}

}  // namespace raytrace::RAYTRACE_ISA
