#include "reporter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "json.hpp"

namespace raytrace::cli {
namespace {

constexpr std::array<std::string_view, Costs::phase_count> phase_names{"load",    "build",  "trace",
                                                                       "denoise", "encode", "write"};

std::string name_of(const Options& options, const Job& job) {
  const std::string& scene = options.inputs[job.scene];
  return printable(options.frames ? fmt::format("{} (frame {})", scene, job.frame) : scene);
}

std::string describe(const Contents& contents) {
  const ImageSettings& image = contents.image;
  std::string text = fmt::format("{}x{}, {} shading, {} samples", image.width, image.height,
                                 shading_names[static_cast<int>(image.shading)],
                                 image.samples ? std::to_string(*image.samples) : "adaptive");
  for (const auto& [singular, plural, number] : contents.counts) {
    text += fmt::format(", {} {}", number, number == 1 ? singular : plural);
  }
  if (const auto& range = contents.color_range)
    text += fmt::format(", colours from {:.6g} to {:.6g}", range->x, range->y);
  if (!contents.has_light) text += ", studio light";
  if (!contents.has_camera) text += ", automatic framing";
  return text;
}

}  // namespace

Reporter::Reporter(const Options& options, std::size_t jobs, Console& console)
    : options_(options), jobs_(jobs), console_(console) {
  console_.start_progress(jobs);
}

void Reporter::add(const Job& job, const Outcome& outcome, const Contents* contents) {
  if (outcome.status == Outcome::Status::stopped) return;
  ++heard_;
  costs_ += outcome.costs;
  console_.advance(1 - outcome.progress, outcome.status != Outcome::Status::skipped);
  if (outcome.status == Outcome::Status::failed) add_failure(job, outcome.failure);
  if (!outcome.warnings.empty() && std::exchange(warned_scene_, job.scene) != job.scene) {
    for (const std::string& warning : outcome.warnings) console_.warn(warning);
  }
  if (!outcome.hint.empty() && std::exchange(hinted_scene_, job.scene) != job.scene) {
    console_.warn(fmt::format("'{}' {}", job.picture().name, outcome.hint));
  }
  if (options_.watch && outcome.status == Outcome::Status::written) {
    console_.tell(fmt::format("wrote '{}' in {:.2f} s", job.picture().name, outcome.costs.total_seconds()));
  }
  if (options_.json) {
    console_.answer(json_line(options_, job, outcome, contents));
  } else if (contents && !options_.quiet) {
    console_.answer(fmt::format("{}: {}\n", name_of(options_, job), describe(*contents)));
  }
}

void Reporter::add_failure(const Job& job, const Failure& failure) {
  status_ = std::max(status_, failure.status);
  if (failed_++ == 0) first_failed_ = name_of(options_, job);
  // A slip in a film's scene is the same in every frame.
  if (std::exchange(last_error_, failure.message) == failure.message) return;
  Failure shown = failure;
  if (jobs_ > 1 && !failure.has_place) shown.message = name_of(options_, job) + ": " + failure.message;
  console_.error(shown);
}

void Reporter::print_stats() {
  std::string text;
  for (int phase = 0; phase < Costs::phase_count; ++phase) {
    if (phase == Costs::denoise && costs_.seconds[phase] == 0) continue;
    text += fmt::format("{:<17}{:.4f} s\n", phase_names[phase], costs_.seconds[phase]);
  }
  const double elapsed = watch_.seconds();
  text += fmt::format("{:<17}{:.4f} s", "total", elapsed);
  if (jobs_ > 1) text += fmt::format(" for {} images, whose phases overlap", heard_);
  if (costs_.pixels > 0) {
    const double tracing = std::min(costs_.seconds[Costs::trace], elapsed);
    text += fmt::format("\n{:<17}{}\n{:<17}{:.1f} million\n{:<17}{:.1f} for each pixel\n{:<17}{}", "rays",
                        costs_.counts.rays, "rays per second",
                        static_cast<double>(costs_.counts.rays) / tracing / 1e6, "mean samples",
                        costs_.mean_samples(), "instruction set", costs_.instruction_set);
  }
  console_.print(text);
}

ExitStatus Reporter::finish() {
  console_.end_progress();
  if (options_.stats) print_stats();
  if (jobs_ > 1 && failed_ > 0) {
    const std::string rest = heard_ < jobs_ ? fmt::format("; {} were not drawn", jobs_ - heard_) : "";
    console_.print(
        fmt::format("raytrace: {} of {} images failed, first {}{}", failed_, jobs_, first_failed_, rest));
  }
  return status_;
}

}  // namespace raytrace::cli
