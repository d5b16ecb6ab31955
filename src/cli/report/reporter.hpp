#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "cli/command/plan.hpp"
#include "cli/loading/contents.hpp"
#include "console.hpp"
#include "outcome.hpp"

namespace raytrace::cli {

/// Tells the user what became of each job of a batch, and of the whole.
class Reporter {
 public:
  Reporter(const Options& options, std::size_t jobs, Console& console);

  /// One job at a time, in order. `contents` is null except with `--check`.
  void add(const Job& job, const Outcome& outcome, const Contents* contents = nullptr);

  /// Prints the statistics if they were asked for, and a last line if a part of a batch failed.
  ExitStatus finish();

 private:
  void add_failure(const Job& job, const Failure& failure);
  void print_stats();

  const Options& options_;
  const std::size_t jobs_;
  Console& console_;
  Stopwatch watch_;
  Costs costs_;
  std::size_t heard_ = 0;
  std::size_t failed_ = 0;
  std::string first_failed_;
  std::string last_error_;
  std::optional<std::size_t> hinted_scene_, warned_scene_;
  ExitStatus status_ = ExitStatus::success;
};

}  // namespace raytrace::cli
