// All that the rest of the program sees of the kernel.
#pragma once

#include "kernel/data/batch.hpp"
#include "kernel/data/scene.hpp"

namespace raytrace::kernel {

struct BatchResult {
  bool complete;
  std::uint64_t rays;
};

/// The kernel for one instruction set. It neither allocates nor throws.
struct Kernel {
  const char* name;
  int tree_width;
  std::size_t (*scratch_size)(const SceneData& scene);
  BatchResult (*trace)(const SceneData& scene, const Batch& batch);
  /// Fills `scene.camera.media`.
  void (*find_camera_media)(SceneData& scene);
};

}  // namespace raytrace::kernel
