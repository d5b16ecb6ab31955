#include "trace.hpp"

#include <algorithm>
#include <limits>

#include "cli/system/signals.hpp"

namespace raytrace::cli {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// A render that is interrupted sooner leaves no files.
constexpr double least_seconds_to_save = 0.2;
/// Nor is a checkpoint written for one that will end sooner.
constexpr double least_seconds_left = 1;

/// The seconds until the next checkpoint. Saving takes at most a hundredth of the time, and a long render
/// spares the disk by saving only once a minute.
double checkpoint_interval(double seconds_so_far, double seconds_to_save) {
  return std::max(std::clamp(seconds_so_far / 4, 2.0, 60.0), 100 * seconds_to_save);
}

}  // namespace

bool trace(Render& render, std::optional<double> time_limit, Checkpoint& checkpoint, Console& console,
           double& progress) {
  const double limit = time_limit.value_or(never);
  const double before = checkpoint.resume(render);
  const Stopwatch watch;
  const auto seconds = [&] { return before + watch.seconds(); };

  bool catching_up = before > 0;
  RunControl control{.deadline = {}, .stop = &stop_flag(), .progress = [&](double share) {
                       share = std::clamp(std::max(share, seconds() / limit), progress, 1.0);
                       console.advance(share - std::exchange(progress, share),
                                       !std::exchange(catching_up, false));
                     }};
  if (time_limit) control.deadline = watch.at(limit - before);
  for (double saving = 0;;) {
    const double due = checkpoint.is_kept() ? seconds() + checkpoint_interval(seconds(), saving) : never;
    control.pause = due < limit ? std::optional(watch.at(due - before)) : std::nullopt;
    if (render.run(control)) return true;
    if (stop_flag()) {
      if (seconds() >= least_seconds_to_save) checkpoint.save_interrupted(render, seconds());
      return false;
    }
    if (!control.pause) return true;
    const bool ends_soon =
        limit - seconds() < least_seconds_left || seconds() * (1 - progress) < least_seconds_left * progress;
    if (ends_soon) continue;
    const Stopwatch saving_watch;
    checkpoint.save(render, seconds());
    saving = saving_watch.seconds();
  }
}

}  // namespace raytrace::cli
