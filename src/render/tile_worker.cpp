#include "tile_worker.hpp"

#include <algorithm>
#include <bit>

namespace raytrace {
namespace {

/// The first adaptive round is averaged in parts, whose differences give a first idea of the noise.
constexpr int first_groups = 4;
constexpr int guide_samples = 16;

/// A tile's pixels, as x + 65536 y, along a Hilbert curve: any run of them lies close together.
constexpr auto hilbert_order = [] {
  std::array<std::int32_t, tile_pixels> order{};
  for (int place = 0; place < tile_pixels; ++place) {
    int x = 0;
    int y = 0;
    // Each step puts the curve so far into one quarter of a square twice as large.
    for (int side = 1, rest = place; side < tile_side; side *= 2, rest /= 4) {
      const int was_x = x;
      switch (rest % 4) {
        case 0: x = y, y = was_x; break;
        case 1: y += side; break;
        case 2: x += side, y += side; break;
        default: x = 2 * side - 1 - y, y = side - 1 - was_x;
      }
    }
    order[place] = x | y << 16;
  }
  return order;
}();

kernel::Integrator integrator_of(Shading shading) {
  switch (shading) {
    case Shading::path: return kernel::Integrator::path;
    case Shading::classic: return kernel::Integrator::classic;
    default: return kernel::Integrator::recursive;
  }
}

std::int32_t packed(int x, int y) {
  return static_cast<std::int32_t>(x | static_cast<std::uint32_t>(y) << 16);
}

bool is_set(const void* flag) {
  return flag != nullptr && static_cast<const std::atomic<bool>*>(flag)->load(std::memory_order_relaxed);
}

}  // namespace

void clear_tile(Film& film, const Rectangle& tile, Channel first) {
  for (int channel = static_cast<int>(first); channel < channel_count; ++channel) {
    const std::span<float> plane = film.plane(static_cast<Channel>(channel));
    for (int y = tile.y; y < tile.y + tile.height && !plane.empty(); ++y)
      std::fill_n(&plane[static_cast<std::size_t>(y) * film.width() + tile.x], tile.width, 0.0F);
  }
}

TileWorker::Means::Means(const Film& film, Channel first, Channel last, int groups) {
  for (int i = static_cast<int>(first); i <= static_cast<int>(last); ++i) {
    if (film.channels()[i]) channels.push_back(static_cast<Channel>(i));
  }
  values.resize(channels.size() * (tile_pixels * groups + kernel::max_lanes));
}

TileWorker::TileWorker(const RenderJob& job)
    : job_(job),
      scratch_(job.kernel.scratch_size(job.scene)),
      light_(job.film, Channel::red, Channel::intensity, first_groups),
      surface_guides_(job.film, Channel::albedo_red, Channel::normal_z, 1),
      center_guides_(job.film, Channel::depth, Channel::object, 1),
      pixels_(tile_pixels + kernel::max_lanes) {}

RoundResult TileWorker::run_round(const Rectangle& tile, TileState& state, const std::atomic<bool>* stop) {
  const SamplingPlan& plan = job_.plan;
  const int done = static_cast<int>(state.samples);
  const bool is_first = done == 0;
  choose_pixels(tile, is_first || !plan.is_adaptive());

  kernel::Batch batch = batch_of(plan.round_after(done), stop);
  batch.first_sample = done;
  batch.groups = is_first && plan.is_adaptive() ? first_groups : 1;
  RoundResult result;
  if (!trace(batch, light_, result.counts)) return result;
  if (is_first) {
    const int samples = plan.is_adaptive() ? guide_samples : std::min(plan.most(), 4 * guide_samples);
    if (!trace_guides(batch, samples, result.counts)) return result;
    blend(surface_guides_, 1, 0, nullptr);
    blend(center_guides_, 1, 0, nullptr);
  }

  result.counts.samples = places_.size() * batch.samples;
  state.samples += batch.samples;
  if (plan.is_adaptive()) {
    blend_adaptively(tile, done, batch.samples, batch.groups);
    samples_needed(job_.film, tile, plan, needed_);
    for (int y = 0; y < tile.height; ++y) {
      for (int x = 0; x < tile.width; ++x) result.samples_left += needed_[y * tile_side + x];
    }
  } else {
    if (!is_first) needed_.fill(static_cast<float>(batch.samples) / static_cast<float>(state.samples));
    blend(light_, 1, 0, is_first ? nullptr : needed_.data());
    result.samples_left = static_cast<double>(places_.size()) * (plan.most() - done - batch.samples);
  }
  if (static_cast<int>(state.samples) >= plan.most()) result.samples_left = 0;
  state.finished = result.samples_left == 0 ? 1 : 0;
  return result;
}

RenderCounts TileWorker::sketch(const Rectangle& tile, Sketch fineness, const std::atomic<bool>* stop) {
  choose_block_middles(tile, fineness.block());
  const kernel::Batch batch = batch_of(fineness.samples(), stop);
  RenderCounts counts;
  if (!trace(batch, light_, counts) || !trace_guides(batch, batch.samples, counts)) return counts;
  for (Means* means : {&light_, &surface_guides_, &center_guides_}) spread(*means, tile, fineness.block());
  clear_tile(job_.film, tile, Channel::samples);
  counts.samples = places_.size() * batch.samples;
  return counts;
}

void TileWorker::choose_pixels(const Rectangle& tile, bool all) {
  if (!all) samples_needed(job_.film, tile, job_.plan, needed_);
  const std::size_t width = job_.film.width();
  places_.resize(tile_pixels);
  std::size_t count = 0;
  for (const std::int32_t offset : hilbert_order) {
    const int x = offset & 0xFFFF;
    const int y = offset >> 16;
    if (x >= tile.width || y >= tile.height) continue;
    pixels_[count] = packed(tile.x + x, tile.y + y);
    places_[count] = (tile.y + y) * width + tile.x + x;
    count += all || needed_[y * tile_side + x] > 0 ? 1 : 0;
  }
  places_.resize(count);
}

/// One pixel for each square of `block` pixels a side, row by row.
void TileWorker::choose_block_middles(const Rectangle& tile, int block) {
  places_.clear();
  for (int top = 0; top < tile.height; top += block) {
    for (int left = 0; left < tile.width; left += block) {
      const int x = tile.x + std::min(left + block / 2, tile.width - 1);
      const int y = tile.y + std::min(top + block / 2, tile.height - 1);
      pixels_[places_.size()] = packed(x, y);
      places_.push_back(static_cast<std::size_t>(y) * job_.film.width() + x);
    }
  }
}

kernel::Batch TileWorker::batch_of(int samples, const std::atomic<bool>* stop) const {
  kernel::Batch batch;
  batch.integrator = integrator_of(job_.shading);
  batch.samples = samples;
  batch.centered = job_.plan.most() == 1;
  batch.should_stop = is_set;
  batch.context = stop;
  return batch;
}

bool TileWorker::trace(kernel::Batch batch, Means& means, RenderCounts& counts) {
  batch.pixels = pixels_.data();
  batch.pixel_count = static_cast<std::int32_t>(places_.size());
  batch.seed = job_.seed;
  batch.scratch = scratch_.data();
  for (std::size_t i = 0; i < means.channels.size(); ++i)
    batch.means[static_cast<int>(means.channels[i])] = means.of(i);
  const kernel::BatchResult result = job_.kernel.trace(job_.scene, batch);
  counts.rays += result.rays;
  return result.complete;
}

bool TileWorker::trace_guides(kernel::Batch batch, int samples, RenderCounts& counts) {
  if (center_guides_.channels.empty()) return true;
  batch.integrator = kernel::Integrator::guides;
  batch.groups = 1;
  batch.samples = samples;
  if (!trace(batch, surface_guides_, counts)) return false;
  batch.samples = 1;
  batch.centered = true;
  return trace(batch, center_guides_, counts);
}

/// Gives every pixel the mean of its block's middle.
void TileWorker::spread(Means& means, const Rectangle& tile, int block) {
  const int across = (tile.width + block - 1) / block;
  const int shift = std::countr_zero<unsigned>(block);
  for (std::size_t channel = 0; channel < means.channels.size(); ++channel) {
    float* plane = job_.film.plane(means.channels[channel]).data();
    for (int y = 0; y < tile.height; ++y) {
      const float* values = means.of(channel) + static_cast<std::size_t>(y >> shift) * across;
      float* row = plane + static_cast<std::size_t>(tile.y + y) * job_.film.width() + tile.x;
      for (int x = 0; x < tile.width; ++x) row[x] = values[x >> shift];
    }
  }
}

/// Moves each chosen pixel toward one group's mean by its share, or all the way without shares.
void TileWorker::blend(Means& means, int groups, int group, const float* shares) {
  for (std::size_t channel = 0; channel < means.channels.size(); ++channel) {
    float* plane = job_.film.plane(means.channels[channel]).data();
    const float* values = means.of(channel) + group;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      float& mean = plane[places_[i]];
      mean = shares == nullptr ? values[i * groups] : mean + (values[i * groups] - mean) * shares[i];
    }
  }
}

