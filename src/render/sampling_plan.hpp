// How many samples pixels get, and in which rounds.
#pragma once

#include <span>

#include "allowance.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace {

class SamplingPlan {
 public:
  SamplingPlan(const ImageSettings& image, const RenderOptions& options);

  /// Pixels stop on their own, when their noise is low.
  bool is_adaptive() const { return noise_ > 0; }
  float noise() const { return noise_; }
  /// See `kernel::TileErrors`. Until they are shared out, each pixel must reach `noise`.
  const Allowance& grain() const { return grain_; }
  const Allowance& smear() const { return smear_; }
  /// Takes what a first round leaves in pixels from all over the picture.
  void share_out(std::span<const float> grain, std::span<const float> smear);
  int most() const { return most_; }
  /// Their noise is measured, for that or for the filter.
  bool is_measured() const { return is_measured_; }
  /// The size of the round after `done` samples. Rounds are whole blocks of the Sobol sequence, and grow so
  /// that few pixels overshoot by much.
  int round_after(int done) const;

 private:
  float noise_ = 0;
  Allowance grain_{0}, smear_{0};
  int first_round_;
  bool is_measured_ = false;
  int most_;
};

}  // namespace raytrace
