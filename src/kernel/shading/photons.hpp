// Light traced from its sources. A photon goes on through sharp lobes, and once it has met one, leaves its
// power wherever a path could read it.
#pragma once

#include "branching.hpp"
#include "collisions.hpp"
#include "kernel/lights/emitters.hpp"
#include "kernel/lights/sun.hpp"
#include "start_media.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A photon's weight starts at 1, for roulette, and its power waits here by its slot.
using PhotonPowers = float[max_batch_photons + max_lanes];

class PhotonPaths {
 public:
  RAYTRACE_INLINE PhotonPaths(const SceneData& scene, List<PhotonRun> runs, PhotonPowers& powers)
      : scene_(scene), run_(runs.items), end_(runs.items + runs.size), powers_(powers) {}

  RAYTRACE_INLINE bool has_more() const { return run_ != end_; }

  [[gnu::noinline]] void start_next(PathPacket& paths) {
    const PhotonRun& run = *run_;
    const Sampler sampler{Int(run.seed), reverse_bits(lane_index() + (run.first + done_))};
    const Point2 place = sampler.pair(Purpose::lens, 0);
    const Vec aim = mul_add(splat(run.u), place.x, mul_add(splat(run.v), place.y, splat(run.corner)));
    const PhotonSource& source = scene_.photons.sources.items[run.source];
    const EmissionDraw draw{aim, run.share, sampler.pair(Purpose::light, 0), splat(source.axis)};
    const Vec area = cross(splat(run.u), splat(run.v));
    const Emission emission = source.kind == PhotonSource::lamps
                                  ? from_lamps(source, draw, area, sampler, paths)
                                  : from_afar(source, draw, area, paths);

    const Float power = largest(emission.power);
    paths.active &= power > 0;
    store(power, powers_ + slot_);
    // It counts as having read the map, so its first sharp lobe makes it a caustic.
    paths.path = {emission.ray, emission.power / max(power, tiny),        delta_pdf,           0,
                  sampler,      {0, static_cast<int>(History::gathered)}, lane_index() + slot_};
    slot_ += lane_count;
    done_ += lane_count;
    if (done_ == run.count) ++run_, done_ = 0;
  }

 private:
  RAYTRACE_INLINE Emission from_lamps(const PhotonSource& source, EmissionDraw draw, const Vec& area,
                                      const Sampler& sampler, PathPacket& paths) const {
    const PhotonSources& photons = scene_.photons;
    Int row = source.first;
    const Float random = source.count > 1 ? sampler.pair(Purpose::sky, 0).x : 0;
    for (int size = source.count; size > 1; size -= size / 2)
      row = select(random < fetch(photons.lamps, row + size / 2, all_lanes()).chance_before, row,
                   row + size / 2);
    const PhotonLampRow<Float> lamp = fetch(photons.lamps, row, all_lanes());
    const Float nearness = 1 / length(draw.aim);
    draw.aim = draw.aim * nearness;
    draw.measure *= abs(dot(draw.aim, area)) * square(nearness) / lamp.chance;
    const auto emitter = fetch(scene_.lights.emitters, lamp.emitter, all_lanes());
    const Emission emission = LampLight{scene_, emitter, lamp.emitter, all_lanes()}.emit(draw);
    paths.active = all_lanes();
    start_in_media(
        scene_, emission.ray.origin,
        [&](int slot) { return gather(photons.lamp_media, row * max_media + slot); }, paths.media,
        all_lanes());
    return emission;
  }

  RAYTRACE_INLINE Emission from_afar(const PhotonSource& source, EmissionDraw draw, const Vec& area,
                                     PathPacket& paths) const {
    draw.measure *= length(area);
    Emission emission = source.kind == PhotonSource::sun
                            ? SunLight{scene_.lights.suns.items[source.first]}.emit(draw)
                            : SkyLight{scene_.lights.sky}.emit(draw);
    const Ray back{emission.ray.origin + splat(scene_.photons.pivot), -emission.ray.direction};
    // From very far off a ray would lose its aim, so beyond that things can only block it.
    const Float farthest = mul_add(length(draw.aim), 4, 256);
    const Float clear = clear_distance(back);
    emission.ray.origin = back.at(clamp(clear, -farthest, farthest));
    paths.active = all_lanes();
    if (any(clear > farthest)) {
      const Ray beyond{emission.ray.origin, back.direction};
      Hit hit = hit_of(scene_.geometry, beyond, endless, clear > farthest);
      Passage passage{0, paths.path.sampler.pair(Purpose::opacity, 0).y};
      if (scene_.materials.opacities.size > 0)
        hit = past_cutouts(scene_, beyond, hit, endless, Media(), passage, hit.found());
      paths.active = ~hit.found();
    }
    start_in_media(
        scene_, emission.ray.origin, [](int /*slot*/) { return Int(0); }, paths.media, paths.active);
    return emission;
  }

