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
  /// Writes `max_media` numbers for each point: the glass solids around it, highest first, then zeros.
  void (*find_media)(const SceneData& scene, List<Vec3<float>> points, std::int32_t* media);
  /// Fills `layers` × `albedo_layer_size` floats.
  void (*measure_facet_albedos)(float* table, int layers);
};

}  // namespace raytrace::kernel
