#include "allowance.hpp"

#include <cmath>
#include <vector>

namespace raytrace {

Allowance::Allowance(std::span<const float> errors, int samples, const Limits& limits)
    : per_sample_(0), most_(limits.at_last * limits.at_last) {
  // Stratified samples bring a squared error down as about samples^-1.25, until it meets the allowance.
  constexpr float first_share = 1 / 2.25F;
  std::vector<float> powers(errors.size());
  std::ranges::transform(errors, powers.begin(), [](float first) { return std::pow(first, first_share); });
  const auto picture_error = [&](float at_first) {
    const float scale = std::pow(at_first * at_first, 1 - first_share);
    float sum = 0;
    for (std::size_t i = 0; i < errors.size(); ++i) sum += std::min({errors[i], powers[i] * scale, most_});
    return std::sqrt(sum / static_cast<float>(errors.size()));
  };
  float low = 0;
  float high = limits.at_first;
  for (int step = 0; step < 10; ++step) {
    const float middle = (low + high) / 2;
    (picture_error(middle) > limits.picture ? high : low) = middle;
  }
  per_sample_ = high * high / static_cast<float>(samples);
}

}  // namespace raytrace