void TileWorker::blend_adaptively(const Rectangle& tile, int done, int samples, int groups) {
  Film& film = job_.film;
  float* counts = film.plane(Channel::samples).data();
  float* variances = film.plane(Channel::variance).data();
  const float added = static_cast<float>(samples) / static_cast<float>(groups);
  if (done == 0) {
    blend(light_, groups, 0, nullptr);
    for (const std::size_t place : places_) {
      counts[place] = added;
      variances[place] = 0;
    }
  }
  TileDisplay shown[2];
  TileValues shares;
  const int first = done == 0 ? 1 : 0;
  display_tile(film, tile, job_.gain, shown[first]);
  for (int group = first; group < groups; ++group) {
    for (std::size_t i = 0; i < places_.size(); ++i) shares[i] = added / (counts[places_[i]] + added);
    blend(light_, groups, group, shares.data());
    display_tile(film, tile, job_.gain, shown[(group + 1) % 2]);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::size_t at =
          (pixels_[i] >> 16 & (tile_side - 1)) * tile_side + (pixels_[i] & (tile_side - 1));
      float squared_step = 0;
      for (int color = 0; color < 3; ++color) {
        const float step = shown[0][color][at] - shown[1][color][at];
        squared_step += step * step / 3;
      }
      variances[places_[i]] =
          updated_variance(variances[places_[i]], squared_step, counts[places_[i]], added);
      counts[places_[i]] += added;
    }
  }
}

}  // namespace raytrace
