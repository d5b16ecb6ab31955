#pragma once

#include <string>

#include "raytrace/image/film.hpp"
#include "raytrace/image/output.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::cli {

/// What a hint needs to know of a scene that has since been given to the renderer.
struct Lighting {
  explicit Lighting(const Scene& scene);

  Shading shading;
  bool is_empty;
  bool has_own_camera;
  bool has_lamp_shapes;
  bool has_point_lamps;
  bool has_suns;
  bool has_sky;
};

/// Why the picture may be nearly all black or white, and what would mend it. Empty if it is neither.
std::string brightness_hint(const Film& film, const Output& output, const Lighting& lighting);

}  // namespace raytrace::cli
