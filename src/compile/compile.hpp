// From the scene's description to the flat arrays that the kernel reads.
#pragma once

#include <limits>
#include <vector>

#include "kernel/kernel.hpp"
#include "raytrace/scene/scene.hpp"
#include "storage.hpp"

namespace raytrace {

struct CompiledScene {
  kernel::SceneData data;
  Storage storage;
  bool has_lamps = false;
  bool has_catcher = false;
  /// Where the lamps' pieces are and how bright, for finding those that a pixel's first samples might miss.
  struct Glint {
    glm::vec3 center;
    float radius, area, radiance;
  };
  std::vector<Glint> glints;

  bool has_glass() const { return data.materials.iors.size > 0; }
};

/// The scene has had its defaults applied. Lamps brighter than `most_caustic_radiance` get halos. Throws
/// Error if the scene is past a limit.
CompiledScene compile(Scene scene, const kernel::Kernel& kernel,
                      float most_caustic_radiance = std::numeric_limits<float>::infinity());

}  // namespace raytrace
