#include "raytrace/render/render.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <mutex>
#include <utility>

#include "kernel/dispatch.hpp"
#include "raytrace/base/error.hpp"
#include "raytrace/scene/defaults.hpp"
#include "render/photons/caustics.hpp"
#include "tile_worker.hpp"

namespace raytrace {
namespace {

using Clock = std::chrono::steady_clock;

bool has_passed(const std::optional<Clock::time_point>& time) { return time && Clock::now() > *time; }
double seconds_between(Clock::time_point first, Clock::time_point last) {
  return std::chrono::duration<double>(last - first).count();
}

const kernel::Kernel& kernel_named(const std::string& name) {
  for (const kernel::Kernel* kernel : kernel::usable_kernels()) {
    if (name.empty() || name == kernel->name) return *kernel;
  }
  throw Error(fmt::format("this machine cannot run the instruction set '{}'; it has {}", name,
                          fmt::join(instruction_sets(), ", ")));
}

CompiledScene compile_with_defaults(Scene scene, const kernel::Kernel& kernel, TableCache* cache) {
  apply_defaults(scene);

  return compile(std::move(scene), kernel, cache);
}

Film film_for(const ImageSettings& image, const RenderOptions& options, const CompiledScene& scene,
              const SamplingPlan& plan) {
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
  add_if(plan.is_adaptive(), Channel::samples, Channel::variance);
  Film film(image.width, image.height, channels);
  film.background_is_backdrop = has_backdrop;
  return film;
}

/// Adds up the rounds of all threads, and estimates the share of the work that is done.
class Ledger {
 public:
  /// Samples that a checkpoint holds count as done.
  void open(std::span<const TileState> states, std::span<const std::size_t> unfinished) {
    if (!left_.empty()) return;
    left_.assign(states.size(), unknown);
    unknown_count_ = unfinished.size();
    for (const TileState& state : states) done_ += static_cast<double>(state.samples) * tile_pixels;
  }

  void record(std::size_t tile, const RoundResult& round, const RunControl& control) {
    const std::scoped_lock lock(mutex_);
    counts_.rays += round.counts.rays;
    counts_.samples += round.counts.samples;
    if (round.counts.samples == 0) return;
    const auto samples = static_cast<double>(round.counts.samples);
    if (left_[tile] == unknown) {
      --unknown_count_;
      ++known_count_;
      first_estimates_ += samples + round.samples_left;
      left_[tile] = 0;
    }
    done_ += samples;
    total_left_ += round.samples_left - left_[tile];
    left_[tile] = round.samples_left;
    const double unseen =
        first_estimates_ / static_cast<double>(known_count_) * static_cast<double>(unknown_count_);
    if (control.progress) control.progress(done_ / (done_ + std::max(0.0, total_left_) + unseen));
  }

  /// A sketch brings the end no nearer.
  void record_sketch(const RenderCounts& counts) {
    const std::scoped_lock lock(mutex_);
    counts_.rays += counts.rays;
    counts_.samples += counts.samples;
  }

  RenderCounts counts() const { return counts_; }

 private:
  static constexpr double unknown = -1;
  std::mutex mutex_;
  RenderCounts counts_;
  std::vector<double> left_;
  double done_ = 0, total_left_ = 0, first_estimates_ = 0;
  std::size_t known_count_ = 0, unknown_count_ = 0;
};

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
        kernel(kernel_named(options.instruction_set)),
        scene(compile_with_defaults(std::move(description), kernel, cache)),
        plan(image, options, scene),
        caustics(kernel, scene, image, options),
        film(film_for(image, options, scene, plan)),
        tiles(tiles_of(image.width, image.height)),
        tile_states(tiles.size()),
        stand_ins(tiles.size(), unset),
        job{kernel, scene.data, plan, film, image.shading, options.seed, std::exp2(options.exposure)} {}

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

  /// Calls `work(tile)` for each, in order, on all threads. Returns false if the control cut that short.
  template <class Work>
  static bool visit(std::span<const std::size_t> list, const RunControl& control, const Work& work) {
    const auto is_stopped = [&] { return control.stop != nullptr && *control.stop; };
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> cut_short = false;
    const auto take_turns = [&](std::size_t /*first*/, std::size_t /*last*/) {
      for (std::size_t i = next++; i < list.size() && !cut_short; i = next++) {
        if (is_stopped() || has_passed(control.deadline) || has_passed(control.pause)) {
          cut_short = true;
        } else {
          work(list[i]);
        }
      }
    };
    in_parallel(std::min<std::size_t>(list.size(), tbb::this_task_arena::max_concurrency()), take_turns, 1);
    return !cut_short && !is_stopped();
  }

  /// Gives each tile one round.
  bool run_rounds(std::span<const std::size_t> list, const RunControl& control) {
    return visit(list, control, [&](std::size_t tile) {
      ledger.record(tile, workers.local().run_round(tiles[tile], tile_states[tile], control.stop), control);
    });
  }

  /// Brings the tiles that have had no round up to the present sketch.
  bool run_sketch(std::vector<std::size_t> list, RunControl control) {
    std::erase_if(
        list, [&](auto tile) { return tile_states[tile].samples > 0 || stand_ins[tile] >= sketch.level; });
    if (sketch.level == 0) control.deadline.reset();  // a late picture is better than one with holes
    return visit(list, control, [&](std::size_t tile) {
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
  CompiledScene scene;
  SamplingPlan plan;
  Caustics caustics;
  Film film;
  std::vector<Rectangle> tiles;
  std::vector<TileState> tile_states;
  std::vector<int> stand_ins;  ///< what each tile holds until its first round: those two, or a sketch's level
  Sketch sketch;               ///< the one under way
  double sketch_seconds = 0;   ///< spent on it so far
  RenderJob job;
  tbb::enumerable_thread_specific<TileWorker> workers{std::cref(job)};
  Ledger ledger;
};

Render::Render(Scene scene, const RenderOptions& options)
    : state_(std::make_unique<State>(std::move(scene), options,
                                     options.cache != nullptr ? options.cache->tables_.get() : nullptr)) {}
Render::~Render() = default;
Render::Render(Render&&) noexcept = default;
Render& Render::operator=(Render&&) noexcept = default;

bool Render::run(const RunControl& control) {
  std::vector<std::size_t> list = state_->unfinished_tiles();
  state_->ledger.open(state_->tile_states, list);
  bool going = list.empty() || state_->caustics.prepare(control);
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
  counts.rays += state_->caustics.rays();
  return counts;
}

}  // namespace raytrace
