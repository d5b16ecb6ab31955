// The filter's working copy of a piece of the film.
#pragma once

#include "pixel.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Pixels this far away have a say in a filtered one.
constexpr int filter_reach = 16;

/// A packet of the pixels in one of the film's rows. Lanes past `count` are zero.
struct FilmRun {
  const FilmPlanes& film;
  std::size_t place;
  int count;

  RAYTRACE_INLINE FilmRun(const FilmPlanes& whole, const Area& area, int x, int y)
      : film(whole),
        place(static_cast<std::size_t>(area.y + y) * whole.width + area.x + x),
        count(area.width - x) {}

  RAYTRACE_INLINE Mask lanes() const { return lane_index() < count; }
  RAYTRACE_INLINE Mask has_guides() const { return ~equal(bits_as_int((*this)(Channel::guide_normal)), 0); }
  RAYTRACE_INLINE Float operator()(Channel channel) const {
    const float* plane = film.planes[static_cast<int>(channel)];
    return plane != nullptr ? load_first(plane + place, count) : 0;
  }
};

/// Calls `visit(x, y)` for the first pixel of each packet.
template <class Visit>
RAYTRACE_INLINE void for_each_run(const Area& area, Visit visit) {
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; x += lane_count) visit(x, y);
  }
}

/// Three planes, and one of their variance.
struct NoisyPlanes {
  float* values[3];
  float* variance;

  RAYTRACE_INLINE Vec at(int place) const {
    return {load(values[0] + place), load(values[1] + place), load(values[2] + place)};
  }
  RAYTRACE_INLINE void set(int place, const Vec& value, Float its_variance) const {
    store(value.x, values[0] + place);
    store(value.y, values[1] + place);
    store(value.z, values[2] + place);
    store(its_variance, variance + place);
  }
};

/// Two planes; see `Surprise`.
struct Likeness {
  float *single, *pair;
};

/// Planes of one layout, with a border of zeros so that no read needs a check.
class Canvas {
 public:
  static constexpr int direction_count = 4;

  static std::size_t floats_needed(int side) {
    return std::size_t{plane_count} * plane_size(side + 2 * filter_reach, side + 2 * filter_reach);
  }

  RAYTRACE_INLINE Canvas(const FilmPlanes& film, const Area& covered, float* memory)
      : area(covered), stride(stride_for(covered.width)), next_(memory) {
    for (NoisyPlanes& signal : signals) signal = take_noisy();
    normals = take_noisy();
    spare = take_noisy();
    tests = {take(), take()};
    for (Likeness& planes : likeness) planes = {take(), take()};
    for (float*& plane : sample_variances) plane = take();
    per_sample = take();
    for (float*& plane : pooled_variances) plane = take();
    for (float*& plane : weights) plane = take();
    spare_weights = take();
    for_each_run(area, [&](int x, int y) { copy(FilmRun(film, area, x, y), y * stride + x); });
    set_glints_aside();
  }

  template <class Visit>
  RAYTRACE_INLINE void for_each_place(Visit visit) const {
    for_each_run(area, [&](int x, int y) { visit(y * stride + x); });
  }

  RAYTRACE_INLINE void swap_with_spare(int signal) {
    const NoisyPlanes values = signals[signal];
    float* const its_weights = weights[signal];
    signals[signal] = spare;
    weights[signal] = spare_weights;
    spare = values;
    spare_weights = its_weights;
  }

  /// Calls `visit(place, mean)` with the plane's mean over 3 × 3 pixels.
  template <class Visit>
  RAYTRACE_INLINE void for_each_patch(const float* plane, Visit visit) const {
    const auto row_sum = [&](int at) {
      return load(plane + at - 1) + load(plane + at) + load(plane + at + 1);
    };
    for (int x = 0; x < area.width; x += lane_count) {
      Float above = 0;
      Float middle = row_sum(x);
      for (int place = x; place < area.height * stride; place += stride) {
        const Float below = row_sum(place + stride);
        visit(place, (above + middle + below) * (1.0F / 9));
        above = middle;
        middle = below;
      }
    }
  }

