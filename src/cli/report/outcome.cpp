#include "outcome.hpp"

#include <numeric>

namespace raytrace::cli {

double Costs::total_seconds() const { return std::accumulate(seconds.begin(), seconds.end(), 0.0); }

Costs& Costs::operator+=(const Costs& other) {
  for (int phase = 0; phase < phase_count; ++phase) seconds[phase] += other.seconds[phase];
  counts.samples += other.counts.samples;
  counts.rays += other.counts.rays;
  pixels += other.pixels;
  if (!other.instruction_set.empty()) instruction_set = other.instruction_set;
  return *this;
}

}  // namespace raytrace::cli
