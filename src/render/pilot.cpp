#include "pilot.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "control.hpp"

namespace raytrace {
namespace {

constexpr int patch_side = 16;
constexpr int patch_pixels = patch_side * patch_side;
/// Fewer pixels say too little of how much of the picture is clean.
constexpr std::size_t least_pixels_to_share_out = 21 * patch_pixels;

constexpr double least_trials = 2e5, most_default_trials = 4e6, most_trials = 3e7;

double mean(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Unlike the root of the mean, it does not take a few wild pixels for a noisy picture.
double mean_root(std::span<const float> squares) {
  double sum = 0;
  for (const float square : squares) sum += std::sqrt(square);
  return sum / static_cast<double>(squares.size());
}

/// Evenly spread squares that cover about 1/16 of the picture, or less of a large one.
std::vector<Rectangle> patches_of(int width, int height) {
  const double pixels = static_cast<double>(width) * height;
  if (std::min(width, height) < 2 * patch_side) return {};
  const int count = static_cast<int>(std::clamp(pixels / (16 * patch_pixels), 4.0, 89.0));
  std::vector<Rectangle> patches;
  for (int i = 0; i < count; ++i) {
    const double across = std::fmod((i + 0.5) * std::numbers::phi, 1);
    const double down = (i + 0.5) / count;
    patches.push_back({static_cast<int>(across * (width - patch_side)),
                       static_cast<int>(down * (height - patch_side)), patch_side, patch_side});
  }
  return patches;
}

}  // namespace

/// Empty if it was cut short.
Forecast Pilot::look(const RunControl& control) {
  const std::vector<Rectangle> patches = patches_of(job_.film.width(), job_.film.height());
  std::vector<Forecast> parts(patches.size());
  if (!take_turns(patches.size(), control,
                  [&](std::size_t i) { parts[i] = workers_.local().try_patch(patches[i], control.stop); }))
    return {};
  Forecast whole;
  for (const Forecast& part : parts) {
    whole.grain.insert(whole.grain.end(), part.grain.begin(), part.grain.end());
    whole.smear.insert(whole.smear.end(), part.smear.begin(), part.smear.end());
    rays_ += part.rays;
  }
  return whole;
}

Trials Pilot::trials_for(const Forecast& forecast) const {
  const double noise = plan_.is_adaptive() ? plan_.noise() : RenderOptions::default_noise / 2;
  // A smear comes from noise in the light, which learning may lower. Grain comes from edges, unless there is
  // very much.
  const double rounds =
      std::max(std::pow(mean_root(forecast.smear), 2), mean(forecast.grain) / 36) / (noise * noise);
  const double pixels = static_cast<double>(job_.film.width()) * job_.film.height();
  const double samples =
      pixels * std::clamp<double>(rounds * plan_.round_after(0), plan_.round_after(0), plan_.most());
  // The cache mixes paths of all lengths, which a low `depth` would tell apart.
  const bool may_cache =
      job_.integrator == kernel::Integrator::path && scene_.depth >= 24 && samples > 5 * least_trials;
  const double coarseness = std::min(noise / RenderOptions::default_noise, 1.0);
  return {.integrator = job_.integrator,
          .width = job_.film.width(),
          .height = job_.film.height(),
          .seed = job_.seed,
          .paths = std::clamp(samples / 8, least_trials,
                              std::min(most_default_trials / (coarseness * coarseness), most_trials)),
          .is_noisy = rounds > 1.2,
          .cache_coarseness = may_cache ? static_cast<float>(coarseness) : 0};
}

bool Pilot::prepare(const RunControl& control) {
  if (is_done_) return true;
  const RunControl own{.deadline = part_of(control.deadline, 4), .stop = control.stop};
  scene_.learned = {};
  Forecast forecast = look(own);
  if (!forecast.smear.empty()) {
    const auto [has_learned, rays] = learn(job_.kernel, scene_, learned_tables_, trials_for(forecast), own);
    rays_ += rays;
    if (has_learned && plan_.is_adaptive()) forecast = look(own);
  }
  if (is_set(control.stop)) return false;
  if (forecast.grain.size() >= least_pixels_to_share_out) plan_.share_out(forecast.grain, forecast.smear);
  return is_done_ = true;
}

}  // namespace raytrace
