#include "sampling_plan.hpp"

#include <algorithm>
#include <bit>

#include "kernel/data/batch.hpp"

namespace raytrace {

SamplingPlan::SamplingPlan(const ImageSettings& image, const RenderOptions& options)
    : first_round_(image.samples ? 64 : 16), most_(image.samples.value_or(ImageSettings::max_samples)) {
  if (image.samples) return;
  is_measured_ = true;

  noise_ = std::max(options.noise, 0.0F);
  grain_ = smear_ = Allowance(noise_);
  if (noise_ == 0) return;
  const bool path = image.shading == Shading::path;
  const float most = std::min((path ? 4096 : 2048) * options.strictness(), static_cast<float>(most_));
  most_ = static_cast<int>(std::bit_ceil(static_cast<unsigned>(most)));
}

void SamplingPlan::share_out(std::span<const float> grain, std::span<const float> smear) {
  // Much grain is left only in glints and on edges, where it does not show. A smear would.
  grain_ =
      Allowance(grain, first_round_, {.picture = 0.84F * noise_, .at_first = noise_, .at_last = 5 * noise_});
  smear_ =
      Allowance(smear, first_round_, {.picture = 0.62F * noise_, .at_first = noise_, .at_last = 2 * noise_});
}

int SamplingPlan::round_after(int done) const {
  const int grown = std::max(static_cast<int>(std::bit_floor<unsigned>(done)) / 2, first_round_ / 2);
  return std::min({done == 0 ? first_round_ : grown, kernel::max_batch_samples, most_ - done});
}

}  // namespace raytrace
