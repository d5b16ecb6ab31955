// From the scene's description to the flat arrays that the kernel reads.
#pragma once

#include <vector>

#include "compile/lights/photon_sources.hpp"
#include "compile/tables/storage.hpp"
#include "kernel/kernel.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

struct CompiledScene {
  kernel::SceneData data;
  Storage storage;
  bool has_lamps = false;
  bool has_catcher = false;

  std::vector<PhotonTargets> photon_targets;  ///< for each of `data.photons.sources`
};

/// The scene has had its defaults applied. Models and images come from the cache, if there is one. Throws
/// Error if the scene is past a limit.
CompiledScene compile(Scene scene, const kernel::Kernel& kernel, TableCache* cache = nullptr);

}  // namespace raytrace
