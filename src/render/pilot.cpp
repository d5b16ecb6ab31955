#include "pilot.hpp"

#include <cmath>
#include <numbers>

#include "control.hpp"
#include "render/learning/trials.hpp"

namespace raytrace {
namespace {

constexpr int patch_side = 16;
constexpr int patch_pixels = patch_side * patch_side;
/// Fewer pixels say too little of how much of the picture is clean.
constexpr std::size_t least_pixels_to_share_out = 21 * patch_pixels;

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

bool Pilot::learn_if_it_pays(const Forecast& forecast, const RunControl& control) {
  if (forecast.grain.empty() || job_.integrator == kernel::Integrator::classic) return false;
  const double noise = plan_.is_adaptive() ? plan_.noise() : RenderOptions::default_noise / 2;
  // Only noise that the filter smooths over a wide area comes from the light, and not from edges. Its root is
  // averaged, so that a few wild pixels do not pass for a noisy picture.
  double smear = 0;
  for (const float squared : forecast.smear)
    smear += std::sqrt(squared) / static_cast<double>(forecast.smear.size());
  const double rounds = smear * smear / (noise * noise);
  const double samples =
      std::clamp<double>(rounds * plan_.round_after(0), plan_.round_after(0), plan_.most()) *
      job_.film.width() * job_.film.height();
  // The cache mixes paths of all lengths, which a low `depth` would tell apart.
  const bool caches = job_.integrator == kernel::Integrator::path && scene_.data.depth >= 24 && samples > 1e6;
  const auto coarseness = static_cast<float>(std::min(noise / RenderOptions::default_noise, 1.0));
  const Trials trials{job_.integrator,
                      job_.film.width(),
                      job_.film.height(),
                      job_.seed,
                      std::clamp(samples / 8, 2e5, 4e6 / (coarseness * coarseness)),
                      rounds > 1.2,
                      caches ? coarseness : 0};
  const auto [has_learned, rays] = learn(job_.kernel, scene_, trials, control);
  rays_ += rays;
  return has_learned;
}

bool Pilot::prepare(const RunControl& control) {
  if (is_done_) return true;
  const RunControl own{.deadline = part_of(control.deadline, 4), .stop = control.stop};
  scene_.data.learned = {};
  Forecast forecast = look(own);
  if (learn_if_it_pays(forecast, own) && plan_.is_adaptive()) forecast = look(own);
  if (is_set(control.stop)) return false;
  if (forecast.grain.size() >= least_pixels_to_share_out) plan_.share_out(forecast.grain, forecast.smear);
  return is_done_ = true;
}

}  // namespace raytrace
