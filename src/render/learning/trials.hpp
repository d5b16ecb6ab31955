// Tracing trial paths before the picture, so that its own are shorter and less noisy.
#pragma once

#include "compile/tables/storage.hpp"
#include "kernel/kernel.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace {

struct Trials {
  kernel::Integrator integrator;
  int width, height;
  std::uint32_t seed;
  double paths;
  bool is_noisy;  ///< enough for guides to pay
  /// From 0, for no cache, to 1, for the coarsest. Its error falls with this.
  float cache_coarseness;
};

struct TrialResult {
  bool has_learned;
  std::uint64_t rays;
};

/// Fills `scene.learned`, and replaces the storage with its tables: alike for any number of threads unless
/// the control's deadline cuts it short. If the control stops it, what is learned must be thrown away.
TrialResult learn(const kernel::Kernel& kernel, kernel::SceneData& scene, Storage& storage,
                  const Trials& trials, const RunControl& control);

}  // namespace raytrace
