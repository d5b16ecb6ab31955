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
  const Table<Row>& rows;
  std::int32_t kind_bits;

  RAYTRACE_INLINE LaneBits near_beam(Leaf leaf, const Beam& beam, Float limit) const {
    LaneBits near = 0;
    for (int done = 0; done < tree_width; done += lane_count) {
      near |= bits(may_hit(rows_from(rows, leaf.first + done), beam, limit)) << done;
    }
    return near & ((1U << leaf.size) - 1);
  }

  RAYTRACE_INLINE void test_packet(int row, const Ray& ray, Hit& hit) const {
    const Row<Float> shape = one_row(rows, row);
    if (any(may_hit<find>(shape, ray))) hit.offer<find>(distance(shape, ray), kind_bits | row);
  }

  RAYTRACE_INLINE bool test_one(Leaf leaf, const Ray& ray, float limit, int /*lane*/,
                                LeafDistances& tested) const {
    Mask nearer = no_lanes();
    for (int done = 0; done < tree_width; done += lane_count) {
      const Float each = distance(rows_from(rows, leaf.first + done), ray);
      const Mask in_leaf = lane_index() < leaf.size - done;
      store(select(in_leaf, each, infinity), tested.distances + done);
      nearer |= in_leaf & (each < limit);
    }
    tested.first_shape = kind_bits | leaf.first;
    return any(nearer);
  }
};

template <Find find, template <class> class Row>
RAYTRACE_INLINE void search_shapes(const Shapes<Row>& shapes, ShapeKind kind, const Root& root,
                                   const Ray& ray, Hit& hit) {
  const ShapeLeaves<find, Row> leaves{shapes.rows, kind << kind_shift};
  search_tree<find>(shapes.nodes, root, leaves, ray, hit);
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

  RAYTRACE_INLINE static LaneBits near_beam(Leaf /*leaf*/, const Beam& /*beam*/, Float /*limit*/) {
    return 1;
  }

  RAYTRACE_INLINE void test_packet(int row, const Ray& ray, Hit& hit) {
    Hit tested{hit.distance, hit.shape};
    instance = select(test(row, ray, tested), row, instance);
    hit.distance = tested.distance;
    hit.shape = tested.shape;
  }

  RAYTRACE_INLINE bool test_one(Leaf leaf, const Ray& ray, float limit, int lane, LeafDistances& tested) {
    Hit hit{select(first_lanes(1), Float(limit), Float(-1))};
    if (none(test(leaf.first, ray, hit))) return false;
    instance = select(only_lane(lane), leaf.first, instance);
    for (float& each : tested.distances) each = first(hit.distance);
    tested.first_shape = first(hit.shape);
    return true;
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
  if (geometry.instance_root.link != no_link) {
    InstanceLeaves<find> leaves{geometry};
    search_tree<find>(geometry.instances.nodes, geometry.instance_root, leaves, ray, hit);
    hit.instance = leaves.instance;
  }
  return hit;
}

/// For the rarer searches, which need not each have a copy of the code.
RAYTRACE_OUTLINE Hit nearest_hit(const Geometry& geometry, const Ray& ray, Float limit, Mask active) {
  return intersect<Find::nearest>(geometry, ray, limit, active);
}

}  // namespace raytrace::RAYTRACE_ISA
