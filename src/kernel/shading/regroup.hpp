// Repacking a wave of scattered rays before it is shaded.
#pragma once

#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Shading a packet costs as much for one lane as for all, and twice as much if one is not plain matte. So,
/// where that saves more than the copying costs, this closes the gaps that escaped rays leave and moves the
/// lanes on plain materials together. Returns the wave's new size.
RAYTRACE_OUTLINE int regroup(Tracer& tracer, Span<PathPacket> wave, Probe* probes) {
  const Table<IntegerRow>& sorts = tracer.scene.materials.intricate;
  const auto packets_for = [](int lanes) { return (lanes + lane_count - 1) / lane_count; };
  Mask plain[wave_packets];
  Mask intricate[wave_packets];
  int lanes = 0;
  int intricate_lanes = 0;
  int shadings = 0;
  for (int i = 0; i < wave.size; ++i) {
    const Hit& hit = probes[i].hit;
    plain[i] = hit.found();
    intricate[i] = no_lanes();
    if (none(plain[i])) continue;
    if (sorts.size > 0) {
      const Int sort = fetch(sorts, look_of(tracer.scene.geometry, hit, plain[i]).material, plain[i]).value;
      intricate[i] = plain[i] & (sort > 0);
      plain[i] &= ~intricate[i];
    }
    lanes += count(plain[i] | intricate[i]);
    intricate_lanes += count(intricate[i]);
    shadings += any(intricate[i]) ? 2 : 1;
  }
  constexpr int copies_in_a_shading = 3;
  const int saved = shadings - packets_for(lanes) - packets_for(intricate_lanes);
  if (saved * copies_in_a_shading <= wave.size) return wave.size;

  SegmentStack& sorted = tracer.sorted;
  for (int i = 0; i < wave.size; ++i) sorted.push({wave[i].path, probes[i].hit}, wave[i].media, plain[i]);
  for (int i = 0; i < wave.size && intricate_lanes > 0; ++i)
    sorted.push({wave[i].path, probes[i].hit}, wave[i].media, intricate[i]);
  int size = 0;
  for (; sorted.size() > 0; ++size) {
    PathPacket& paths = wave[size];
    Segment segment{paths.path, probes[size].hit};
    paths.active = sorted.pop(segment, paths.media);
    segment.hit.shape = select(paths.active, segment.hit.shape, -1);
  }
  return size;
}

}  // namespace raytrace::RAYTRACE_ISA
