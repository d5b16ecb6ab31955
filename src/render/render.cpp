#include "raytrace/render/render.hpp"

#include <utility>

#include "control.hpp"
#include "kernel/dispatch.hpp"
#include "ledger.hpp"
#include "overlay.hpp"
#include "pilot.hpp"
#include "raytrace/scene/defaults.hpp"
#include "render/photons/caustics.hpp"

namespace raytrace {
namespace {

double seconds_between(Clock::time_point first, Clock::time_point last) {
  return std::chrono::duration<double>(last - first).count();
}

Scene with_defaults(Scene scene) {
  apply_defaults(scene);
  return scene;
}

Film film_for(const ImageSettings& image, const RenderOptions& options, const CompiledScene& scene,
              const SamplingPlan& plan, const Overlay& overlay) {
  ChannelSet channels;
  const auto add_if = [&](bool wanted, Channel first, Channel last) {
    for (int i = static_cast<int>(first); i <= static_cast<int>(last); ++i) channels[i] = wanted;
  };
  const bool has_backdrop = scene.data.lights.sky.has_backdrop;
  add_if(true, Channel::red, Channel::blue);
  add_if(scene.has_lamps, Channel::lamp_red, Channel::lamp_cover);
  add_if(options.background || has_backdrop || scene.has_catcher, Channel::background_red,
         Channel::background_cover);
  add_if(scene.has_catcher, Channel::catcher_cover, Channel::catcher_blocked);
  add_if(image.shading == Shading::classic, Channel::intensity, Channel::intensity);
  add_if(options.guides, Channel::albedo_red, Channel::object);
  add_if(plan.is_measured(), Channel::samples, Channel::variance);
  if (image.shading != Shading::classic) {  // whose light has no noise to filter
    add_if(plan.is_measured(), Channel::indirect_share, Channel::signal_noise);
    add_if(plan.is_measured() || options.guides, Channel::guide_albedo, Channel::guide_normal);
  }
  add_if(!overlay.is_empty(), Channel::overlay, Channel::overlay);
  Film film(image.width, image.height, channels);
  overlay.paint(film);
  film.background_is_backdrop = has_backdrop;
  film.exposure = options.exposure;
  return film;
}

kernel::Integrator integrator_of(Shading shading) {
  switch (shading) {
    case Shading::path: return kernel::Integrator::path;
    case Shading::classic: return kernel::Integrator::classic;
    default: return kernel::Integrator::recursive;
  }
}

}  // namespace

std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  for (const kernel::Kernel* kernel : kernel::usable_kernels()) names.emplace_back(kernel->name);
  return names;
}

RenderCache::RenderCache(std::size_t most_idle_bytes)
    : tables_(std::make_unique<TableCache>(most_idle_bytes)) {}
RenderCache::~RenderCache() = default;
std::size_t RenderCache::bytes() const { return tables_->bytes(); }

struct Render::State {
  State(Scene description, const RenderOptions& given, TableCache* cache)
      : options(given),
        image(description.image),
        kernel(kernel::named(options.instruction_set)),
        overlay(description),
        scene(compile(std::move(description), kernel, cache)),
        plan(image, options),
        caustics(kernel, scene, image, options),
        film(film_for(image, options, scene, plan, overlay)),
        tiles(tiles_of(image.width, image.height)),
        tile_states(tiles.size()),
        stand_ins(tiles.size(), unset),
        needs(plan.is_adaptive() ? tiles.size() : 0),
        job{kernel, scene.data, plan, film, integrator_of(image.shading), options.seed} {}

