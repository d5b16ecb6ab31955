// Ending paths in the cache of bounced light.
#pragma once

#include "kernel/lights/shading_point.hpp"
#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The surfaces of a wave, and their packets.
struct SurfaceWave {
  ShadingPoint points[wave_packets];
  Mask masks[wave_packets];
  int packets[wave_packets];
  int size = 0;
};

/// Sets the point's visit, aims the probe at its cell's anchor, and returns the cell's light.
RAYTRACE_INLINE Vec approach_cell(const Learned& learned, const Path& path, const Hit& hit, ShadingPoint& at,
                                  Mask mask, Probe& probe) {
  constexpr float lift = 0.03F;  // of the cell's size, to see past a surface's own curve
  // Only light that a rough lobe has blurred, and outside all media, of which the cache knows nothing.
  mask &= at.diffuse & path.history.is(History::diffused) & equal((*at.media)[0], 0);
  const Float size = power_of_two_below(max(hit.distance * learned.cell_share, 1e-6F));
  const BrickPlace place = surface_brick_at(at.surface.point, at.surface.normal, size);
  const auto [row, found] = row_of(learned.cells, place, mask);
  at.cell = {place.hash, keep(mask, place.check), mul_add(at.surface.normal, size * lift, at.origin), found};
  const CellRow<Float> cell =
      any(found) ? fetch(learned.cell_rows, row, found) : CellRow<Float>{grey(0), grey(0)};
  const Vec offset = cell.anchor - at.cell.start;
  probe.start({at.cell.start, normalize(offset)}, length(offset), found);
  return cell.light;
}

/// Where the cache knows what a matte lobe's ray would find, it takes the ray's place. Trial paths go on.
RAYTRACE_OUTLINE void visit_cache(Tracer& tracer, Span<PathPacket> wave, const Probe* arrivals,
                                  SurfaceWave& surfaces) {
  const Learned& learned = tracer.scene.learned;
  if (learned.lessons == nullptr && first(wave[0].path.history.steps()) == 0) return;
  Probe probes[wave_packets];
  Vec lights[wave_packets];
  for (int i = 0; i < surfaces.size; ++i) {
    const int packet = surfaces.packets[i];
    lights[i] = approach_cell(learned, wave[packet].path, arrivals[packet].hit, surfaces.points[i],
                              surfaces.masks[i], probes[i]);
    tracer.rays += count(surfaces.points[i].cell.sees_anchor);
  }
  intersect<Find::any>(tracer.scene.geometry, {probes, surfaces.size});
  for (int i = 0; i < surfaces.size; ++i) {
    ShadingPoint& at = surfaces.points[i];
    at.cell.sees_anchor &= ~probes[i].hit.found();
    if (learned.lessons != nullptr) continue;
    const Path& path = wave[surfaces.packets[i]].path;
    add_light(tracer, path, path.weight * at.bsdf.matte * lights[i], at.cell.sees_anchor);
    at.bsdf.matte = keep(~at.cell.sees_anchor, at.bsdf.matte);
  }
}

}  // namespace raytrace::RAYTRACE_ISA
