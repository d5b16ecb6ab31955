#pragma once

#include <algorithm>
#include <mutex>

#include "tile_worker.hpp"

namespace raytrace {

/// Adds up the rounds of all threads, and estimates the share of the work that is done.
class Ledger {
 public:
  /// Samples that a checkpoint holds count as done.
  void open(std::span<const TileState> states, std::span<const std::size_t> unfinished) {
    if (!left_.empty()) return;
    left_.assign(states.size(), unknown);
    unknown_count_ = unfinished.size();
    for (const TileState& state : states) done_ += static_cast<double>(state.samples) * tile_pixels;
  }

  void record(std::size_t tile, const RoundResult& round, const RunControl& control) {
    const std::scoped_lock lock(mutex_);
    add(round.counts);
    if (round.counts.samples == 0) return;
    const auto samples = static_cast<double>(round.counts.samples);
    if (left_[tile] == unknown) {
      --unknown_count_;
      ++known_count_;
      first_estimates_ += samples + round.samples_left;
      left_[tile] = 0;
    }
    done_ += samples;
    total_left_ += round.samples_left - left_[tile];
    left_[tile] = round.samples_left;
    const double unseen =
        first_estimates_ / static_cast<double>(known_count_) * static_cast<double>(unknown_count_);
    if (control.progress) control.progress(done_ / (done_ + std::max(0.0, total_left_) + unseen));
  }

  /// A sketch brings the end no nearer.
  void record_sketch(const RenderCounts& counts) {
    const std::scoped_lock lock(mutex_);
    add(counts);
  }

  RenderCounts counts() const { return counts_; }

 private:
  void add(const RenderCounts& counts) {
    counts_.rays += counts.rays;
    counts_.preparing_rays += counts.preparing_rays;
    counts_.samples += counts.samples;
  }

  static constexpr double unknown = -1;
  std::mutex mutex_;
  RenderCounts counts_;
  std::vector<double> left_;
  double done_ = 0, total_left_ = 0, first_estimates_ = 0;
  std::size_t known_count_ = 0, unknown_count_ = 0;
};

}  // namespace raytrace
