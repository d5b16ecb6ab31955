#pragma once

#include <chrono>
#include <utility>

namespace raytrace::cli {

class Stopwatch {
 public:
  using Clock = std::chrono::steady_clock;

  double seconds() const { return Seconds(Clock::now() - start_).count(); }

  /// The seconds so far. Starts again from zero.
  double lap() { return std::exchange(*this, Stopwatch()).seconds(); }

  /// When it will show `seconds`.
  Clock::time_point at(double seconds) const {
    return start_ + std::chrono::duration_cast<Clock::duration>(Seconds(seconds));
  }

 private:
  using Seconds = std::chrono::duration<double>;

  Clock::time_point start_ = Clock::now();
};

}  // namespace raytrace::cli