  /// Those with the fewest samples first, so that the picture clears evenly.
  std::vector<std::size_t> unfinished_tiles() const {
    std::vector<std::size_t> list;
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
      if (tile_states[tile].finished == 0 && shard_of(tile, options.shard_count) == options.shard)
        list.push_back(tile);
    }
    std::stable_sort(list.begin(), list.end(), [&](std::size_t a, std::size_t b) {
      return tile_states[a].samples < tile_states[b].samples;
    });
    return list;
  }

  /// Gives each tile one round.
  bool run_rounds(std::span<const std::size_t> list, const RunControl& control) {
    return take_turns(list.size(), control, [&](std::size_t turn) {
      const std::size_t tile = list[turn];
      TileWorker& worker = workers.local();
      ledger.record(tile,
                    plan.is_adaptive()
                        ? worker.run_adaptive_round(tiles[tile], tile_states[tile], needs[tile], control.stop)
                        : worker.run_round(tiles[tile], tile_states[tile], control.stop),
                    control);
    });
  }

  /// Brings the tiles that have had no round up to the present sketch.
  bool run_sketch(std::vector<std::size_t> list, RunControl control) {
    std::erase_if(
        list, [&](auto tile) { return tile_states[tile].samples > 0 || stand_ins[tile] >= sketch.level; });
    if (sketch.level == 0) control.deadline.reset();  // a late picture is better than one with holes
    return take_turns(list.size(), control, [&](std::size_t turn) {
      const std::size_t tile = list[turn];
      const RenderCounts counts = workers.local().sketch(tiles[tile], sketch, control.stop);
      if (counts.samples > 0) stand_ins[tile] = sketch.level;
      ledger.record_sketch(counts);
    });
  }

  /// Sketches ever more finely, until the pace shows that first rounds are the best use of the time left.
  bool run_sketches(std::span<const std::size_t> list, const RunControl& control,
                    Clock::time_point deadline) {
    const int first_round = plan.round_after(0);
    while (!sketch.reaches(first_round)) {
      const Clock::time_point start = Clock::now();
      const bool is_whole = run_sketch({list.begin(), list.end()}, control);
      const Clock::time_point end = Clock::now();
      sketch_seconds += seconds_between(start, end);
      if (!is_whole) return false;
      sketch =
          sketch.successor(std::exchange(sketch_seconds, 0), seconds_between(end, deadline), first_round);
    }
    return true;
  }

  void blacken_unset_tiles() {
    const auto blacken = [&](std::size_t first, std::size_t last) {
      for (std::size_t tile = first; tile < last; ++tile) {
        if (tile_states[tile].samples > 0 || stand_ins[tile] != unset) continue;
        clear_tile(film, tiles[tile]);
        stand_ins[tile] = black;
      }
    };
    in_parallel(tiles.size(), blacken, 1024);
  }

  static constexpr int unset = -2;
  static constexpr int black = -1;

  RenderOptions options;
  ImageSettings image;
  const kernel::Kernel& kernel;
  Overlay overlay;
  CompiledScene scene;
  SamplingPlan plan;
  Caustics caustics;
  Film film;
  std::vector<Rectangle> tiles;
  std::vector<TileState> tile_states;
  std::vector<int> stand_ins;  ///< what each tile holds until its first round: those two, or a sketch's level
  std::vector<Needs> needs;    ///< of each tile, if sampling is adaptive
  Sketch sketch;               ///< the one under way
  double sketch_seconds = 0;   ///< spent on it so far
  RenderJob job;
  TileWorkers workers{std::cref(job)};
  Pilot pilot{job, scene.data, plan, workers};
  Ledger ledger;
};

Render::Render(Scene scene, const RenderOptions& options)
    : state_(std::make_unique<State>(with_defaults(std::move(scene)), options,
                                     options.cache != nullptr ? options.cache->tables_.get() : nullptr)) {}
Render::~Render() = default;
Render::Render(Render&&) noexcept = default;
Render& Render::operator=(Render&&) noexcept = default;

bool Render::run(const RunControl& control) {
  std::vector<std::size_t> list = state_->unfinished_tiles();
  state_->ledger.open(state_->tile_states, list);
  bool going = list.empty() || (state_->caustics.prepare(control) && state_->pilot.prepare(control));
  going = going && (!control.deadline || state_->run_sketches(list, control, *control.deadline));

  for (; going && !list.empty(); list = state_->unfinished_tiles()) going = state_->run_rounds(list, control);
  state_->blacken_unset_tiles();
  return list.empty();
}

Film& Render::film() { return state_->film; }
std::span<TileState> Render::tile_states() { return state_->tile_states; }
std::string_view Render::instruction_set() const { return state_->kernel.name; }
RenderCounts Render::counts() const {
  RenderCounts counts = state_->ledger.counts();
  counts.preparing_rays += state_->caustics.rays() + state_->pilot.rays();
  counts.rays += counts.preparing_rays;
  return counts;
}

}  // namespace raytrace
