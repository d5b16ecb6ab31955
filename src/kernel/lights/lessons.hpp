// What trial paths note down.
#pragma once

#include "learned_light.hpp"

namespace raytrace::RAYTRACE_ISA {

template <class T>
RAYTRACE_INLINE auto lane_of(const T& values, int lane) {
  decltype(first(values)) all[lane_count];
  store(values, all);
  return all[lane];
}
RAYTRACE_INLINE bool lane_of(Mask mask, int lane) { return (bits(mask) >> lane & 1) != 0; }
RAYTRACE_INLINE Vec3<float> lane_of(const Vec& a, int lane) {
  return {lane_of(a.x, lane), lane_of(a.y, lane), lane_of(a.z, lane)};
}
RAYTRACE_INLINE PlaceKey lane_of(const BrickPlace& place, int lane) {
  return {lane_of(place.hash, lane), lane_of(place.check, lane)};
}

/// Returns the slots in which the paths are to gather these rays' light from here on.
RAYTRACE_OUTLINE Int note_bounces(Lessons& lessons, const Surface& surface, const CellVisit& cell,
                                  const GuidedRay& ray, const Vec& weight, const Vec& light, Int slot,
                                  Mask mask) {
  const BrickPlace region = region_of(surface);
  const DirectionBin bin = bin_of(ray.direction);
  std::int32_t slots[lane_count];
  store(slot, slots);
  for_each_bit(bits(mask), [&](int lane) {
    if (lessons.bounce_count == Lessons::capacity) return;
    lessons.bounces[lessons.bounce_count] = {.region = lane_of(region, lane),
                                             .cell = {lane_of(cell.hash, lane), lane_of(cell.check, lane)},
                                             .start = lane_of(cell.start, lane),
                                             .sees_anchor = lane_of(cell.sees_anchor, lane),
                                             .bin = lane_of(bin.bin, lane),
                                             .cosine_pdf = lane_of(ray.cosine_pdf * bin.solid_angle, lane),
                                             .pdf = lane_of(ray.pdf * bin.solid_angle, lane),
                                             .parent = slots[lane],
                                             .weight = lane_of(weight, lane),
                                             .light = lane_of(light, lane)};
    slots[lane] = max_trial_samples + lessons.bounce_count++;
  });
  return load(slots);
}

RAYTRACE_OUTLINE void note_sightings(Lessons& lessons, const BrickPlace& region,
                                     const RootBranch<Float>& branch, Mask clear, Mask mask) {
  for_each_bit(bits(mask), [&](int lane) {
    if (lessons.sighting_count == Lessons::capacity) return;
    lessons.sightings[lessons.sighting_count++] = {
        lane_of(region, lane),
        {lane_of(branch.index, lane), lane_of(branch.importance, lane)},
        lane_of(clear, lane)};
  });
}

}  // namespace raytrace::RAYTRACE_ISA
