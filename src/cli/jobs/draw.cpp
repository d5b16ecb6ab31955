#include "draw.hpp"

#include <algorithm>
#include <limits>

#include "deliver.hpp"
#include "report/hint.hpp"
#include "saving/checkpoint.hpp"
#include "system/signals.hpp"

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

RenderOptions render_options(const Options& options, const std::optional<Shard>& tile_shard, float exposure) {
  const Shard shard = tile_shard.value_or(Shard{});
  return {.seed = options.seed,
          .noise = options.noise.value_or(options.seconds ? 0 : RenderOptions::default_noise),
          .exposure = exposure,
          .background = options.alpha,
          .guides = options.wants_guides(),
          .instruction_set = options.instruction_set,
          .shard = shard.index,
          .shard_count = shard.count};
}

/// Runs the render, with pauses for checkpoints. Returns false if it was stopped.
bool trace(Render& render, double time_limit, Checkpoint& checkpoint, Console& console, double& progress) {
  const double before = checkpoint.resume(render);
  const Stopwatch watch;
  const auto seconds = [&] { return before + watch.seconds(); };

  bool catching_up = before > 0;
  RunControl control{.deadline = {}, .stop = &stop_flag(), .progress = [&](double share) {
                       share = std::clamp(std::max(share, seconds() / time_limit), progress, 1.0);
                       console.advance(share - std::exchange(progress, share),
                                       !std::exchange(catching_up, false));
                     }};
  for (double saving = 0;;) {
    const double due = checkpoint.is_kept() ? seconds() + checkpoint_interval(seconds(), saving) : never;
    const double pause = std::min(due, time_limit);
    control.deadline = pause == never ? std::nullopt : std::optional(watch.at(pause - before));
    if (render.run(control)) return true;
    if (stop_flag()) {
      if (seconds() >= least_seconds_to_save) checkpoint.save_interrupted(render, seconds());
      return false;
    }
    if (seconds() >= time_limit) return true;
    if (seconds() * (1 - progress) < least_seconds_left * progress) continue;
    const Stopwatch saving_watch;
    checkpoint.save(render, seconds());
    saving = saving_watch.seconds();
  }
}

std::uint64_t required_value(Fingerprint& fingerprint) {
  const auto value = fingerprint.value();
  if (!value)
    throw Error("a part cannot be made from files that are pipes or that change while they are read");
  return *value;
}

}  // namespace

void draw(const Options& options, const std::optional<Shard>& tile_shard, const Job& job, Loaded loaded,
          Console& console, Outcome& outcome) {
  const RenderOptions settings = render_options(options, tile_shard, loaded.exposure);
  const Finish finish{loaded.exposure, options.tone_map.value_or(ToneMap::none), options.alpha,
                      options.denoise};
  const auto [width, height] = outcome.size;
  for (const Target& target : job.targets) {
    if (target.format) check_output(output_for(target, finish), width, height);
  }

  Fingerprint fingerprint(options, job, loaded, settings);
  SnapshotLabel label{.shard = settings.shard, .shard_count = settings.shard_count, .finish = finish};
  const std::string& name = job.picture().name;
  const bool can_resume = !options.watch && !find_destination(name).is_stream();
  Checkpoint checkpoint(can_resume ? std::optional(name) : std::nullopt, label, fingerprint, console);
  if (tile_shard) {
    label.kind = SnapshotLabel::Kind::part;
    label.fingerprint = required_value(fingerprint);
  }

  Costs& costs = outcome.costs;
  Stopwatch watch;
  const Lighting lighting(loaded.scene);
  Render render(std::move(loaded.scene), settings);
  costs.seconds[Costs::build] = watch.lap();

  const Grace grace;
  if (!trace(render, options.seconds.value_or(never), checkpoint, console, outcome.progress)) return;
  costs.seconds[Costs::trace] = watch.lap();
  costs.counts = render.counts();
  costs.pixels = static_cast<double>(width) * height / settings.shard_count;
  costs.instruction_set = render.instruction_set();

  if (tile_shard) {
    deliver_part(render, job, label, outcome);
  } else {
    deliver_images(render.film(), job, finish, outcome);
    if (!options.quiet)
      outcome.hint = brightness_hint(render.film(), output_for(job.picture(), finish), lighting);
  }
  checkpoint.remove();
  outcome.status = Outcome::Status::written;
}

}  // namespace raytrace::cli
