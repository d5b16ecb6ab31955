#include "tile_worker.hpp"

#include <algorithm>

#include "control.hpp"
#include "image/filter/film_planes.hpp"

namespace raytrace {
namespace {

/// A tile's pixels along a Hilbert curve: any run of them lies close together.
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
    order[place] = kernel::pixel_code(x, y);
  }
  return order;
}();

std::vector<Channel> channels_between(const Film& film, Channel first, Channel last) {
  std::vector<Channel> channels;
  for (Channel channel = first; channel <= last; channel = after(channel, 1)) {
    if (film.has(channel)) channels.push_back(channel);
  }
  return channels;
}

std::vector<Channel> light_outputs(const Film& film) {
  std::vector<Channel> outputs = channels_between(film, Channel::red, Channel::intensity);
  const auto add_triple = [&](Channel first, Channel packed) {
    if (film.has(packed)) outputs.insert(outputs.end(), {first, after(first, 1), after(first, 2)});
  };
  add_triple(kernel::indirect_red, Channel::indirect_share);
  add_triple(kernel::rough_albedo_red, Channel::guide_albedo);
  add_triple(kernel::rough_normal_x, Channel::guide_normal);
  return outputs;
}

/// Of the square of `block` pixels that holds `at`, along a tile's side of this length.
int block_middle(int at, int block, int length) {
  return std::min(at / block * block + block / 2, length - 1);
}

/// Gives every pixel the values of its block's middle.
void spread(Film& film, const Rectangle& tile, int block) {
  for (const Channel channel : channels_between(film, Channel::red, Channel::object)) {
    float* corner = &film.plane(channel)[static_cast<std::size_t>(tile.y) * film.width() + tile.x];
    const auto row = [&](int y) { return corner + static_cast<std::size_t>(y) * film.width(); };
    for (int y = 0; y < tile.height; ++y) {
      const float* middles = row(block_middle(y, block, tile.height));
      for (int x = 0; x < tile.width; x += block)
        std::fill_n(row(y) + x, std::min(block, tile.width - x),
                    float{middles[block_middle(x, block, tile.width)]});
    }
  }
}

}  // namespace

void clear_tile(Film& film, const Rectangle& tile, Channel first) {
  for (int channel = static_cast<int>(first); channel < static_cast<int>(Channel::overlay); ++channel) {
    const std::span<float> plane = film.plane(static_cast<Channel>(channel));
    for (int y = tile.y; y < tile.y + tile.height && !plane.empty(); ++y)
      std::fill_n(&plane[static_cast<std::size_t>(y) * film.width() + tile.x], tile.width, 0.0F);
  }
}

TileWorker::Outputs::Outputs(std::vector<Channel> wanted)
    : channels(std::move(wanted)),
      values(channels.size() * (tile_pixels * kernel::max_batch_groups + kernel::max_lanes)) {}

TileWorker::TileWorker(const RenderJob& job)
    : job_(job),
      scratch_(job.kernel.scratch_size(job.scene)),
      light_(light_outputs(job.film)),
      surface_passes_(channels_between(job.film, Channel::albedo_red, Channel::normal_z)),
      center_passes_(channels_between(job.film, Channel::depth, Channel::object)),
      pixels_(tile_pixels + kernel::max_lanes),
      meter_(job.kernel.film, job.plan) {}

RoundResult TileWorker::run_round(const Rectangle& tile, TileState& state, const std::atomic<bool>* stop) {
  const int done = static_cast<int>(state.samples);
  choose_pixels(tile, nullptr);
  const kernel::Batch batch = batch_of(done, job_.plan.round_after(done), stop);
  RoundResult result;
  if (!sample({batch}, result.counts)) return result;
  state.samples += batch.samples;
  result.samples_left = 1.0 * pixel_count_ * (job_.plan.most() - done - batch.samples);
  state.finished = result.samples_left <= 0 ? 1 : 0;
  return result;
}

