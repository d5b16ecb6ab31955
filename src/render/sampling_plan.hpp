// How many samples pixels get, and in which rounds.
#pragma once

#include <cstdint>
#include <vector>

#include "compile/compile.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace {

class SamplingPlan {
 public:
  SamplingPlan(const ImageSettings& image, const RenderOptions& options, const CompiledScene& scene);

  /// Pixels stop on their own, when their noise is low.
  bool is_adaptive() const { return noise_ > 0; }
  float noise() const { return noise_; }
  int most() const { return most_; }
  /// The radius of the square of pixels that pool what they know of their noise.
  int pooling() const { return pooling_; }

  /// The size of the round after `done` samples. Rounds are whole blocks of the Sobol sequence, and grow so
  /// that few pixels overshoot by much.
  int round_after(int done) const;

  /// A pixel never stops before it has this many.
  int least(int x, int y) const {
    return boosts_.empty() ? least_ : least_ << boosts_[static_cast<std::size_t>(y) * width_ + x];
  }

 private:
  void boost_small_lamps(const CompiledScene& scene, int height, float gain);

  int width_;
  float noise_ = 0;
  int first_round_;
  int least_ = 0;
  int most_;
  int pooling_ = 1;
  std::vector<std::uint8_t> boosts_;  ///< doublings of `least_` for each pixel
};

}  // namespace raytrace
