#include "sampling_plan.hpp"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace raytrace {

SamplingPlan::SamplingPlan(const ImageSettings& image, const RenderOptions& options,
                           const CompiledScene& scene)
    : width_(image.width),
      first_round_(image.samples ? 64 : 4),
      most_(image.samples.value_or(ImageSettings::max_samples)) {
  if (image.samples || options.noise <= 0) return;
  // Caustics are found by rare samples, so `path` looks longer and further around before it trusts a calm.
  const bool path = image.shading == Shading::path;
  noise_ = options.noise;
  first_round_ = 16;
  least_ = path ? 64 : 16;
  pooling_ = path ? 3 : 1;

  const float most = std::min((path ? 4096 : 2048) * options.strictness(), static_cast<float>(most_));
  most_ = static_cast<int>(std::bit_ceil(static_cast<unsigned>(most)));
  boost_small_lamps(scene, image.height, std::exp2(options.exposure));
}

int SamplingPlan::round_after(int done) const {
  const int grown = std::max(static_cast<int>(std::bit_floor<unsigned>(done)) / 2, first_round_ / 2);
  return std::min({done == 0 ? first_round_ : grown, kernel::max_batch_samples, most_ - done});
}

/// A lamp much smaller than a pixel, or than its blur, can slip between the first samples, and leave no noise
/// to notice.
void SamplingPlan::boost_small_lamps(const CompiledScene& scene, int height, float gain) {
  constexpr float wanted_hits = 6;
  const kernel::CameraData& camera = scene.data.camera;
  const glm::vec3 forward = loaded(camera.forward);
  for (const LampSpot& lamp : scene.lamp_spots) {
    const float depth = glm::dot(lamp.center, forward);
    if (depth <= lamp.radius) continue;
    const glm::vec3 step_x = loaded(camera.start_x) + loaded(camera.heading_x) * depth;
    const glm::vec3 step_y = loaded(camera.start_y) + loaded(camera.heading_y) * depth;
    const float pixel_area = glm::dot(step_x, step_x);
    const float blur =
        glm::length(loaded(camera.lens_x)) * std::abs(1 - depth / camera.focus) / std::sqrt(pixel_area);
    const float sharp_radius = lamp.radius / std::sqrt(pixel_area);
    const float radius = sharp_radius + blur;
    const float cover = lamp.area / pixel_area / std::max({1.0F, 2 * sharp_radius, 3 * blur * blur});
    const float wanted = std::min(wanted_hits / cover, static_cast<float>(most_));
    constexpr float faintest_seen = 3e-4F;
    if (wanted <= static_cast<float>(least_) || sharp_radius > 4 ||
        cover * lamp.radiance * gain < faintest_seen)
      continue;

    const glm::vec2 size(width_, height);
    const glm::vec2 middle =
        glm::vec2(glm::dot(lamp.center, step_x), glm::dot(lamp.center, step_y)) / pixel_area + size / 2.0F;
    const glm::ivec2 first = glm::clamp(middle - radius, glm::vec2(0), size);
    const glm::ivec2 last = glm::clamp(middle + radius + 1.0F, glm::vec2(0), size);
    const auto boost = static_cast<std::uint8_t>(std::ceil(std::log2(wanted / static_cast<float>(least_))));
    boosts_.resize(static_cast<std::size_t>(width_) * height);
    for (int y = first.y; y < last.y; ++y) {
      for (int x = first.x; x < last.x; ++x) {
        std::uint8_t& known = boosts_[static_cast<std::size_t>(y) * width_ + x];
        known = std::max(known, boost);
      }
    }
  }
}

}  // namespace raytrace