RoundResult TileWorker::run_adaptive_round(const Rectangle& tile, TileState& state, Needs& needs,
                                           const std::atomic<bool>* stop) {
  const bool is_first = state.samples == 0;
  RoundResult result;
  if (!needs.is_known) {
    if (!look_out(tile, needs, stop, result.counts)) return result;
    if (!is_first) meter_.judge(planes_of(job_.film), tile, needs);
    needs.is_known = true;
  }
  choose_pixels(tile, is_first ? nullptr : &needs.pixels);
  const std::vector<kernel::Batch> batches =
      is_first ? std::vector{batch_of(0, job_.plan.round_after(0), stop)} : batches_by_count(stop);
  if (!sample(batches, result.counts)) return result;
  for (const kernel::Batch& batch : batches)
    state.samples = std::max<std::uint32_t>(state.samples, batch.first_sample + batch.samples);
  meter_.judge(planes_of(job_.film), tile, needs);
  result.samples_left = needs.samples;
  if (needs.pixels.none()) {
    state.finished = 1;
    needs = Needs();
  }
  return result;
}

/// A pixel may rest for some rounds, and then goes on from its own count.
std::vector<kernel::Batch> TileWorker::batches_by_count(const std::atomic<bool>* stop) {
  const auto count_of = [&, counts = job_.film.plane(Channel::samples)](std::int32_t pixel) {
    return static_cast<int>(counts[kernel::pixel_y(pixel) * job_.film.width() + kernel::pixel_x(pixel)]);
  };
  std::span<std::int32_t> rest = std::span(pixels_).first(pixel_count_);
  std::vector<kernel::Batch> batches;
  while (!rest.empty()) {
    const int done = count_of(rest.front());
    const auto others = std::stable_partition(rest.begin(), rest.end(),
                                              [&](std::int32_t pixel) { return count_of(pixel) == done; });
    kernel::Batch& batch = batches.emplace_back(batch_of(done, job_.plan.round_after(done), stop));
    batch.pixels = rest.data();
    batch.pixel_count = static_cast<std::int32_t>(others - rest.begin());
    rest = rest.subspan(batch.pixel_count);
  }
  return batches;
}

RenderCounts TileWorker::sketch(const Rectangle& tile, Sketch fineness, const std::atomic<bool>* stop) {
  choose_block_middles(tile, fineness.block());
  const kernel::Batch batch = batch_of(0, fineness.samples(), stop);
  RenderCounts counts;
  if (!sample({batch}, counts)) return counts;
  if (fineness.block() > 1) spread(job_.film, tile, fineness.block());
  if (batch.samples == 1)
    clear_tile(job_.film, tile, Channel::samples);  // one sample tells nothing of its noise
  return counts;
}

Forecast TileWorker::try_patch(const Rectangle& patch, const std::atomic<bool>* stop) {
  choose_pixels(patch, nullptr);
  kernel::Batch batch = batch_of(0, job_.plan.round_after(0), stop);
  RenderCounts counts;
  if (!trace(batch, light_, counts)) return {};
  choose_pixels({0, 0, patch.width, patch.height}, nullptr);
  Film film(patch.width, patch.height, job_.film.channels());
  film.exposure = job_.film.exposure;
  job_.kernel.film.absorb(planes_of(film), batch);
  Forecast forecast = meter_.forecast(planes_of(film));
  forecast.rays = counts.rays;
  return forecast;
}

