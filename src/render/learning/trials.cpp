#include "trials.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <limits>

#include "learners.hpp"
#include "render/control.hpp"

namespace raytrace {
namespace {

constexpr float coarsest_cell = 0.4F;
constexpr float least_rays_in_a_cell = 32;
constexpr int samples_in_a_pixel = 4;
constexpr int pixels_in_a_batch = kernel::max_trial_samples / samples_in_a_pixel;

class Teacher {
 public:
  Teacher(const kernel::Kernel& kernel, kernel::SceneData& scene, Storage& storage, const Trials& trials)
      : kernel_(kernel),
        scene_(scene),
        storage_(storage),
        trials_(trials),
        lamps_(kernel.tree_width),
        rooms_(std::min(4 * tbb::this_task_arena::max_concurrency(), 64)) {
    scene.learned = {.cell_share = coarsest_cell * trials.cache_coarseness};
  }

  /// Traces batches on all threads until there have been `total`, and takes their lessons in order.
  void trace_up_to(std::uint32_t total, const RunControl& control) {
    const auto next = [&](tbb::flow_control& flow) {
      if (batches_ < total && !is_set(control.stop) && !has_passed(control.deadline)) return batches_++;
      flow.stop();
      return total;
    };
    const auto trace_one = [&](std::uint32_t batch) { return trace(batch, control); };
    const auto take = [&](kernel::Lessons* lessons) {
      if (trials_.is_noisy) {
        directions_.take(*lessons);
        lamps_.take(*lessons);
      }
      if (trials_.cache_coarseness > 0) cache_.take(*lessons);
    };
    tbb::parallel_pipeline(
        rooms_.size(),
        tbb::make_filter<void, std::uint32_t>(tbb::filter_mode::serial_in_order, next) &
            tbb::make_filter<std::uint32_t, kernel::Lessons*>(tbb::filter_mode::parallel, trace_one) &
            tbb::make_filter<kernel::Lessons*, void>(tbb::filter_mode::serial_in_order, take));
    teach(0);  // of the cache, trial paths need the anchors
  }

  /// Replaces what the scene has learned.
  void teach(float least_cell_rays) {
    storage_ = Storage();
    directions_.teach(scene_.learned, storage_);
    lamps_.teach(scene_.learned, storage_);
    cache_.teach(scene_.learned, storage_, least_cell_rays);
  }

  /// Whether the cache would spare each path a ray.
  bool paths_are_long() const {
    return cache_.rays() > std::size_t{1} * batches_ * kernel::max_trial_samples;
  }
  std::uint64_t rays() const { return rays_; }

 private:
  /// The R2 sequence (Roberts 2018) spreads them evenly.
  std::int32_t pixel(double number) const {
    const auto along = [&](double step, int length) {
      return static_cast<int>(std::fmod(0.5 + number * step, 1) * length);
    };
    return kernel::pixel_code(along(0.7548776662466927, trials_.width),
                              along(0.5698402909980532, trials_.height));
  }

  kernel::Lessons* trace(std::uint32_t number, const RunControl& control) {
    std::array<std::int32_t, pixels_in_a_batch + kernel::max_lanes> pixels{};
    for (int i = 0; i < pixels_in_a_batch; ++i) pixels[i] = pixel(1.0 * number * pixels_in_a_batch + i);
    std::array<std::array<float, pixels.size()>, 3> colors;
    BigVector<float>& scratch = scratches_.local();
    scratch.resize(kernel_.scratch_size(scene_));
    kernel::Batch batch{.integrator = trials_.integrator,
                        .pixels = pixels.data(),
                        .pixel_count = pixels_in_a_batch,
                        .samples = samples_in_a_pixel,
                        .seed = ~trials_.seed ^ (number + 1) * 0x9E3779B9U,
                        .means = {colors[0].data(), colors[1].data(), colors[2].data()},
                        .scratch = scratch.data()};
    stop_on(batch, control.stop);
    kernel::Lessons& lessons = rooms_[number % rooms_.size()];
    lessons.bounce_count = lessons.sighting_count = 0;
    kernel::SceneData scene = scene_;
    scene.learned.lessons = &lessons;
    rays_ += kernel_.trace(scene, batch).rays;
    return &lessons;
  }

  const kernel::Kernel& kernel_;
  kernel::SceneData& scene_;
  Storage& storage_;
  const Trials& trials_;
  DirectionLearner directions_;
  LampLearner lamps_;
  LightCache cache_;
  BigVector<kernel::Lessons> rooms_;  ///< one for each batch under way
  tbb::enumerable_thread_specific<BigVector<float>> scratches_;
  std::uint32_t batches_ = 0;
  std::atomic<std::uint64_t> rays_ = 0;
};

}  // namespace

TrialResult learn(const kernel::Kernel& kernel, kernel::SceneData& scene, Storage& storage,
                  const Trials& trials, const RunControl& control) {
  if (!trials.is_noisy && trials.cache_coarseness == 0) return {false, 0};
  Teacher teacher(kernel, scene, storage, trials);
  constexpr std::uint32_t first_batches = 16;
  teacher.trace_up_to(first_batches, control);
  const bool caches = teacher.paths_are_long();
  if (!trials.is_noisy && !caches) {
    scene.learned = {};
    return {false, teacher.rays()};
  }
  // Later paths use what earlier ones have learned, and so find more.
  for (const double share : {0.12, 0.35, 1.0})
    teacher.trace_up_to(static_cast<std::uint32_t>(trials.paths * share / kernel::max_trial_samples),
                        control);
  teacher.teach(caches ? least_rays_in_a_cell : std::numeric_limits<float>::infinity());
  return {true, teacher.rays()};
}

}  // namespace raytrace
