#pragma once

#include <atomic>

#include "noise.hpp"

namespace raytrace {

/// What all the threads of a render share.
struct RenderJob {
  const kernel::Kernel& kernel;
  const kernel::SceneData& scene;
  const SamplingPlan& plan;
  Film& film;
  Shading shading;
  std::uint32_t seed;
  float gain;  ///< the exposure, as a factor
};

struct RoundResult {
  RenderCounts counts;
  double samples_left = 0;  ///< an estimate for the tile
};

/// One thread's memory for giving tiles more samples.
class TileWorker {
 public:
  explicit TileWorker(const RenderJob& job);

  /// Gives the tile its next round: all of it, or none if `stop` turns true.
  RoundResult run_round(const Rectangle& tile, TileState& state, const std::atomic<bool>* stop);

 private:
  /// The means that a batch returns, for a set of channels.
  struct Means {
    std::vector<Channel> channels;
    BigVector<float> values;

    Means(const Film& film, Channel first, Channel last, int groups);
    float* of(std::size_t index) { return values.data() + index * (values.size() / channels.size()); }
  };

  void choose_pixels(const Rectangle& tile, bool all);
  bool trace(kernel::Batch batch, Means& means, RenderCounts& counts);
  void blend(Means& means, int groups, int group, const float* shares);
  void blend_adaptively(const Rectangle& tile, int done, int samples, int groups);

  const RenderJob& job_;
  BigVector<float> scratch_;
  Means light_, surface_guides_, center_guides_;
  std::vector<std::int32_t> pixels_;  ///< as `kernel::Batch` wants them
  std::vector<std::size_t> places_;   ///< of the same pixels in the film
  TileValues needed_;
};

}  // namespace raytrace
