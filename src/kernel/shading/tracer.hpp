// What all the shading models share: a ray's way to the next surface, and the layers of the film.
#pragma once

#include "accumulator.hpp"
#include "kernel/lights/sky.hpp"
#include "kernel/lights/studio.hpp"
#include "path.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A packet of paths on their way to the next surface.
struct PathPacket {
  Path path;
  Media media;
  Mask active;
};

/// A path, and where its ray ends.
struct Segment {
  Path& path;
  Hit& hit;

  template <class Visit>
  RAYTRACE_INLINE static void for_each_column(const SceneData& scene, const Segment& segment, Visit visit) {
    Path::for_each_column(scene, segment.path, visit);
    visit(segment.hit.distance, true);
    visit(segment.hit.runner_up, true);
    visit(segment.hit.shape, true);
    visit(segment.hit.copy, true);
  }
};

using SegmentStack = LaneStack<Segment, sizeof(Path) + sizeof(Hit)>;

struct Tracer {
  const SceneData& scene;
  Accumulator accumulator;
  PathStack waiting;
  SegmentStack sorted;  ///< room for `regroup`
  Deposits* deposits;
  std::uint64_t rays = 0;
};

/// `light` has the path's weight in it.
RAYTRACE_INLINE void add_light(Tracer& tracer, const Path& path, const Vec& light, Mask mask) {
  tracer.accumulator.add_light(path.slot, light, path.history.is(History::scattered), mask);
}

/// The width of the beam that a path stands for, at this distance along its ray.
RAYTRACE_INLINE Float beam_width(const CameraData& camera, const Path& path, Float distance) {
  return mul_add(path.travel + distance, camera.spread, camera.footprint);
}

/// What a path sees if it leaves the scene.
RAYTRACE_INLINE Vec background_of(const SkyData& sky, const Path& path) {
  Vec radiance = sky_radiance(sky, path.ray.direction);
  if (sky.is_studio) {
    const Mask mirrored = path.history.is(History::reflected) & ~path.history.is(History::sunned);
    if (any(mirrored)) radiance = select(mirrored, studio_radiance(sky, path.ray.direction), radiance);
  }
  return sky.has_backdrop ? select(~path.history.is(History::reflected), splat(sky.backdrop), radiance)
                          : radiance;
}

/// Puts a share of what the camera sees directly into a layer, if the film has it: `red` and the three
/// channels after it. Returns the rest, by the path's weight.
RAYTRACE_INLINE Vec less_layer(Accumulator& accumulator, Channel red, const Path& path, const Vec& radiance,
                               Mask mask, Float share = 1) {
  const Vec seen = keep(mask, radiance * path.weight);
  const Mask direct = mask & ~path.history.is(History::touched);
  if (!accumulator.has(red) || none(direct)) return seen;
  accumulator.add(red, path.slot, seen * share, direct);
  accumulator.add(after(red, 3), path.slot, share, direct);
  return seen * (1 - keep(direct, share));
}

/// 8-bit output clamps the lamp layer, to smooth edges. A lamp that the lens blurs has none, and must keep
/// its brightness as it spreads, so it stays out of the layer.
RAYTRACE_INLINE Vec less_lamp_layer(Tracer& tracer, const Path& path, const Surface& surface,
                                    const Vec& radiance, Mask mask) {
  const CameraData& camera = tracer.scene.camera;
  Float sharpness = 1;
  if (camera.has_lens) {
    const Float depth = dot(surface.point, splat(camera.forward));
    const Float pixel = length(mul_add(splat(camera.heading_x), depth, splat(camera.start_x)));
    sharpness = smooth_step(2 - length(splat(camera.lens_x)) * abs(1 - depth / camera.focus) / pixel);
  }
  return less_layer(tracer.accumulator, Channel::lamp_red, path, radiance, mask, sharpness);
}

/// Sends the camera's rays on through hidden lamps, and returns their lanes.
RAYTRACE_INLINE Mask skip_hidden(Tracer& tracer, const Path& path, const Media& media, const Hit& hit,
                                 const Surface& surface, Mask lamps) {
  const Mask hidden = has_flag(tracer.scene.materials, surface.material, hidden_lamp,
                               lamps & ~path.history.is(History::reflected));
  if (any(hidden)) {
    Path beyond = path;
    beyond.ray.origin = surface.beyond();
    beyond.travel += hit.distance;
    beyond.history = path.history.after_skipping(surface);
    tracer.waiting.push(beyond, media, hidden);
  }
  return hidden;
}

/// The path that goes on from `start` after a bounce.
RAYTRACE_INLINE Path continued(const Path& path, const Hit& hit, const Vec& start, const BsdfSample& bounce,
                               History history, Float total_importance = 0) {
  return {.ray = {start, bounce.direction},
          .weight = bounce.weight,
          .pdf = bounce.pdf,
          .travel = path.travel + hit.distance,
          .sampler = path.sampler,
          .history = history,
          .slot = path.slot,
          .total_importance = total_importance,
          .passed = 0,
          .cone = path.cone};
}

/// The camera sees the background through a shadow catcher, darkened by `blocked` out of `open`.
RAYTRACE_INLINE void add_catcher(Tracer& tracer, const Path& path, const Vec& open, const Vec& shadowed,
                                 Mask mask) {
  const auto brightness = [](const Vec& color) { return dot(color, splat(brightness_weights)); };
  less_layer(tracer.accumulator, Channel::background_red, path, background_of(tracer.scene.lights.sky, path),
             mask);
  tracer.accumulator.add(Channel::catcher_cover, path.slot, Float(1), mask);
  tracer.accumulator.add(Channel::catcher_open, path.slot, brightness(open), mask);
  tracer.accumulator.add(Channel::catcher_blocked, path.slot, max(brightness(open - shadowed), 0), mask);
}

}  // namespace raytrace::RAYTRACE_ISA