  /// How far along its line the ray has passed every shape.
  RAYTRACE_INLINE Float clear_distance(const Ray& ray) const {
    const Slabs slabs(ray);
    Float clear = smallest(
        max(slabs.distances(splat(scene_.photons.low)), slabs.distances(splat(scene_.photons.high))));
    const Shapes<PlaneRow>& planes = scene_.geometry.world.shapes;
    for (int row = 0; row < planes.rows.size; ++row) {
      const PlaneRow<Float> plane = one_row(planes.rows, row);
      const Float slope = dot(normal_at(plane, ray.origin), ray.direction);
      const Float height = height_above(plane, ray.origin);
      const Float root = sqrt(mul_sub(slope, slope, 4 * plane.curvature * height));  // NaN if missed
      const Float last = first(plane.curvature) == 0 ? -height / slope
                                                     : select(slope > 0, -2 * height / (slope + root),
                                                              (root - slope) / (2 * plane.curvature));
      clear = select((last > clear) & (last < endless), last, clear);
    }
    return mul_add(abs(clear) + largest(abs(ray.origin)), 1e-3F, clear);
  }

  const SceneData& scene_;
  const PhotonRun* run_;
  const PhotonRun* end_;
  PhotonPowers& powers_;
  int done_ = 0;  ///< of the run's photons
  int slot_ = 0;
};

/// Spreads the photons' power over a few points along their way through thin fog.
RAYTRACE_OUTLINE void deposit_in_fog(Tracer& tracer, const PathPacket& paths, const Hit& hit,
                                     const Vec& power, Mask mask) {
  constexpr int points = 8;
  const SceneData& scene = tracer.scene;
  const Path& path = paths.path;
  const Float density = medium_of(scene.materials, paths.media, mask).density;
  mask &= (density > 0) & ~in_medium_with(scene.materials, paths.media, dense_medium, mask);
  if (none(mask)) return;
  const FreeFlight flight(max(density, tiny), hit.distance);
  const Float random = path.sampler.pair(Purpose::collision, path.history.steps()).x;
  for (int i = 0; i < points; ++i) {
    const Float distance = flight.sample((random + static_cast<float>(i)) / points);
    const Vec point = path.ray.at(distance);
    const Vec scattered = power * transmittance(scene.materials, paths.media, distance, mask) *
                          (density / (4 * points * flight.pdf(distance)));
    for_each_brick_size(most_volume_brick_size(scene, point), 1.2F, mask, [&](Float size, Mask lanes) {
      deposit(*tracer.deposits, volume_brick_at(point, size), path.slot, scattered / square(size),
              -path.ray.direction, lanes);
    });
  }
}

RAYTRACE_OUTLINE void deposit_on_surface(Tracer& tracer, const Path& path, const Surface& surface, Vec power,
                                         Mask mask) {
  // The shading normal tilts what the surface takes, as it does for light that is sampled.
  const Float tilt =
      dot(surface.shading, path.ray.direction) / min(dot(surface.normal, path.ray.direction), -1e-6F);
  power = power * clamp(tilt, 0, 3);
  for_each_surface_brick(tracer.scene, surface.point, surface.normal, mask,
                         [&](const BrickPlace& brick, Float area, Mask lanes) {
                           deposit(*tracer.deposits, brick, path.slot, power / area, -path.ray.direction,
                                   lanes);
                         });
}

RAYTRACE_OUTLINE void shade_photons(Tracer& tracer, PathPacket& paths, Hit& hit, const PhotonPowers& powers) {
  const SceneData& scene = tracer.scene;
  auto& [path, media, active] = paths;
  const Mask caustic = active & path.history.is(History::caustic) & (path.history.bounces() < scene.depth);
  const Float power = any(caustic) ? gather(powers, keep(caustic, path.slot)) : 0;
  if (scene.materials.media.size > 0 && any(caustic))
    deposit_in_fog(tracer, paths, hit, path.weight * power, caustic);
  Mask mask = hit.found();
  if (none(mask)) return;
  if (scene.materials.extinctions.size > 0)
    path.weight = path.weight * transmittance(scene.materials, media, hit.distance, mask);

  ShadingPoint at;
  at.draws.start(path.sampler, path.history.steps());
  const MaterialValues material = meet_surface(scene, paths, hit, mask, at);
  mask &= ~material.is_lamp();
  make_bsdf(scene, path, material, mask, at);
  const Bsdf& bsdf = at.bsdf;
  const Mask gathered = all_lanes();  // or else the lobes read none of these photons
  Mask takes = largest(bsdf.matte + bsdf.translucent) > 0;
  takes |= scene.photons.are_wide ? at.receives(Lobe::specular, gathered) | at.receives(Lobe::coat, gathered)
                                  : bsdf.rough | bsdf.rough_coat;
  if (scene.materials.has_dense_media)
    takes |= bsdf.boundary.is_glass;  // a path may leave a dense medium there
  takes &= ~is_frosted(scene, at, mask & path.history.is(History::frosted));
  if (any(mask & caustic & takes))
    deposit_on_surface(tracer, path, at.surface, path.weight * power, mask & caustic & takes);
  Branching<Walk::photons>::run(tracer, path, hit, at, 0, mask);
}

}  // namespace raytrace::RAYTRACE_ISA
