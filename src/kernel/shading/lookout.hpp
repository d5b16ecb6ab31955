// Finding the pixels that hold a lamp so small that their first samples would miss it, and so show no noise.
// One path for each pixel follows the smooth lobes, with a beam as wide as the pixel.
#pragma once

#include "branching.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Of the lamps in a beam: the chance that a ray meets one, and their mean brightness over the beam.
struct LampsInBeam {
  Float chance = 0, brightness = 0;
};

/// At a distance t, the beam is `width + spread × t` wide. The lens blurs it further.
RAYTRACE_INLINE LampsInBeam lamps_in_beam(const SceneData& scene, const Path& path, Float width, Float spread,
                                          Float limit, Mask mask) {
  const CameraData& camera = scene.camera;
  const List<LampBall>& balls = scene.lights.small_lamps;
  const Float lens = length(splat(camera.lens_x));
  LampsInBeam lamps;
  for (int i = 0; i < balls.size; ++i) {
    const LampBall& ball = balls.items[i];
    const Vec offset = splat(ball.center) - path.ray.origin;
    const Float along = dot(offset, path.ray.direction);
    const Float depth =
        (path.travel + max(along, 0)) *
        select(path.history.is(History::veered), 1, dot(path.ray.direction, splat(camera.forward)));
    const Float pixel = mul_add(max(along, 0) + ball.radius, spread, width);
    const Float blur = lens * (abs(camera.focus - depth) + ball.radius) / camera.focus;
    const Float gap = length(neg_mul_add(path.ray.direction, along, offset)) - ball.radius;
    const Mask near = mask & (gap < mul_add(pixel, 0.75F, blur)) & (along > -ball.radius) &
                      (along < limit + ball.radius + pixel);
    if (ball.descendants > 0 && any(near & (pixel + blur < 2 * ball.radius))) continue;
    i += ball.descendants;
    const Float share = keep(near, 1 / max(pixel * max(pixel, 2 * ball.radius), pi * square(blur)));
    lamps = {mul_add(share, ball.area, lamps.chance), mul_add(share, ball.intensity, lamps.brightness)};
  }
  return lamps;
}

/// Red gets the samples that it takes to meet such a lamp once, and green the brightness that is at stake.
RAYTRACE_OUTLINE void shade_lookout(Tracer& tracer, PathPacket& paths, Hit& hit) {
  const SceneData& scene = tracer.scene;
  const Path& path = paths.path;
  const float to_pixels = 1 / scene.camera.sample_share;
  constexpr float widest = 0.25F;  // radians; past that, the beam tells little of where its rays go
  const LampsInBeam lamps = lamps_in_beam(
      scene, path, path.cone.width * to_pixels, path.cone.angle * to_pixels, hit.distance,
      paths.active & (~path.history.is(History::veered) | (path.cone.angle * to_pixels < widest)));
  tracer.accumulator.add(Channel::red, path.slot,
                         {1 / lamps.chance, lamps.brightness * largest(path.weight), 0}, lamps.chance > 0);

  Mask mask = hit.found();
  if (none(mask)) return;
  ShadingPoint at;
  mask = meet_scatterer(tracer, paths, hit, at);
  Branching<Walk::lookout>::run(tracer, path, hit, at, 0, mask);
}

}  // namespace raytrace::RAYTRACE_ISA
