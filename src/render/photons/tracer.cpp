#include "tracer.hpp"

#include <tbb/task_arena.h>

#include "render/control.hpp"

namespace raytrace {

bool PhotonTracer::survey(std::span<const std::int32_t> pixels, int samples, const std::atomic<bool>* stop,
                          const Take& take) {
  std::vector<std::int32_t> padded(pixels.begin(), pixels.end());
  padded.resize(pixels.size() + kernel::max_lanes);
  std::vector<kernel::Batch> batches;
  const std::size_t at_once = kernel::max_batch_photons / samples;
  for (std::size_t first = 0; first < pixels.size(); first += at_once) {
    kernel::Batch& batch = batches.emplace_back();
    batch.integrator = kernel::Integrator::survey;
    batch.pixels = padded.data() + first;
    batch.pixel_count = static_cast<std::int32_t>(std::min(at_once, pixels.size() - first));
    batch.samples = samples;
  }
  return run(batches, stop, take);
}

bool PhotonTracer::trace(std::span<const kernel::PhotonRun> runs, const std::atomic<bool>* stop,
                         const Take& take) {
  // Runs are cut so that every batch but the last is full.
  std::vector<kernel::PhotonRun> pieces;
  std::vector<std::size_t> starts;
  int room = 0;
  for (kernel::PhotonRun rest : runs) {
    while (rest.count > 0) {
      if (room == 0) {
        starts.push_back(pieces.size());
        room = kernel::max_batch_photons;
      }
      const int taken = pieces.emplace_back(rest).count = std::min(rest.count, room);
      room -= taken;
      rest.first += taken;
      rest.count -= taken;
    }
  }
  std::vector<kernel::Batch> batches(starts.size());
  starts.push_back(pieces.size());
  for (std::size_t i = 0; i < batches.size(); ++i) {
    batches[i].integrator = kernel::Integrator::photons;
    batches[i].runs = {pieces.data() + starts[i], static_cast<std::int32_t>(starts[i + 1] - starts[i])};
  }
  return run(batches, stop, take);
}

/// Of each sample, without caustics.
std::vector<float> PhotonTracer::brightness_of(kernel::Batch batch) {
  const std::size_t count = std::size_t{1} * batch.pixel_count * batch.samples;
  const std::size_t stride = count + kernel::max_lanes;
  std::vector<float> colors(3 * stride);
  batch.integrator = kernel::Integrator::path;
  batch.groups = batch.samples;
  for (std::size_t color = 0; color < 3; ++color) batch.means[color] = &colors[color * stride];
  rays_ += kernel_.trace(scene_, batch).rays;
  for (std::size_t i = 0; i < count; ++i)
    colors[i] = (colors[i] + colors[stride + i] + colors[2 * stride + i]) / 3;
  colors.resize(count);
  return colors;
}

/// A batch that leaves more than the list holds is traced again, into a longer one.
void PhotonTracer::fill(DepositList& list, kernel::Batch batch, const std::atomic<bool>* stop) {
  BigVector<float>& scratch = scratches_.local();
  scratch.resize(kernel_.scratch_size(scene_));
  batch.seed = seed_;
  batch.scratch = scratch.data();
  stop_on(batch, stop);
  std::vector<float> brightness =
      batch.integrator == kernel::Integrator::survey ? brightness_of(batch) : std::vector<float>();
  for (;; list = DepositList(2 * list.room().stride)) {
    batch.deposits = &list.room();
    batch.deposits->size = 0;
    const std::uint64_t rays = kernel_.trace(scene_, batch).rays;
    if (batch.deposits->overflowed) continue;
    rays_ += rays;
    list.brightness = std::move(brightness);
    return;
  }
}

bool PhotonTracer::run(std::span<const kernel::Batch> batches, const std::atomic<bool>* stop,
                       const Take& take) {
  const std::size_t at_once = std::min(6 * tbb::this_task_arena::max_concurrency(), 96);
  const std::size_t deposits_each = scene_.materials.media.size > 0 ? 32 : 8;
  while (lists_.size() < std::min(at_once, batches.size()))
    lists_.emplace_back(kernel::max_batch_photons * deposits_each + kernel::max_lanes);

  for (std::size_t start = 0; start < batches.size(); start += at_once) {
    const auto trace_some = [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        fill(lists_[i], batches[start + i], stop);
        lists_[i].first_photon = (start + i) * kernel::max_batch_photons;
      }
    };
    const std::size_t count = std::min(at_once, batches.size() - start);
    in_parallel(count, trace_some, 1);
    if (is_set(stop)) return false;
    take(std::span(lists_).first(count));
  }
  return true;
}

}  // namespace raytrace