/// Sets `needs.tiny_lamps`. Returns false if it was stopped.
bool TileWorker::look_out(const Rectangle& tile, Needs& needs, const std::atomic<bool>* stop,
                          RenderCounts& counts) {
  if (job_.scene.lights.small_lamps.size == 0) return true;
  kernel::SceneData scene = job_.scene;
  scene.tracks_cones = true;
  scene.least_weight = 0.02F;  // with one path for each pixel, chance must not drop a reflection in glass
  choose_pixels(tile, nullptr);
  kernel::Batch batch = batch_of(0, 1, stop);
  batch.integrator = kernel::Integrator::lookout;
  batch.centered = true;
  for (int color = 0; color < 3; ++color) batch.means[color] = light_.of(color);
  const kernel::BatchResult result = job_.kernel.trace(scene, batch);
  counts.preparing_rays += result.rays;
  for (int i = 0; result.complete && i < pixel_count_; ++i) {
    const int place =
        (kernel::pixel_y(pixels_[i]) - tile.y) * tile_side + kernel::pixel_x(pixels_[i]) - tile.x;
    if (light_.of(0)[i] > 1) needs.tiny_lamps.push_back({place, light_.of(0)[i], light_.of(1)[i]});
  }
  return result.complete;
}

void TileWorker::choose_pixels(const Rectangle& tile, const PixelSet* only) {
  int count = 0;
  for (const std::int32_t offset : hilbert_order) {
    const int x = kernel::pixel_x(offset);
    const int y = kernel::pixel_y(offset);
    if (x >= tile.width || y >= tile.height) continue;
    pixels_[count] = kernel::pixel_code(tile.x + x, tile.y + y);
    count += only == nullptr || (*only)[y * tile_side + x] ? 1 : 0;
  }
  pixel_count_ = count;
}

/// One pixel for each square of `block` pixels a side, row by row.
void TileWorker::choose_block_middles(const Rectangle& tile, int block) {
  pixel_count_ = 0;
  for (int y = 0; y < tile.height; y += block) {
    for (int x = 0; x < tile.width; x += block) {
      pixels_[pixel_count_++] = kernel::pixel_code(tile.x + block_middle(x, block, tile.width),
                                                   tile.y + block_middle(y, block, tile.height));
    }
  }
}

kernel::Batch TileWorker::batch_of(int first_sample, int samples, const std::atomic<bool>* stop) {
  kernel::Batch batch;
  batch.integrator = job_.integrator;
  batch.pixels = pixels_.data();
  batch.pixel_count = pixel_count_;
  batch.first_sample = first_sample;
  batch.samples = samples;
  // The first round is averaged in parts, whose differences give a first idea of the noise.
  if (first_sample == 0 && job_.plan.is_measured())
    batch.groups = std::min(samples, kernel::max_batch_groups);
  batch.centered = job_.plan.most() == 1;
  batch.seed = job_.seed;
  batch.scratch = scratch_.data();
  stop_on(batch, stop);
  return batch;
}

bool TileWorker::trace(kernel::Batch& batch, Outputs& outputs, RenderCounts& counts) {
  for (std::size_t i = 0; i < outputs.channels.size(); ++i)
    batch.means[static_cast<int>(outputs.channels[i])] = outputs.of(i) + (batch.pixels - pixels_.data());
  const kernel::BatchResult result = job_.kernel.trace(job_.scene, batch);
  counts.rays += result.rays;
  return result.complete;
}

/// Traces the batches, with the passes if they are the first, and adds all of that to the film or none.
bool TileWorker::sample(std::vector<kernel::Batch> batches, RenderCounts& counts) {
  std::uint64_t samples = 0;
  for (kernel::Batch& batch : batches) {
    if (!trace(batch, light_, counts)) return false;
    samples += std::uint64_t{1} * batch.pixel_count * batch.samples;
  }
  if (samples > 0 && batches[0].first_sample == 0 && !center_passes_.channels.empty()) {
    kernel::Batch surfaces = batches[0];
    std::ranges::fill(surfaces.means, nullptr);
    surfaces.integrator = kernel::Integrator::guides;
    surfaces.groups = 1;
    kernel::Batch centers = surfaces;
    centers.samples = 1;
    centers.centered = true;
    if (!trace(surfaces, surface_passes_, counts) || !trace(centers, center_passes_, counts)) return false;
    batches.insert(batches.end(), {surfaces, centers});
  }
  for (const kernel::Batch& batch : batches) job_.kernel.film.absorb(planes_of(job_.film), batch);
  counts.samples = samples;
  return true;
}

}  // namespace raytrace
