// The world's space, and the camera in it.
#pragma once

#include "compile/tables/space.hpp"
#include "kernel/kernel.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

struct View {
  Space space;
  double size;  ///< about that of what is in view, in scene units
  kernel::CameraData camera;
};

/// The scene's camera is framed. Textures are filtered for about `samples` in each pixel.
View view_of(const Scene& scene, int samples);

}  // namespace raytrace
