// Finding what rays hit, among all the scene's shapes.
#pragma once

#include "raytrace/kernel/shapes/plane.hpp"
#include "raytrace/kernel/shapes/quadric.hpp"
#include "raytrace/kernel/shapes/sphere.hpp"
#include "raytrace/kernel/shapes/triangle.hpp"
#include "raytrace/kernel/traversal/wave.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Leaves that hold up to `tree_width` shapes of one kind, or up to `max_lanes` in a tree without nodes.
template <Find find, template <class> class Row>
struct ShapeLeaves {
  const Table<Row>& rows;
  std::int32_t kind_bits;

  RAYTRACE_INLINE LaneBits near_beam(Leaf leaf, const Beam& beam, Float limit) const {
    LaneBits near = 0;
    for (int done = 0; done < max_lanes && (done < tree_width || done < leaf.size); done += lane_count) {
      near |= bits(may_hit(rows_from(rows, leaf.first + done), beam, limit)) << done;
    }
    return near & ((1U << leaf.size) - 1);
  }

  RAYTRACE_INLINE void test_row(int row, Probes probes, const Party& party) const {
    const Row<Float> shape = one_row(rows, row);
    for (int i = 0; i < party.size; ++i) {
      Probe& probe = probes[party.packets[i]];
      if (any(may_hit<find>(shape, probe.ray)))
        probe.hit.offer<find>(distance(shape, probe.ray), kind_bits | row);
    }
  }

  RAYTRACE_INLINE bool test_one(Leaf leaf, const Ray& ray, float limit, int /*place*/,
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
                                   Probes probes) {
  if (root.link == no_link) return;
  const ShapeLeaves<find, Row> leaves{shapes.rows, kind << kind_shift};
  if (root.link >= 0) return search_nodes<find>(shapes.nodes, root, leaves, probes);
  search_list(Leaf(root.link), leaves, probes);
}

template <Find find>
RAYTRACE_OUTLINE void search_model(const Geometry& geometry, const Model& model, Probes probes) {
  search_shapes<find>(geometry.spheres, sphere_kind, model.spheres, probes);
  search_shapes<find>(geometry.triangles, triangle_kind, model.triangles, probes);
  search_shapes<find>(geometry.quadrics, quadric_kind, model.quadrics, probes);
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
  Probes outer;

  RAYTRACE_INLINE static LaneBits near_beam(Leaf /*leaf*/, const Beam& /*beam*/, Float /*limit*/) {
    return 1;
  }

  RAYTRACE_OUTLINE void test_row(int row, Probes probes, const Party& party) const {
    const InstanceRow<Float> placed = one_row(geometry.instances.rows, row);
    Probe inner[wave_packets];
    Float stretches[wave_packets];
    for (int i = 0; i < party.size; ++i) {
      const Probe& probe = probes[party.packets[i]];
      const LocalRay local = into(placed.frame, probe.ray);
      inner[i].start(local.ray, probe.hit.distance * local.stretch, party.masks[i]);
      stretches[i] = local.stretch;
    }
    search_model<find>(geometry, geometry.models[first(placed.model)], {inner, party.size});
    for (int i = 0; i < party.size; ++i) {
      Hit& hit = probes[party.packets[i]].hit;
      const Mask found = inner[i].hit.found();
      hit = {select(found, inner[i].hit.distance / stretches[i], hit.distance),
             select(found, inner[i].hit.shape, hit.shape), select(found, row, hit.instance)};
    }
  }

  RAYTRACE_INLINE bool test_one(Leaf leaf, const Ray& ray, float limit, int place,
                                LeafDistances& tested) const {
    Probe probe{ray, Hit::nothing_before(limit)};
    Party party;
    party.add(0, first_lanes(1));
    test_row(leaf.first, {&probe, 1}, party);
    if (none(probe.hit.found()) || first(probe.hit.distance) >= limit) return false;
    Int& instance = outer[place / lane_count].hit.instance;
    instance = select(only_lane(place % lane_count), leaf.first, instance);
    for (float& each : tested.distances) each = first(probe.hit.distance);
    tested.first_shape = first(probe.hit.shape);
    return true;
  }
};

/// Finds what the probes hit. With `Find::any`, only `shape` and `instance` mean anything afterwards.
template <Find find>
RAYTRACE_OUTLINE void intersect(const Geometry& geometry, Probes probes) {
  for (int row = 0; row < geometry.planes.rows.size; ++row) {
    const PlaneRow<Float> plane = one_row(geometry.planes.rows, row);
    for (Probe& probe : probes)
      probe.hit.offer<find>(distance(plane, probe.ray), plane_kind << kind_shift | row);
  }
  search_model<find>(geometry, geometry.world, probes);
  if (geometry.instance_root.link != no_link) {
    search_nodes<find>(geometry.instances.nodes, geometry.instance_root,
                       InstanceLeaves<find>{geometry, probes}, probes);
  }
}

/// What each active ray of a single packet hits before `limit`.
template <Find find = Find::nearest>
RAYTRACE_INLINE Hit hit_of(const Geometry& geometry, const Ray& ray, Float limit, Mask active) {
  Probe probe;
  probe.start(ray, limit, active);
  intersect<find>(geometry, {&probe, 1});
  return probe.hit;
}

}  // namespace raytrace::RAYTRACE_ISA
