// Making a scene's photon map before its tiles are drawn. It depends only on the scene, the picture's
// settings and the seed, so each shard and each resumed run makes the same one.
#pragma once

#include <memory>

#include "compile/compile.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace {

class Caustics {
 public:
  Caustics(const kernel::Kernel& kernel, CompiledScene& scene, const ImageSettings& image,
           const RenderOptions& options);
  ~Caustics();

  /// Returns whether the scene now has its map. If the control cut that short, another call goes on.
  bool prepare(const RunControl& control);

  std::uint64_t rays() const { return rays_; }

 private:
  class Work;
  std::function<std::unique_ptr<Work>()> start_;  ///< empty once there is nothing more to do
  std::unique_ptr<Work> work_;
  std::uint64_t rays_ = 0;
};

}  // namespace raytrace
