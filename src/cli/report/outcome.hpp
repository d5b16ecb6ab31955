#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command/options.hpp"
#include "cli/system/destination.hpp"
#include "cli/system/failure.hpp"
#include "raytrace/image/encode.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace::cli {

/// What one image took, or many.
struct Costs {
  enum Phase { load, build, trace, denoise, encode, write, phase_count };

  std::array<double, phase_count> seconds{};
  RenderCounts counts;
  double pixels = 0;
  std::string_view instruction_set;

  double total_seconds() const;
  double mean_samples() const { return pixels > 0 ? static_cast<double>(counts.samples) / pixels : 0; }
  Costs& operator+=(const Costs& other);
};

/// Bytes that wait for their turn in a stream.
struct StreamBytes {
  Destination destination;
  FileBytes bytes;
};

/// What became of a job.
struct Outcome {
  enum class Status : std::uint8_t { stopped, written, checked, skipped, failed };

  Status status = Status::stopped;
  Failure failure;  ///< if it failed
  Size size{};
  Costs costs;
  std::string hint;                   ///< why the picture may show next to nothing
  std::vector<std::string> warnings;  ///< of the load
  std::vector<StreamBytes> piped;
  double progress = 0;  ///< the share of the job that the progress bar has been told of

  /// Takes in the exception that is being handled.
  void fail() {
    status = Status::failed;
    failure = current_failure();
    piped.clear();
  }
};

}  // namespace raytrace::cli
