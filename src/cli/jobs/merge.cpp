#include "merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "cli/command/preflight.hpp"
#include "cli/report/reporter.hpp"
#include "deliver.hpp"
#include "raytrace/image/exposure.hpp"

namespace raytrace::cli {
namespace {

/// The option on which two parts disagree, unless the merge has its own. The fingerprint vouches for the rest
/// of their finish, since that changes the samples.
std::optional<std::string_view> disputed_option(const Finish& a, const Finish& b, const Options& options) {
  if (a.tone_map != b.tone_map && !options.tone_map) return "--tonemap";
  if (a.denoise != b.denoise && !options.denoise) return "--denoise";
  return std::nullopt;
}

/// A film that fills up, one part at a time.
class Assembly {
 public:
  Assembly(const Options& options, const Snapshot& first, const std::string& name)
      : film(first.blank_film()), label(first.label()), options_(options) {
    add(first, name);
  }

  void add(const Snapshot& part, const std::string& name) {
    const SnapshotLabel& own = part.label();
    if (own.kind != SnapshotLabel::Kind::part)
      throw Error(fmt::format("'{}' is a checkpoint, not a part", name));
    part.widen(film);
    if (own.fingerprint != label.fingerprint || !part.fits(film)) {
      const bool is_exposure = own.finish.exposure != label.finish.exposure;
      throw Error(
          fmt::format("'{}' and '{}' come from different scenes or options{}", names_.at(label.shard), name,
                      is_exposure ? "; their exposures differ, and exposure steers the sampling" : ""));
    }
    if (const auto option = disputed_option(label.finish, own.finish, options_)) {
      throw Error(fmt::format("'{}' and '{}' differ in {}; give the merge its own", names_.at(label.shard),
                              name, *option));
    }
    if (own.shard_count != label.shard_count) {
      throw Error(fmt::format("'{}' is one of {} parts, but '{}' is one of {}", names_.at(label.shard),
                              label.shard_count, name, own.shard_count));
    }
    if (const auto [earlier, is_new] = names_.try_emplace(own.shard, name); !is_new) {
      throw Error(fmt::format("part {}/{} is given twice, as '{}' and '{}'", own.shard + 1, own.shard_count,
                              earlier->second, name));
    }
    part.copy_to(film, {});
  }

  void require_all() const {
    constexpr std::size_t most_named = 20;
    std::vector<int> missing;
    for (int shard = 0; shard < label.shard_count && missing.size() < most_named; ++shard) {
      if (!names_.contains(shard)) missing.push_back(shard + 1);
    }
    if (missing.empty()) return;
    const bool are_more = names_.size() + missing.size() < static_cast<std::size_t>(label.shard_count);
    throw Error(fmt::format("missing part {}{} of {}", fmt::join(missing, ", "), are_more ? " and more" : "",
                            label.shard_count));
  }

  Film film;
  const SnapshotLabel label;  ///< of the first part

 private:
  const Options& options_;
  std::map<int, std::string> names_;
};

Snapshot read_part(const std::string& name) {
  return Snapshot(name == standard_stream ? "/dev/stdin" : name);
}

/// What the shards were given, unless this command says otherwise.
Finish finish_for(const Assembly& assembly, const Options& options) {
  const Finish& given = assembly.label.finish;
  if (options.alpha && !given.alpha) throw Error("--alpha needs parts that were drawn with --alpha");
  if (options.wants_guides() && !assembly.film.has(Channel::depth)) {
    throw Error("denoising and passes need parts that were drawn with --denoise or --pass");
  }
  return {options.automatic_exposure ? automatic_exposure(assembly.film)
                                     : options.exposure.value_or(given.exposure),
          options.tone_map.value_or(given.tone_map), given.alpha, options.denoise || given.denoise,
          options.instruction_set};
}

void join(const Options& options, const Job& job, Outcome& outcome) {
  const Stopwatch watch;
  Assembly assembly(options, read_part(options.inputs.front()), options.inputs.front());
  for (const auto& name : std::span(options.inputs).subspan(1)) assembly.add(read_part(name), name);
  assembly.require_all();
  outcome.size = {assembly.film.width(), assembly.film.height()};
  outcome.costs.seconds[Costs::load] = watch.seconds();

  Finish finish = finish_for(assembly, options);
  finish.alpha &= holds_alpha(job.picture().format.value());
  deliver_images(assembly.film, job, finish, outcome);
  Streams().send(outcome);
  outcome.status = Outcome::Status::written;
}

}  // namespace

ExitStatus merge(const Options& options, const Plan& plan, Console& console) {
  const Preflight preflight(options, plan);
  const Job job = plan[0];
  Reporter reporter(options, 1, console);
  Outcome outcome;
  try {
    if (options.skip_existing && is_drawn_already(job)) {
      outcome.status = Outcome::Status::skipped;
    } else {
      join(options, job, outcome);
    }
  } catch (const std::exception&) {
    outcome.fail();
  }
  reporter.add(job, outcome);
  return reporter.finish();
}

}  // namespace raytrace::cli
