#pragma once

#include <optional>
#include <string>

#include "raytrace/image/film.hpp"
#include "raytrace/image/output.hpp"
#include "raytrace/render/render.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::cli {

/// What a hint needs to know of a scene that has since been given to the renderer.
struct SceneFacts {
  explicit SceneFacts(const Scene& scene);

  Shading shading;
  bool is_empty;
  bool has_own_camera;
  bool has_lamp_shapes;
  bool has_point_lamps;
  bool has_suns;
  bool has_sky;
  bool is_under_floor;        ///< the camera is behind an opaque plane, and the shapes are in front of it
  bool suns_are_under_floor;  ///< it has suns, and an opaque plane keeps each from the camera's side
  bool is_all_glossy;         ///< but for lamps it has only glass and mirrors, which show nothing but their
                              ///< surroundings
};

/// Why the picture may show next to nothing, and what would mend it. Empty if it looks fine.
/// `counts` are of the whole picture, or unset.
std::string hint_for(const Film& film, const Output& output, const SceneFacts& facts,
                     const std::optional<RenderCounts>& counts);

}  // namespace raytrace::cli
