// Adding a batch to the film's means, and measuring their noise.
#pragma once

#include "pixel.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A packet of a batch's pixels. Spare lanes repeat the last.
class BatchPixels {
 public:
  RAYTRACE_INLINE BatchPixels(const FilmPlanes& film, const Batch& batch, int first)
      : film_(film), batch_(batch), numbers_(min(lane_index() + first, batch.pixel_count - 1)) {
    const Int pixels = permute(load(batch.pixels + first), numbers_ - first);
    store((pixels >> 16) * film.width + (pixels & 0xFFFF), places_);
  }

  /// Zero before the first batch.
  RAYTRACE_INLINE Float read(Channel channel) const {
    const float* plane = film_.planes[static_cast<int>(channel)];
    return plane != nullptr && batch_.first_sample > 0 ? gather(plane, load(places_)) : 0;
  }

  RAYTRACE_INLINE void write(Channel channel, Float values) const {
    float* plane = film_.planes[static_cast<int>(channel)];
    if (plane == nullptr) return;
    float stored[lane_count];
    store(values, stored);
    for (int lane = 0; lane < lane_count; ++lane) plane[places_[lane]] = stored[lane];
  }

  RAYTRACE_INLINE bool has_output(int output) const { return batch_.means[output] != nullptr; }
  RAYTRACE_INLINE Float group_mean(int output, int group) const {
    const float* means = batch_.means[output];
    if (batch_.groups == 1) return permute(load(means + first(numbers_)), numbers_ - first(numbers_));
    return gather(means + group, numbers_ * batch_.groups);
  }

 private:
  const FilmPlanes& film_;
  const Batch& batch_;
  Int numbers_;
  std::int32_t places_[lane_count];
};

/// Of one sample.
struct Variances {
  Float shown = 0;
  Float of[signal_count] = {0, 0, 0, 0};
};

/// From how far each group of samples moves the pixel (the jackknife). Unlike the spread of single samples,
/// that credits what stratified samples gain.
RAYTRACE_INLINE Variances measure(const Pixel& pixel, const Signals& signals, const Pixel* groups,
                                  const Batch& batch, Float samples, float gain) {
  const auto group_size = static_cast<float>(batch.samples) / static_cast<float>(batch.groups);
  const Float leverage = group_size / (samples - group_size);
  // Groups together are better stratified than each is alone.
  const Float scale = (batch.groups > 1 ? 0.7F : 1) * samples / (leverage * static_cast<float>(batch.groups));
  const Vec shown = pixel.shown(gain);
  Variances variances;
  for (int group = 0; group < batch.groups; ++group) {
    Pixel without = pixel;
    for (int i = 0; i < output_count; ++i) {
      if (batch.means[i] != nullptr) without.means[i] += (pixel.means[i] - groups[group].means[i]) * leverage;
    }
    const Signals others(without);
    variances.shown += mean_square(without.shown(gain) - shown) * scale;
    for (int i = 0; i < signal_count; ++i)
      variances.of[i] += mean_square(others.of[i] - signals.of[i], emphasis(signals.of[i])) * scale;
  }
  return variances;
}

/// `trust` is the share that the new measure gets.
RAYTRACE_INLINE void update_noise(const BatchPixels& pixels, const Pixel& before, const Signals& signals,
                                  const Variances& measured, Float trust, Mask is_known) {
  pixels.write(Channel::variance, mix(pixels.read(Channel::variance), measured.shown, trust));
  const Float word = pixels.read(Channel::signal_noise);
  const Signals earlier(before);
  Int codes = 0;
  for (int i = 0; i < signal_count; ++i) {
    const Float variance =
        mix(relative_variance(word, i) * mean_square(earlier.of[i]), measured.of[i], trust);
    codes = codes | variance_code(variance / max(mean_square(signals.of[i]), tiny)) << 8 * i;
  }
  pixels.write(Channel::signal_noise, keep(is_known, bits_as_float(codes)));
}

/// For the light, in a film that keeps more of it than plain means.
RAYTRACE_INLINE void absorb_with_statistics(const FilmPlanes& film, const Batch& batch,
                                            const BatchPixels& pixels) {
  const bool is_first = batch.first_sample == 0;
  const auto added = static_cast<float>(batch.samples);
  const Float had =
      has(film, Channel::samples) ? pixels.read(Channel::samples) : to_float(batch.first_sample);
  const Pixel before = pixel_from([&](Channel channel) { return pixels.read(channel); });
  Pixel pixel = before;
  Pixel groups[max_batch_groups];
  for (int i = 0; i < output_count; ++i) {
    if (!pixels.has_output(i)) continue;
    Float sum = 0;
    for (int group = 0; group < batch.groups; ++group)
      sum += groups[group].means[i] = pixels.group_mean(i, group);
    pixel.means[i] = mix(before.means[i], sum / static_cast<float>(batch.groups), added / (had + added));
  }

  const Vec lit = pixel.lit();
  const Float colors[] = {lit.x, lit.y, lit.z};
  for (int i = 0; i <= static_cast<int>(Channel::intensity); ++i)
    pixels.write(static_cast<Channel>(i), i < 3 ? colors[i] : pixel.means[i]);
  // Samples that were stored without guides cannot be split into signals, so their pixels stay unfiltered.
  const Mask is_known = is_first ? all_lanes() : ~equal(bits_as_int(pixels.read(Channel::guide_normal)), 0);
  pixels.write(Channel::guide_albedo, keep(is_known, packed_albedo(pixel.triple(rough_albedo_red))));
  pixels.write(Channel::guide_normal, keep(is_known, packed_normal(pixel.triple(rough_normal_x))));
  if (!has(film, Channel::samples)) return;

  pixels.write(Channel::indirect_share, packed(ratio(pixel.triple(indirect_red), max(lit, grey(tiny)))));
  pixels.write(Channel::samples, had + added);
  const Signals signals(pixel);
  // Later, larger batches tell more about the noise that is left.
  const Float trust = is_first ? 1 : clamp(added / had, 0.25F, 0.5F);
  update_noise(pixels, before, signals, measure(pixel, signals, groups, batch, had + added, film.gain), trust,
               is_known);
}

RAYTRACE_OUTLINE void absorb(const FilmPlanes& film, const Batch& batch) {
  const float share =
      static_cast<float>(batch.samples) / static_cast<float>(batch.first_sample + batch.samples);
  for (int first = 0; first < batch.pixel_count; first += lane_count) {
    const BatchPixels pixels(film, batch, first);
    if (pixels.has_output(0) && (has(film, Channel::samples) || has(film, Channel::guide_normal))) {
      absorb_with_statistics(film, batch, pixels);
      continue;
    }
    for (int i = 0; i < static_cast<int>(Channel::samples); ++i) {
      const auto channel = static_cast<Channel>(i);
      if (pixels.has_output(i))
        pixels.write(channel, mix(pixels.read(channel), pixels.group_mean(i, 0), share));
    }
  }
}

}  // namespace raytrace::RAYTRACE_ISA
