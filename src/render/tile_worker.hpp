#pragma once

#include <atomic>

#include "noise.hpp"
#include "raytrace/image/film.hpp"
#include "sketch.hpp"

namespace raytrace {

/// What all the threads of a render share.
struct RenderJob {
  const kernel::Kernel& kernel;
  const kernel::SceneData& scene;
  const SamplingPlan& plan;
  Film& film;

  kernel::Integrator integrator;
  std::uint32_t seed;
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

  /// Each gives the tile its next round: all of it, or none if `stop` turns true.
  RoundResult run_round(const Rectangle& tile, TileState& state, const std::atomic<bool>* stop);
  RoundResult run_adaptive_round(const Rectangle& tile, TileState& state, Needs& needs,
                                 const std::atomic<bool>* stop);

  /// Fills a tile that has had no round. The counts hold no samples if `stop` turned true.
  RenderCounts sketch(const Rectangle& tile, Sketch fineness, const std::atomic<bool>* stop);

  /// Gives a piece of the picture, no larger than a tile, a first round that the film does not get.
  Forecast try_patch(const Rectangle& patch, const std::atomic<bool>* stop);

 private:
  /// Room for some of a batch's outputs.
  struct Outputs {
    std::vector<Channel> channels;
    BigVector<float> values;

    explicit Outputs(std::vector<Channel> wanted);
    float* of(std::size_t index) { return values.data() + index * (values.size() / channels.size()); }
  };

  bool look_out(const Rectangle& tile, Needs& needs, const std::atomic<bool>* stop, RenderCounts& counts);
  void choose_pixels(const Rectangle& tile, const PixelSet* only);
  void choose_block_middles(const Rectangle& tile, int block);
  kernel::Batch batch_of(int first_sample, int samples, const std::atomic<bool>* stop);
  std::vector<kernel::Batch> batches_by_count(const std::atomic<bool>* stop);
  bool trace(kernel::Batch& batch, Outputs& outputs, RenderCounts& counts);
  bool sample(std::vector<kernel::Batch> batches, RenderCounts& counts);

  const RenderJob& job_;
  BigVector<float> scratch_;
  Outputs light_, surface_passes_, center_passes_;
  std::vector<std::int32_t> pixels_;  ///< as `kernel::Batch` wants them
  int pixel_count_ = 0;
  NoiseMeter meter_;
};

}  // namespace raytrace
