// Finding what rays hit, among all the scene's shapes.
#pragma once

#include "instances.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Finds what the probes hit. With `Find::any`, only `shape` and `copy` mean anything afterwards.
template <Find find>
RAYTRACE_INLINE void intersect(const Geometry& geometry, Probes probes) {
  if constexpr (find == Find::any) return search_model<find>(geometry, geometry.world, probes);
  for (Probe& probe : probes) {
    probe.slack = keep(probe.searching(), largest(abs(probe.ray.origin)) * (8 * surface_margin));
    probe.hit.distance = mul_add(probe.hit.distance, overshoot, probe.slack);
  }
  search_model<find>(geometry, geometry.world, probes);
  for (Probe& probe : probes) {
    probe.hit.distance = (probe.hit.distance - probe.slack) * (1 / overshoot);
    probe.hit.runner_up = (probe.hit.runner_up - probe.slack) * (1 / overshoot);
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
