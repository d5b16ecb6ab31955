// Finding what rays hit, among all the scene's shapes.
#pragma once

#include "instances.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Finds what the probes hit. With `Find::any`, only `shape` and `copy` mean anything afterwards.
template <Find find>
RAYTRACE_INLINE void intersect(const Geometry& geometry, Probes probes) {
  if constexpr (find == Find::any) return search_model<find>(geometry, geometry.world, probes);
  for (Probe& probe : probes) probe.overreach();
  search_model<find>(geometry, geometry.world, probes);
  for (Probe& probe : probes) probe.settle();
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
