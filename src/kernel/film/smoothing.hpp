// An à-trous filter (Dammertz et al. 2010) whose weights are statistical tests over patches (Rousselle et al.
// 2012): pixels are averaged only while their noise explains how they differ, so it fades as noise falls.
// The constants give the least error, by pixel and by block, against long renders of a dozen scenes.
#pragma once

#include "canvas.hpp"

namespace raytrace::RAYTRACE_ISA {

struct SmoothingRule {
  float tolerance;  ///< a squared difference of about this many variances keeps pixels apart
  int last_step;
  float wide_pooling;  ///< the share of a pixel's variance that is judged over 5 × 5 pixels, not 3 × 3
  /// A relative variance that every sample is taken to have. Under an open sky most pixels show none, and
  /// could not otherwise share out the few rays that something blocks.
  float least_variance;
  bool heeds_normals;
};

constexpr SmoothingRule smoothings[signal_count] = {{1.8F, 2, 0.1F, 0, false},
                                                    {3.6F, filter_reach / 2, 0.1F, 0, true},
                                                    {7, filter_reach / 2, 0.6F, 4e-4F, true},
                                                    {12, filter_reach / 2, 0.6F, 4e-4F, false}};

/// A neighbour counts if it is like the pixel, or if it and its opposite are on average; so slopes are
/// smoothed as well as flats. These are the two squared differences, over their variances.
struct Surprise {
  Float single, pair;

  /// `slack` is added to the variances. No variance counts as more than the given ratio to another.
  RAYTRACE_INLINE Surprise(const NoisyPlanes& planes, int place, int offset, const Vec& weights, float slack,
                           float most_variance_ratio) {
    const Vec here = planes.at(place);
    const Vec ahead = planes.at(place + offset) - here;
    const Vec bend = ahead + planes.at(place - offset) - here;
    const Float own = load(planes.variance + place);
    const Float next = load(planes.variance + place + offset);
    const Float last = load(planes.variance + place - offset);
    // The noise of one does not excuse its difference from another that is far calmer.
    const Float most = min(own, next) * most_variance_ratio;
    single = mean_square(ahead, weights) / (min(own + next, most) + slack);
    pair = mean_square(bend, weights) /
           (min(mul_add(own, 4, next + last), 3 * min(most, last * most_variance_ratio)) + slack);
  }
};

/// From 1 at zero, to 0 from 1 on (Tukey's biweight), so that nothing leaks from a bright highlight.
RAYTRACE_INLINE Float falloff(Float a) { return square(clamp(1 - a, 0, 1)); }

/// One pass over one signal, which mixes each pixel with the eight that are `step` away.
class SmoothingPass {
 public:
  RAYTRACE_INLINE SmoothingPass(Canvas& canvas, int signal, int step, float tolerance)
      : canvas_(canvas),
        signal_(canvas.signals[signal]),
        weights_(canvas.weights[signal]),
        offsets_{step, step * canvas.stride, step * (canvas.stride + 1), step * (canvas.stride - 1)},
        correlation_(step == 1 ? 0.03F : 0.135F),
        tolerance_(tolerance) {}

  /// Leaves the result in the canvas's spare planes.
  RAYTRACE_OUTLINE void run(bool heeds_normals) const {
    for (int direction = 0; direction < Canvas::direction_count; ++direction) {
      const int offset = offsets_[direction];
      const Likeness& likeness = canvas_.likeness[direction];
      test(offset);
      constexpr float pair_tolerance = 0.375F;  // its variance is mostly the pixel's own
      judge_patches(canvas_.tests.single, tolerance_, likeness.single);
      judge_patches(canvas_.tests.pair, tolerance_ * pair_tolerance, likeness.pair);
      if (heeds_normals) heed_normals(offset, likeness);
    }
    canvas_.for_each_place([&](int place) { average(place); });
  }

 private:
  RAYTRACE_INLINE void test(int offset) const {
    const float most = 16 * tolerance_;  // so that an edge spoils no more than the patches that hold it
    canvas_.for_each_place([&](int place) {
      const Surprise surprise(signal_, place, offset,
                              emphasis(signal_.at(place) + signal_.at(place + offset)), tiny, 24);
      const Mask two = min(load(weights_ + place), load(weights_ + place + offset)) > 0;
      const Mask three = two & (load(weights_ + place - offset) > 0);
      store(select(two, min(surprise.single, most), 1), canvas_.tests.single + place);
      store(select(three, min(surprise.pair, most), 1), canvas_.tests.pair + place);
    });
  }

