#pragma once

#include <atomic>

#include "noise.hpp"
#include "sketch.hpp"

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

/// Sets the tile to zero in the channels from `first` on.
void clear_tile(Film& film, const Rectangle& tile, Channel first = Channel::red);

/// One thread's memory for giving tiles more samples.
class TileWorker {
 public:
  explicit TileWorker(const RenderJob& job);

  /// Gives the tile its next round: all of it, or none if `stop` turns true.
  RoundResult run_round(const Rectangle& tile, TileState& state, const std::atomic<bool>* stop);

  /// Fills a tile that has had no round. The counts hold no samples if `stop` turned true.
  RenderCounts sketch(const Rectangle& tile, Sketch fineness, const std::atomic<bool>* stop);

 private:
  /// The means that a batch returns, for a set of channels.
  struct Means {
    std::vector<Channel> channels;
    BigVector<float> values;

    Means(const Film& film, Channel first, Channel last, int groups);
    float* of(std::size_t index) { return values.data() + index * (values.size() / channels.size()); }
  };

  void choose_pixels(const Rectangle& tile, bool all);
  void choose_block_middles(const Rectangle& tile, int block);
  kernel::Batch batch_of(int samples, const std::atomic<bool>* stop) const;
  bool trace(kernel::Batch batch, Means& means, RenderCounts& counts);
  bool trace_guides(kernel::Batch batch, int samples, RenderCounts& counts);
  void spread(Means& means, const Rectangle& tile, int block);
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
