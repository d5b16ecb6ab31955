// Finding what rays hit, among all the scene's shapes.
#pragma once

#include "raytrace/kernel/shapes/plane.hpp"
#include "raytrace/kernel/shapes/quadric.hpp"
#include "raytrace/kernel/shapes/sphere.hpp"
#include "raytrace/kernel/shapes/triangle.hpp"
#include "raytrace/kernel/traversal/packet.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Leaves that hold up to `tree_width` shapes of one kind.
template <Find find, template <class> class Row>
struct ShapeLeaves {
  Table<Row> rows;
  std::int32_t kind_bits;

  RAYTRACE_INLINE void test_row(int row, const Ray& ray, Hit& hit) const {
    const Row<Float> shape = one_row(rows, row);
    if (any(may_hit(shape, ray))) hit.offer<find>(distance(shape, ray), kind_bits | row);
  }

  RAYTRACE_INLINE void test_packet(Leaf leaf, const Ray& ray, const Beam& beam, Float limit, Hit& hit) const {
    for (int done = 0; done < tree_width; done += lane_count) {
      const int row = leaf.first + done;
      const Mask near = may_hit(rows_from(rows, row), beam, limit) & (lane_index() < leaf.size - done);
      for_each_bit(bits(near), [&](int lane) {
        hit.offer<find>(distance(one_row(rows, row + lane), ray), kind_bits | (row + lane));
      });
    }
  }

  RAYTRACE_INLINE LoneHit test_one(Leaf leaf, const Ray& ray, float limit, int /*lane*/) const {
    LoneHit best{limit, 0, false};
    for (int done = 0; done < tree_width; done += lane_count) {
      const int row = leaf.first + done;
      const Float each = distance(rows_from(rows, row), ray);
      Mask nearer = (each < best.distance) & (lane_index() < leaf.size - done);
      if constexpr (find == Find::nearest) {
        const Float nearest = min_of_lanes(select(nearer, each, best.distance));
        nearer &= equal(each, nearest);
        best.distance = first(nearest);
      }
      const std::int32_t shape = kind_bits | (row + first_bit(bits(nearer) | 1 << lane_count));
      best.shape = any(nearer) ? shape : best.shape;
      best.found |= any(nearer);
    }
    if constexpr (find == Find::any) best.distance = best.found ? -1 : limit;
    return best;
  }
};

template <Find find, template <class> class Row>
RAYTRACE_INLINE void search_shapes(const Shapes<Row>& shapes, ShapeKind kind, Link root, const Ray& ray,
                                   Hit& hit) {
  if (root == no_link) return;
  ShapeLeaves<find, Row> leaves{shapes.rows, kind << kind_shift};
  if (root >= 0) {
    Hit searched = hit;  // keeps `hit` itself out of memory
    traverse<find>(shapes.nodes, root, leaves, ray, searched);
    hit = searched;
    return;
  }
  const Leaf all(root);
  for (int row = all.first; row < all.first + all.size; ++row) leaves.test_row(row, ray, hit);
}

template <Find find>
RAYTRACE_INLINE void search_model(const Geometry& geometry, const Model& model, const Ray& ray, Hit& hit) {
  search_shapes<find>(geometry.spheres, sphere_kind, model.spheres, ray, hit);
  search_shapes<find>(geometry.triangles, triangle_kind, model.triangles, ray, hit);
  search_shapes<find>(geometry.quadrics, quadric_kind, model.quadrics, ray, hit);
}

/// A ray in an instance's own space, where distances are `stretch` times as long.
struct LocalRay {
  Ray ray;
  Float stretch;
};

RAYTRACE_INLINE LocalRay into(const FrameRow<Float>& frame, const Ray& ray) {
  const Vec heading = axes_of(frame).project(ray.direction);
  const Float stretch = length(heading);
  return {{axes_of(frame).project(ray.origin - frame.origin), heading / stretch}, stretch};
}

/// Leaves that hold one instance.
template <Find find>
struct InstanceLeaves {
  const Geometry& geometry;
  Int instance = -1;

  RAYTRACE_OUTLINE Mask test(int row, const Ray& ray, Hit& hit) const {
    const InstanceRow<Float> placed = one_row(geometry.instances.rows, row);
    const LocalRay local = into(placed.frame, ray);
    Hit inner{hit.distance * local.stretch};
    search_model<find>(geometry, geometry.models[first(placed.model)], local.ray, inner);
    hit.distance = select(inner.found(), inner.distance / local.stretch, hit.distance);
    hit.shape = select(inner.found(), inner.shape, hit.shape);
    return inner.found();
  }

  RAYTRACE_INLINE void test_packet(Leaf leaf, const Ray& ray, const Beam& /*beam*/, Float /*limit*/,
                                   Hit& hit) {
    instance = select(test(leaf.first, ray, hit), leaf.first, instance);
  }

  RAYTRACE_INLINE LoneHit test_one(Leaf leaf, const Ray& ray, float limit, int lane) {
    Hit hit{select(first_lanes(1), Float(limit), Float(-1))};
    const bool found = any(test(leaf.first, ray, hit));
    if (found) instance = select(only_lane(lane), leaf.first, instance);
    return {first(hit.distance), first(hit.shape), found};
  }
};

/// What each active ray hits before `limit`. With `Find::any`, only `shape` and `instance` mean anything.
template <Find find>
RAYTRACE_INLINE Hit intersect(const Geometry& geometry, const Ray& ray, Float limit, Mask active) {
  Hit hit{select(active, limit, -1)};
  for (int row = 0; row < geometry.planes.rows.size; ++row) {
    hit.offer<find>(distance(one_row(geometry.planes.rows, row), ray), plane_kind << kind_shift | row);
  }
  search_model<find>(geometry, geometry.world, ray, hit);
  if (geometry.instance_root != no_link) {
    InstanceLeaves<find> leaves{geometry};
    Hit searched = hit;
    traverse<find>(geometry.instances.nodes, geometry.instance_root, leaves, ray, searched);
    hit = {searched.distance, searched.shape, leaves.instance};
  }
  return hit;
}

/// For the rarer searches, which need not each have a copy of the code.
RAYTRACE_OUTLINE Hit nearest_hit(const Geometry& geometry, const Ray& ray, Float limit, Mask active) {
  return intersect<Find::nearest>(geometry, ray, limit, active);
}

}  // namespace raytrace::RAYTRACE_ISA