  Area area;
  int stride;
  NoisyPlanes signals[signal_count];
  bool is_noisy[signal_count] = {};
  float* per_sample;                      ///< 1 / each pixel's samples
  float* sample_variances[signal_count];  ///< of one sample, by each pixel's own
  float* pooled_variances[signal_count];  ///< of its mean before any filtering, by its neighbours' too
  NoisyPlanes normals;
  /// About how many samples of the signal a pixel has. Weighed by that, a mean stays true although pixels
  /// that found rare light went on sampling, and those that missed it stopped (Wald's identity).
  float* weights[signal_count];
  // Room to work in:
  NoisyPlanes spare;
  float* spare_weights;
  Likeness tests;
  Likeness likeness[direction_count];

 private:
  static constexpr int plane_count = 7 * signal_count + 2 * direction_count + 12;
  static constexpr int border_rows = filter_reach / 2 + 1;

  /// The gap after one row is also the gap before the next.
  static constexpr int stride_for(int width) { return (width + 2 * max_lanes - 1) / max_lanes * max_lanes; }
  /// An odd number of cache lines keeps the planes from competing for the same place in the cache.
  static constexpr int plane_size(int width, int height) {
    return (stride_for(width) * (height + 2 * border_rows) / max_lanes | 1) * max_lanes;
  }

  RAYTRACE_INLINE float* take() {
    const int size = plane_size(area.width, area.height);
    __builtin_memset(next_, 0, sizeof(float) * size);
    next_ += size;
    return next_ - size + border_rows * stride;
  }
  RAYTRACE_INLINE NoisyPlanes take_noisy() { return {{take(), take(), take()}, take()}; }

  RAYTRACE_INLINE void copy(const FilmRun& run, int place) {
    constexpr float unseen = 1e-6F;  // a relative variance
    constexpr float dark = 0.005F;   // an albedo that tells little of the light
    const Mask is_known = run.has_guides();
    const Pixel pixel = pixel_from(run);
    const Signals own(pixel);
    const Float share = keep(is_known, 1 / run(Channel::samples));
    store(share, per_sample + place);
    for (int i = 0; i < signal_count; ++i) {
      const Float relative = relative_variance(run(Channel::signal_noise), i);
      signals[i].set(place, own.of[i], 0);
      store(relative * mean_square(own.of[i]), sample_variances[i] + place);
      is_noisy[i] |= any(relative * share > unseen);
    }
    const Float cover = keep(is_known, pixel.lit_cover());
    const Vec normal = keep(cover > 0, pixel.triple(rough_normal_x) / cover);
    // The more that a pixel's normals differ, the shorter their mean.
    normals.set(place, normal, max(1 - dot(normal, normal), 0) * share);
    const Float albedo = mean_of(own.of[albedo_signal]);
    store(keep(cover > 0, largest(pixel.lit()) * run.film.gain / cover), tests.single + place);
    const Float samples = keep(is_known, run(Channel::samples));
    store(samples * cover, weights[albedo_signal] + place);
    for (const Signal light : {direct_signal, indirect_signal})
      store(samples * cover * (albedo + dark / 100) / (albedo + dark), weights[light] + place);
    store(samples * pixel[Channel::catcher_cover], weights[catcher_signal] + place);
  }

  /// A pixel that is brighter than white, and far brighter than a neighbour, is left as it is. Its noise does
  /// not show, so it gets few samples; but the least share of its light would show anywhere else.
  /// `tests.single` holds the brightness.
  RAYTRACE_INLINE void set_glints_aside() const {
    const auto darkest = [](const float* row) { return min(min(load(row - 1), load(row)), load(row + 1)); };
    for_each_place([&](int place) {
      const float* own = tests.single + place;
      const Float beside = min(min(darkest(own - stride), darkest(own)), darkest(own + stride));
      const Mask is_kept = load(own) <= max(3 * beside, 1.5F);
      if (none(~is_kept)) return;
      for (const Signal signal : {albedo_signal, direct_signal, indirect_signal}) {
        for (float* plane : {weights[signal], sample_variances[signal]})
          store(keep(is_kept, load(plane + place)), plane + place);
      }
    });
  }

  float* next_;
};

}  // namespace raytrace::RAYTRACE_ISA
