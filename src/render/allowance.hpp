// Sharing a picture's error out among its pixels.
#pragma once

#include <algorithm>
#include <span>

namespace raytrace {

/// The squared error that a pixel may keep. A picture reaches an RMS error soonest if all its pixels stop
/// where one more sample would gain equally little, so those that have taken many may keep more.
class Allowance {
 public:
  /// The same for every pixel.
  explicit Allowance(float error) : per_sample_(error * error), most_(error * error) {}

  struct Limits {
    float picture;   ///< RMS
    float at_first;  ///< of a pixel, after the first round
    float at_last;   ///< and after any
  };

  /// From the squared errors that a first round of this many samples leaves in pixels all over the picture.
  Allowance(std::span<const float> errors, int samples, const Limits& limits);

  float after(float samples) const { return std::min(per_sample_ * samples, most_); }

 private:
  float per_sample_, most_;
};

}  // namespace raytrace
