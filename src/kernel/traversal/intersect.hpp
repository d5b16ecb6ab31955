// Finding what rays hit, among all the scene's shapes.
#pragma once

#include "instances.hpp"
#include "kernel/shapes/plane.hpp"

namespace raytrace::RAYTRACE_ISA {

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
