// The error that is left after the filter, as the eye will see it.
#pragma once

#include "filter.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_INLINE Float unfiltered_error(const FilmRun& run) {
  return run(Channel::variance) / max(run(Channel::samples), 1);
}

/// A pixel after the filter.
class FilteredPixel {
 public:
  RAYTRACE_INLINE FilteredPixel(const Pixel& pixel, const Canvas& canvas, int place, float gain)
      : pixel_(pixel),
        canvas_(canvas),
        place_(place),
        gain_(gain),
        light_(filtered_light(pixel, canvas, place)) {}

  /// Its squared error in sRGB, if `variance_of(signal)` is what its signals are off by.
  template <class VarianceOf>
  RAYTRACE_INLINE Float error(VarianceOf variance_of) const {
    const Vec arriving = smoothed(direct_signal) + smoothed(indirect_signal);
    const Float of_albedo = variance_of(albedo_signal) / max(mean_square(smoothed(albedo_signal)), tiny);
    const Float of_light =
        (variance_of(direct_signal) + variance_of(indirect_signal)) / max(mean_square(arriving), tiny);
    const Vec change = light_ * sqrt(mul_add(emphasis(arriving), 3 * of_light, grey(of_albedo)));
    const Float catcher = smoothed(catcher_signal).x;
    // Viewers blend alpha in sRGB, where a faint shadow is about twice as plain.
    const Float doubt = 2 * sqrt(variance_of(catcher_signal));
    return 0.25F * mean_square(pixel_.shown(light_ + change, catcher + doubt, gain_) -
                               pixel_.shown(max(light_ - change, grey(0)), catcher - doubt, gain_));
  }

 private:
  RAYTRACE_INLINE Vec smoothed(Signal signal) const { return canvas_.signals[signal].at(place_); }

  const Pixel& pixel_;
  const Canvas& canvas_;
  int place_;
  float gain_;
  Vec light_;
};

/// Squared, in sRGB.
struct PixelError {
  Float grain, smear;
};

/// What a signal is off by over wide areas, counted four times since the eye finds that plainer than grain.
/// Some is noise that is left, and some is detail that the noise hid; indirect light has the least of that,
/// and a catcher's shadow, which mixes all kinds of light, the most.
RAYTRACE_INLINE Float smear_of(const Canvas& canvas, Signal signal, int place, Float raw) {
  constexpr float hidden[signal_count] = {0.027F, 0.027F, 0.012F, 0.2F};
  const Float left = load(canvas.signals[signal].variance + place);
  const Float removed = max(1 - left / max(load(canvas.pooled_variances[signal] + place), tiny), 0);
  return mul_add(raw, hidden[signal], left * 1.6F) * square(square(removed));
}

RAYTRACE_INLINE PixelError filtered_error(const FilmRun& run, const Canvas& canvas, int place) {
  const Pixel pixel = pixel_from(run);
  const FilteredPixel filtered(pixel, canvas, place, run.film.gain);
  const auto raw = [&](Signal signal) {
    return load(canvas.sample_variances[signal] + place) * load(canvas.per_sample + place);
  };
  const Float smear =
      filtered.error([&](Signal signal) { return smear_of(canvas, signal, place, raw(signal)); });
  Float grain = filtered.error([&](Signal signal) {
    return canvas.is_noisy[signal] ? load(canvas.signals[signal].variance + place) : raw(signal);
  });
  // The pixel's own variance knows where the signals' errors cancel, and that a glint beside it is not its
  // own.
  const Float own = unfiltered_error(run);
  grain = min(grain * min(1.4F * own / max(filtered.error(raw), tiny), 1), 5 * own);
  // The filter leaves the edges of the other layers alone, and pixels that have no weight.
  const Mask is_plain =
      (pixel.lit_cover() + pixel[Channel::catcher_cover] < 0.999F) |
      equal(load(canvas.weights[albedo_signal] + place) + load(canvas.weights[catcher_signal] + place), 0);
  return {select(is_plain, own, grain), keep(~is_plain, smear)};
}

RAYTRACE_INLINE Float brightness(const FilmRun& run) {
  Vec sum = grey(0);
  for (const Channel red : {Channel::red, Channel::lamp_red, Channel::background_red})
    sum += {run(red), run(after(red, 1)), run(after(red, 2))};
  return mean_of(sum);
}

/// Beside something much brighter, a pixel may hold a sliver of it that all its samples have missed. This is
/// about the squared error of that. `rows` hold the brightness, with a border.
RAYTRACE_INLINE Float sliver_error(const float* rows, int stride, Float samples, float gain) {
  const auto brightest = [](const float* row) { return max(max(load(row - 1), load(row)), load(row + 1)); };
  const Float own = load(rows) * gain;
  const Float beside = max(max(brightest(rows - stride), brightest(rows)), brightest(rows + stride)) * gain;
  const Vec shown = about_srgb({own, own + (beside - own) / max(samples, 1), 0});
  constexpr float chance = 0.05F;
  return square(shown.y - shown.x) * chance;
}

RAYTRACE_OUTLINE void estimate_errors(const FilmPlanes& film, const Area& area, float negligible,
                                      float* scratch, TileErrors& errors) {
  constexpr int stride = max_judged_side + max_lanes;
  float brightnesses[stride * (max_judged_side + 3)] = {};
  float* const rows = brightnesses + stride + max_lanes;
  for_each_run(area,
               [&](int x, int y) { store(brightness(FilmRun(film, area, x, y)), rows + y * stride + x); });
  Mask is_seen = no_lanes();
  for_each_run(area, [&](int x, int y) {
    const FilmRun run(film, area, x, y);
    const int at = y * max_judged_side + x;
    store(unfiltered_error(run), errors.grain + at);
    store(Float(0), errors.smear + at);
    store(keep(run.lanes(), sliver_error(rows + y * stride + x, stride, run(Channel::samples), film.gain)),
          errors.sliver + at);
    is_seen |= unfiltered_error(run) > negligible;
  });
  if (none(is_seen)) return;
  Canvas canvas(film, area, scratch);
  smooth(canvas);
  for_each_run(area, [&](int x, int y) {
    const auto [grain, smear] = filtered_error(FilmRun(film, area, x, y), canvas, y * canvas.stride + x);
    store(grain, errors.grain + y * max_judged_side + x);
    store(smear, errors.smear + y * max_judged_side + x);
  });
}

}  // namespace raytrace::RAYTRACE_ISA
