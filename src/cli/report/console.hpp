#pragma once

#include <cstddef>
#include <mutex>
#include <string_view>

#include "cli/system/failure.hpp"
#include "cli/system/stopwatch.hpp"

namespace raytrace::cli {

/// Everything that the program prints. Threads may share one.
class Console {
 public:
  explicit Console(bool quiet);
  ~Console();

  /// To standard output. Throws Error if that fails.
  void answer(std::string_view text);

  // Lines on standard error.
  void error(const Failure& failure);
  void print(std::string_view line);    ///< as it is, always
  void warn(std::string_view message);  ///< unless quiet
  void tell(std::string_view message);  ///< only where there is a progress bar

  /// Starts a progress bar, which shows only on a terminal and once the work has taken a while.
  void start_progress(std::size_t images);
  /// Adds images, or a share of one. Work that is not `timed`, having been done by an earlier run, does not
  /// count toward the pace.
  void advance(double images, bool timed = true);
  void end_progress();

 private:
  void draw_bar();
  void erase_bar();

  const bool quiet_;
  const bool interactive_;
  std::mutex mutex_;
  Stopwatch watch_;
  double next_drawing_ = 0;
  bool bar_is_shown_ = false;
  std::size_t images_ = 0;
  double done_ = 0;
  double timed_ = 0;
};

}  // namespace raytrace::cli