  RAYTRACE_INLINE void judge_patches(const float* tests, float tolerance, float* likeness) const {
    constexpr float own_share = 0.05F;
    constexpr float expected = 0.67F;  // of noise alone
    canvas_.for_each_patch(tests, [&, scale = 1 / tolerance](int place, Float mean) {
      store(falloff((mix(mean, load(tests + place), own_share) - expected) * scale), likeness + place);
    });
  }

  RAYTRACE_INLINE void heed_normals(int offset, const Likeness& likeness) const {
    canvas_.for_each_place([&](int place) {
      const Surprise surprise(canvas_.normals, place, offset, grey(0.1F), 0.004F, 1e9F);
      store(load(likeness.single + place) * falloff(surprise.single), likeness.single + place);
      store(load(likeness.pair + place) * falloff(surprise.pair), likeness.pair + place);
    });
  }

  RAYTRACE_INLINE void average(int place) const {
    const Vec here = signal_.at(place);
    const Float own_weight = max(load(weights_ + place), 1e-6F);
    Vec change = grey(0);
    Float total = own_weight;
    Float neighbours = 1;
    // The variance of the sum, were the pixels' noise all shared, and were none.
    Float shared = own_weight * load(signal_.variance + place);
    Float independent = own_weight * shared;
    for (int direction = 0; direction < Canvas::direction_count; ++direction) {
      const int offset = offsets_[direction];
      const Likeness& likeness = canvas_.likeness[direction];
      const Float pair = load(likeness.pair + place);
      const Float pair_weight = pair * min(load(weights_ + place + offset), load(weights_ + place - offset));
      const float nearness = direction < 2 ? 0.8F : 0.4F;
      const auto take = [&](int other, Float single) {
        const Float weight = max(single * load(weights_ + other), pair_weight) * nearness;
        const Float variance = weight * load(signal_.variance + other);
        change = mul_add(signal_.at(other) - here, weight, change);
        total += weight;
        neighbours = mul_add(max(single, pair), nearness, neighbours);
        shared += variance;
        independent = mul_add(variance, weight, independent);
      };
      take(place + offset, load(likeness.single + place));
      take(place - offset, load(likeness.single + place - offset));
    }
    const Float share = 1 / total;
    const Mask is_present = load(weights_ + place) > 0;
    canvas_.spare.set(place, mul_add(change, keep(is_present, share), here),
                      mix(independent * share, shared, correlation_) * share);
    store(keep(is_present, total / neighbours), canvas_.spare_weights + place);
  }

  const Canvas& canvas_;
  NoisyPlanes signal_;
  const float* weights_;
  int offsets_[Canvas::direction_count];
  float correlation_;  ///< earlier passes have mixed the neighbours' noise
  float tolerance_;
};

/// A few samples tell a pixel's variance only roughly, so its neighbours' count too.
RAYTRACE_INLINE void pool_variances(const Canvas& canvas, int signal) {
  float* const near = canvas.tests.single;
  canvas.for_each_patch(canvas.sample_variances[signal],
                        [&](int place, Float mean) { store(mean, near + place); });
  canvas.for_each_patch(near, [&](int place, Float wide) {
    const SmoothingRule& smoothing = smoothings[signal];
    const Float least = mean_square(canvas.signals[signal].at(place)) * smoothing.least_variance;
    const Float pooled =
        max(mix(load(near + place), wide, smoothing.wide_pooling), least) * load(canvas.per_sample + place);
    store(pooled, canvas.signals[signal].variance + place);
    store(pooled, canvas.pooled_variances[signal] + place);
  });
}

/// Replaces each noisy signal, and its variance.
RAYTRACE_OUTLINE void smooth(Canvas& canvas) {
  for (int signal = 0; signal < signal_count; ++signal) {
    if (!canvas.is_noisy[signal]) continue;
    pool_variances(canvas, signal);
    float tolerance = smoothings[signal].tolerance;
    for (int step = 1; step <= smoothings[signal].last_step; step *= 2, tolerance *= 0.85F) {
      SmoothingPass(canvas, signal, step, tolerance).run(smoothings[signal].heeds_normals);
      canvas.swap_with_spare(signal);
    }
  }
}

}  // namespace raytrace::RAYTRACE_ISA
