// The kernel's space, and the camera in it.
#pragma once

#include "kernel/kernel.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// Floats are precise near zero, so the kernel's origin is where the camera's rays start, and its unit is
/// about the size of the view. Rounding errors then stay far below a pixel, wherever and however large the
/// scene is.
struct Space {
  glm::dvec3 origin{0};
  double scale = 1;

  glm::dvec3 operator()(const glm::dvec3& point) const { return (point - origin) * scale; }
  Placement operator()(const Placement& placement) const {
    return {placement[0] * scale, placement[1] * scale, placement[2] * scale, (*this)(placement[3])};
  }
};

struct View {
  Space space;
  kernel::CameraData camera;
};

/// The scene's camera is framed. Textures are filtered for about `samples` in each pixel.
View view_of(const Scene& scene, int samples);

}  // namespace raytrace
