#include "batch.hpp"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>

#include "cli/system/signals.hpp"
#include "draw.hpp"

namespace raytrace::cli {
namespace {

/// The most memory for images that are drawn at the same time. A larger one is drawn alone.
constexpr std::uint64_t overlap_bytes = std::uint64_t{400} << 20;
/// An image that traces for longer keeps the cores busy by itself.
constexpr double quick_seconds = 3;

}  // namespace

struct Batch::Work {
  Job job;
  std::optional<Loaded> loaded;
  std::optional<Contents> contents;
  std::uint64_t bytes = 0;
  std::size_t overlap = 1;  ///< how many images may be under way with it, itself included
  Outcome outcome;
};

Batch::Batch(const Options& options, const Plan& plan, Console& console, Loader::Listener listener)
    : options_(options),
      plan_(plan),
      console_(console),
      preflight_(options, plan),
      loader_(options, [this, listener = std::move(listener)](std::size_t scene, const Sources& sources) {
        if (listener) listener(scene, sources);
        protect_inputs(scene, sources);
      }) {
  if (options.inputs.size() > 1) survey_scenes();
  if (plan.frames() > 1 && preflight_.overwrites_files()) survey_frames();
}

/// Following names takes a second look at each file, so it is done only when some file is at stake.
void Batch::protect_inputs(std::size_t scene, const Sources& sources) {
  for (const auto& [path, stamp] : sources.files()) preflight_.protect(path, stamp);
  if (!preflight_.overwrites_files()) return;
  for (const auto& [path, stamp] : named_files_.follow(scene, sources, loader_.held_text(scene)))
    preflight_.protect(path, stamp);
}

/// A later scene may read what an earlier one would overwrite, or be the only one to use a `-D`. Only
/// loading it tells, so scenes are loaded ahead for as long as either is in question.
void Batch::survey_scenes() {
  bool all_loaded = true;
  for (std::size_t scene = 0; scene < options_.inputs.size(); ++scene) {
    if (!preflight_.overwrites_files() && !loader_.unused_definition()) return;
    try {
      loader_.read(scene, options_.frames ? options_.frames->first : 0, 0);
    } catch (const UsageError&) {
      throw;
    } catch (const std::exception&) {
      all_loaded = false;  // it is reported when its turn comes
    }
  }
  if (all_loaded) refuse_unused_definitions();
}

/// Likewise a later frame may read what an earlier one would overwrite.
void Batch::survey_frames() {
  for (std::size_t first = 0; first < plan_.size(); first += plan_.frames()) {
    for (std::size_t step = 0; step < plan_.frames(); ++step) {
      if (!loader_.list_files(plan_[first + step])) break;
    }
  }
}

void Batch::refuse_unused_definitions() const {
  if (const auto name = loader_.unused_definition()) {
    throw UsageError(fmt::format("-D {0}: no scene sets or uses a variable '{0}'", *name));
  }
}

void Batch::load(Work& work) {
  const Job& job = work.job;
  Loaded loaded = options_.check ? loader_.read(job.scene, job.frame, job.time) : loader_.load(job);
  if (options_.inputs.size() == 1) refuse_unused_definitions();
  if (waiting_.empty() && !options_.watch) loader_.forget_pipes();
  work.outcome.warnings = loaded.report.warnings;
  work.outcome.size = {loaded.scene.image.width, loaded.scene.image.height};
  if (options_.check) {
    work.contents = contents_of(loaded.scene, loaded.report);
    work.outcome.status = Outcome::Status::checked;
  } else {
    work.bytes = bytes_to_draw(loaded.scene);
    work.loaded = std::move(loaded);
  }
}

/// Null once there is nothing more to do.
Batch::WorkPointer Batch::load_next() {
  if (waiting_.empty() || abandoned_ || stop_flag()) return nullptr;
  auto work = std::make_shared<Work>();
  work->job = plan_[waiting_.front()];
  waiting_ = waiting_.subspan(1);
  Outcome& outcome = work->outcome;
  const Stopwatch watch;
  try {
    if (options_.skip_existing && !options_.check && is_drawn_already(work->job)) {
      outcome.status = Outcome::Status::skipped;
    } else {
      load(*work);
    }
  } catch (const std::exception&) {
    outcome.fail();
    if (outcome.failure.status == ExitStatus::usage) abandoned_ = true;
  }
  outcome.costs.seconds[Costs::load] = watch.seconds();
  return work;
}

/// A power of two, so that scenes of about one size share a wave.
std::size_t Batch::overlap_for(const Work& work) const {
  const auto threads = static_cast<std::uint64_t>(tbb::this_task_arena::max_concurrency());
  if (!images_are_quick_ || options_.seconds || threads == 1) return 1;
  return std::bit_floor(std::clamp<std::uint64_t>(overlap_bytes / (work.bytes + 1), 1, 2 * threads));
}

void Batch::draw(Work& work) {
  if (!work.loaded || abandoned_ || stop_flag()) return;
  try {
    cli::draw(options_, plan_.tile_shard(), work.job, std::move(*work.loaded), console_, work.outcome);
  } catch (const std::exception&) {
    work.outcome.fail();
  }
  work.loaded.reset();
  const auto sharers = std::min<std::size_t>(work.overlap, tbb::this_task_arena::max_concurrency());
  images_are_quick_ = work.outcome.costs.seconds[Costs::trace] < quick_seconds * static_cast<double>(sharers);
}

void Batch::report(Work& work, Reporter& reporter) {
  if (!work.outcome.piped.empty() && (abandoned_ || stop_flag())) return;
  try {
    streams_.send(work.outcome);
  } catch (const Error&) {
    work.outcome.fail();
    abandoned_ = true;
  }
  reporter.add(work.job, work.outcome, work.contents ? &*work.contents : nullptr);
}

/// Runs jobs for as long as they allow the same overlap as the first. Returns the next, which is loaded.
Batch::WorkPointer Batch::run_wave(WorkPointer first, Reporter& reporter) {
  const std::size_t overlap = overlap_for(*first);
  WorkPointer next;
  // Without isolation, a thread that waits inside one image would start on another, and hold up the first.
  const auto take = [&](tbb::flow_control& control) {
    if (first) return std::exchange(first, nullptr);
    WorkPointer work = tbb::this_task_arena::isolate([&] { return load_next(); });
    if (work && work->loaded && overlap_for(*work) != overlap) next = std::exchange(work, nullptr);
    if (!work) control.stop();
    return work;
  };
  const auto render = [&](WorkPointer work) {
    work->overlap = overlap;
    tbb::this_task_arena::isolate([&] { draw(*work); });
    return work;
  };
  const auto tell = [&](const WorkPointer& work) { report(*work, reporter); };
  tbb::parallel_pipeline(overlap,
                         tbb::make_filter<void, WorkPointer>(tbb::filter_mode::serial_in_order, take) &
                             tbb::make_filter<WorkPointer, WorkPointer>(tbb::filter_mode::parallel, render) &
                             tbb::make_filter<WorkPointer, void>(tbb::filter_mode::serial_in_order, tell));
  return next;
}

void Batch::refresh() {
  abandoned_ = false;
  loader_.forget_anchor();
  named_files_ = {};
  preflight_ = Preflight(options_, plan_);
}

ExitStatus Batch::run(std::span<const std::size_t> jobs) {
  waiting_ = jobs;
  Reporter reporter(options_, jobs.size(), console_);
  for (WorkPointer next = load_next(); next;) next = run_wave(std::move(next), reporter);
  return reporter.finish();
}

}  // namespace raytrace::cli
