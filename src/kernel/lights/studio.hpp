// What metal and glass reflect of the default studio. Matte surfaces take their light from its plain sky,
// which gives about as much with far less noise.
#pragma once

#include "light.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A pale floor, dark walls, a softbox overhead, a wide one behind the camera and a tall strip on each side.
RAYTRACE_OUTLINE Vec studio_radiance(const SkyData& sky, const Vec& direction) {
  const Vec up = splat(sky.up);
  const Vec heading = splat(sky.heading);
  const Float right = dot(direction, cross(heading, up));
  const Float rise = dot(direction, up);
  const Float back = -dot(direction, heading);
  const auto within = [](Float offset, float half, float edge) {
    return smooth_step((half - abs(offset)) / edge + 0.5F);
  };
  const Float around = turns_of(-back, -right) - 0.5F;  // in turns from behind the camera, to the right
  const auto card = [&](float at, float half_width, float middle, float half_height) {
    return within(around - at, half_width, 0.012F) * within(rise - middle, half_height, 0.06F);
  };
  const Float walls = mul_add(max(rise, 0), 0.3F, 0.1F);
  const Float softboxes = 1.7F * within(right, 0.5F, 0.1F) * within(back, 0.36F, 0.1F) +
                          mul_add(rise, 1.2F, 0.55F) * card(0.015F, 0.085F, 0.33F, 0.3F) +
                          1.6F * card(-0.27F, 0.04F, 0.36F, 0.33F) + 1.2F * card(0.23F, 0.03F, 0.36F, 0.33F) +
                          0.6F * (card(0.44F, 0.07F, 0.3F, 0.3F) + card(-0.44F, 0.07F, 0.3F, 0.3F));
  const Float ground = mix(0.62F, 0.22F, smooth_step(-1.2F * rise));
  return grey(mix(ground, walls + softboxes, smooth_step(mul_add(rise, 25, 0.5F))));
}

}  // namespace raytrace::RAYTRACE_ISA
