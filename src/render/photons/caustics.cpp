#include "caustics.hpp"

#include <algorithm>

#include "render/control.hpp"
#include "windows.hpp"

namespace raytrace {
namespace {

/// How good the map must be, and what that may cost.
struct Quality {
  double error;  ///< in sRGB; see `Bricks::estimate`
  double most_photons;
  float
      texel_pixels;  ///< how wide a texel may be; it shrinks with many samples, so that the picture converges
};

Quality quality_for(const ImageSettings& image, const RenderOptions& options) {
  constexpr double photons_for_a_sample = 0.5;
  constexpr double least_photons = 4e6;
  constexpr double default_samples = 256;  // that make about as clean a picture as the default noise
  const double pixels = static_cast<double>(image.width) * image.height;
  const double noise = options.noise > 0 ? options.noise : RenderOptions::default_noise / 4;
  const double samples =
      image.samples ? *image.samples : default_samples * std::pow(RenderOptions::default_noise / noise, 2);
  // The estimate is of single texels, which reading them blurs: it is nearly three times the error that
  // shows.
  return {2.6 * RenderOptions::default_noise * std::sqrt(default_samples / samples),
          std::max(pixels * samples * photons_for_a_sample, least_photons),
          static_cast<float>(1.3 * std::min(1.0, std::pow(default_samples / samples, 0.25)))};
}

/// Bricks must be small beside the distance over which their size changes, however large the pixels are.
void size_bricks(kernel::SceneData& scene, float texel_pixels) {
  const kernel::CameraData& camera = scene.camera;
  const float start_step = glm::length(loaded(camera.start_x));
  const float heading_step = glm::length(loaded(camera.heading_x));
  const float fineness = std::min(texel_pixels, 1.0F);
  const float width =
      kernel::brick_pixels * std::min(fineness, std::max(camera.half_width, camera.half_height) / 128);
  const float half_diagonal = std::hypot(camera.half_width, camera.half_height);
  scene.photon_map = {.size = std::max(width * start_step, 1e-6F),
                      .growth = std::min(width * heading_step, 1.0F / 24),
                      .outside_growth = fineness / 24,
                      .view_radius = half_diagonal * start_step,
                      .view_slope = half_diagonal * heading_step};
}

}  // namespace

class Caustics::Work {
 public:
  Work(const kernel::Kernel& kernel, CompiledScene& scene, const ImageSettings& image,
       const RenderOptions& options)
      : scene_(scene),
        image_(image),
        quality_(quality_for(image, options)),
        gain_(std::exp2(options.exposure)),
        tracer_(kernel, scene.data, options.seed),
        windows_(scene, options.seed) {
    size_bricks(scene.data, quality_.texel_pixels);
  }

  enum class Outcome { done, paused, spoilt };

  Outcome go_on(const RunControl& control) {
    if (!end_) end_ = part_of(control.deadline, 3);
    if (passes_ == 0 && !steer(control.stop)) return Outcome::spoilt;
    // Passes come in pairs, one for each half of the photons.
    while (windows_.carry_light()) {
      const float half = passes_ % 2 == 0 ? 1 : -1;
      if (!tracer_.trace(windows_.runs(passes_, pass_photons_), control.stop,
                         [&](auto lists) { bricks_.add(lists, half); }))
        return Outcome::spoilt;
      if (++passes_ % 2 == 0 && (passes_ >= wanted_passes_ || is_late()) && is_good_enough()) break;
      if (has_passed(control.pause)) return Outcome::paused;
    }
    bricks_.fill(scene_.data.photon_map, scene_.storage);
    return Outcome::done;
  }

  std::uint64_t rays() const { return tracer_.rays(); }

 private:
  bool is_late() const { return has_passed(end_); }
  double pixel_count() const { return static_cast<double>(image_.width) * image_.height; }

  bool steer(const std::atomic<bool>* stop) {
    const auto windows = static_cast<std::size_t>(std::clamp(quality_.most_photons / 32768, 128.0, 1024.0));
    if (!survey(stop) || !windows_.steer(tracer_, bricks_, windows, stop, [&] { return is_late(); }))
      return false;
    bricks_.fit_memory();
    const double least = 48.0 * static_cast<double>(windows_.size());
    pass_photons_ = std::max(least, std::min(quality_.most_photons / 128, end_ ? 1e5 : 2e6));
    wanted_passes_ = quality_.most_photons / 24 / pass_photons_;
    return true;
  }

  /// Several paths for each brick.
  bool survey(const std::atomic<bool>* stop) {
    const int step = pixel_count() > 1e5 ? (quality_.texel_pixels < 1 ? 2 : 3) : 1;
    const int samples = static_cast<int>(std::clamp(32768 / pixel_count(), 1.0, 64.0));
    std::vector<std::int32_t> pixels;
    for (int y = 0; y < image_.height; y += step) {
      for (int x = y / step % step; x < image_.width; x += step) pixels.push_back(kernel::pixel_code(x, y));
    }
    return tracer_.survey(pixels, samples, stop, [&](std::span<const DepositList> lists) {
      for (const DepositList& list : lists)
        bricks_.see(list, static_cast<float>(step * step) / static_cast<float>(samples),
                    quality_.texel_pixels);
    });
  }

  /// If not, it judges how many passes will be.
  bool is_good_enough() {
    const double error = bricks_.estimate(passes_, gain_, pixel_count());
    const double most_passes = quality_.most_photons / pass_photons_;
    if (error <= quality_.error || passes_ >= most_passes || is_late()) return true;
    wanted_passes_ =
        std::min(passes_ * std::clamp(std::pow(error / quality_.error, 2), 1.5, 8.0), most_passes);
    return false;
  }

  CompiledScene& scene_;
  ImageSettings image_;
  Quality quality_;
  float gain_;
  PhotonTracer tracer_;
  Windows windows_;
  Bricks bricks_;
  std::optional<Clock::time_point> end_;
  double pass_photons_ = 0;
  int passes_ = 0;
  double wanted_passes_ = 0;
};

Caustics::Caustics(const kernel::Kernel& kernel, CompiledScene& scene, const ImageSettings& image,
                   const RenderOptions& options) {
  if (scene.data.photons.sources.size > 0)
    start_ = [&] { return std::make_unique<Work>(kernel, scene, image, options); };
}

Caustics::~Caustics() = default;

bool Caustics::prepare(const RunControl& control) {
  if (!start_) return true;
  if (!work_) work_ = start_();
  const Work::Outcome outcome = work_->go_on(control);
  if (outcome == Work::Outcome::paused) return false;
  rays_ += work_->rays();
  work_.reset();
  if (outcome == Work::Outcome::done) start_ = nullptr;
  return !start_;
}

}  // namespace raytrace
