#include "draw.hpp"

#include <cmath>

#include "cli/report/hint.hpp"
#include "cli/system/signals.hpp"
#include "deliver.hpp"
#include "trace.hpp"

namespace raytrace::cli {
namespace {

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

/// The output that a checkpoint may be kept beside.
std::optional<std::string> resumable_output(const Options& options, const Job& job) {
  const std::string& name = job.picture().name;
  return options.watch || find_destination(name).is_stream() ? std::nullopt : std::optional(name);
}

/// An automatic exposure is measured from samples, which differ a little between releases and machines. A
/// render that goes on from a checkpoint keeps the one that it began with.
float exposure_for(const Options& options, const Job& job, const Loaded& loaded) {
  constexpr float meter_noise = 0.25F;  // stops
  const auto output = options.automatic_exposure ? resumable_output(options, job) : std::nullopt;
  const auto saved = output ? label_of_checkpoint(*output) : std::nullopt;
  if (!saved) return loaded.exposure;
  const float exposure = saved->finish.exposure;
  const bool is_same_render = std::abs(exposure - loaded.exposure) < meter_noise &&
                              Fingerprint(options, job, loaded, exposure).value() == saved->fingerprint;
  return is_same_render ? exposure : loaded.exposure;
}

void check_targets(const Job& job, const Finish& finish, Size size) {
  for (const Target& target : job.targets) {
    if (target.format) check_output(output_for(target, finish), size.width, size.height);
  }
}

SnapshotLabel part_label(SnapshotLabel label, Fingerprint& fingerprint) {
  const auto value = fingerprint.value();
  if (!value)
    throw Error("a part cannot be made from files that are pipes or that change while they are read");
  label.kind = SnapshotLabel::Kind::part;
  label.fingerprint = *value;
  return label;
}

void count_work(Render& render, int shard_count, Costs& costs) {
  costs.counts = render.counts();
  costs.pixels = static_cast<double>(render.film().width()) * render.film().height() / shard_count;
  costs.instruction_set = render.instruction_set();
}

}  // namespace

void draw(const Options& options, const std::optional<Shard>& tile_shard, const Job& job, Loaded loaded,
          Console& console, Outcome& outcome) {
  const Finish finish{exposure_for(options, job, loaded), options.tone_map.value_or(ToneMap::none),
                      options.alpha, options.denoise, options.instruction_set};
  check_targets(job, finish, outcome.size);
  RenderOptions settings = render_options(options, tile_shard, finish.exposure);
  settings.cache = loaded.cache;
  Fingerprint fingerprint(options, job, loaded, finish.exposure);
  const SnapshotLabel label{.shard = settings.shard, .shard_count = settings.shard_count, .finish = finish};
  const auto resumable = resumable_output(options, job);
  Checkpoint checkpoint(resumable, label, fingerprint, console);
  const auto part = tile_shard ? std::optional(part_label(label, fingerprint)) : std::nullopt;

  Stopwatch watch;
  const SceneFacts facts(loaded.scene);
  Render render(std::move(loaded.scene), settings);
  outcome.costs.seconds[Costs::build] = watch.lap();

  // A stream has no work to save, and may wait for its reader for ever.
  std::optional<Grace> grace;
  if (resumable) grace.emplace();
  if (!trace(render, options.seconds, checkpoint, console, outcome.progress)) return;
  outcome.costs.seconds[Costs::trace] = watch.lap();
  count_work(render, settings.shard_count, outcome.costs);

  if (part) {
    deliver_part(render, job, *part, outcome);
  } else {
    deliver_images(render.film(), job, finish, outcome);
  }
  checkpoint.remove();
  grace.reset();
  outcome.status = Outcome::Status::written;
  if (part || options.quiet) return;
  const auto counts = checkpoint.has_resumed() ? std::nullopt : std::optional(render.counts());
  outcome.hint = hint_for(render.film(), output_for(job.picture(), finish), facts, counts);
}

}  // namespace raytrace::cli
