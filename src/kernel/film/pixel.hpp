// A pixel's means, and the signals that the filter makes of them: lit colour = albedo × (direct + indirect).
// Apart, each has either little noise or little detail, and textures and shadows do not hide each other.
#pragma once

#include "kernel/data/film.hpp"
#include "packing.hpp"

namespace raytrace::RAYTRACE_ISA {

enum Signal {
  albedo_signal,
  direct_signal,
  indirect_signal,
  catcher_signal,  ///< the share of the light that reaches a shadow catcher
  signal_count
};

RAYTRACE_INLINE bool has(const FilmPlanes& film, Channel channel) {
  return film.planes[static_cast<int>(channel)] != nullptr;
}

RAYTRACE_INLINE Float mean_of(const Vec& a) { return (a.x + a.y + a.z) * (1.0F / 3); }
RAYTRACE_INLINE Float mean_square(const Vec& a) { return dot(a, a) * (1.0F / 3); }
RAYTRACE_INLINE Vec ratio(const Vec& a, const Vec& b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }

/// How much each colour's squared error shows: in a saturated light, the faint colours' count most.
RAYTRACE_INLINE Vec emphasis(const Vec& color) {
  const Float mean = max(mean_of(color), tiny);
  return ratio(grey(mean * (1.0F / 3)), mix(color, grey(mean), 0.1F));
}
RAYTRACE_INLINE Float mean_square(const Vec& a, const Vec& weights) { return dot(a * a, weights); }

/// Follows the slope of clamped sRGB to within a tenth.
RAYTRACE_INLINE Vec about_srgb(const Vec& linear) {
  const Vec root = sqrt(max(min(linear, grey(1)), grey(0)) + grey(0.0016F));
  return root * mul_add(root, -0.2F, grey(1.25F));
}

/// What a batch returns, for a pixel in each lane. A channel that is not in use is zero.
struct Pixel {
  Float means[output_count];

  RAYTRACE_INLINE Float operator[](Channel channel) const { return means[static_cast<int>(channel)]; }
  RAYTRACE_INLINE Vec triple(Channel first) const {
    return {(*this)[first], (*this)[after(first, 1)], (*this)[after(first, 2)]};
  }
  RAYTRACE_INLINE void set(Channel first, const Vec& values) {
    Float* three = means + static_cast<int>(first);
    three[0] = values.x, three[1] = values.y, three[2] = values.z;
  }

  RAYTRACE_INLINE Vec lit() const { return triple(Channel::red) + triple(indirect_red); }
  RAYTRACE_INLINE Float lit_cover() const {
    const Float cover = 1 - (*this)[Channel::lamp_cover] - (*this)[Channel::background_cover];
    return keep(cover > 1e-5F, cover);
  }
  RAYTRACE_INLINE Float unshadowed() const {
    return clamp(1 - (*this)[Channel::catcher_blocked] / max((*this)[Channel::catcher_open], tiny), 0, 1);
  }

  /// With the lit layer and the catcher as given. A shadow shows over whatever the picture is laid on, which
  /// may be white.
  RAYTRACE_INLINE Vec shown(const Vec& lit_layer, Float catcher_light, float gain) const {
    const Vec all = lit_layer + triple(Channel::lamp_red) + triple(Channel::background_red);
    return about_srgb(mix(all * gain, grey(catcher_light), (*this)[Channel::catcher_cover]));
  }
  RAYTRACE_INLINE Vec shown(float gain) const { return shown(lit(), unshadowed(), gain); }
};

/// `read(channel)` gives the film's value, or zero.
template <class Read>
RAYTRACE_INLINE Pixel pixel_from(Read read) {
  Pixel pixel;
  for (Float& mean : pixel.means) mean = 0;
  for (int i = 0; i <= static_cast<int>(Channel::intensity); ++i)
    pixel.means[i] = read(static_cast<Channel>(i));
  const Vec lit = pixel.triple(Channel::red);
  const Vec indirect = lit * unpacked(read(Channel::indirect_share));
  pixel.set(Channel::red, lit - indirect);
  pixel.set(indirect_red, indirect);
  pixel.set(rough_albedo_red, unpacked_albedo(read(Channel::guide_albedo)));
  pixel.set(rough_normal_x, unpacked_normal(read(Channel::guide_normal)));
  return pixel;
}

struct Signals {
  Vec of[signal_count];

  RAYTRACE_INLINE explicit Signals(const Pixel& pixel) {
    // A colour that a surface hardly reflects tells little of the light, so the other colours stand in.
    constexpr float faint = 0.01F;
    const Float cover = pixel.lit_cover();
    const Float per_cover = keep(cover > 0, 1 / cover);
    const Vec albedo = of[albedo_signal] = pixel.triple(rough_albedo_red) * per_cover;
    const Vec per_albedo = ratio(grey(per_cover), albedo + grey(faint));
    const Float fill = faint / (mean_of(albedo) + faint / 8);
    const auto arriving = [&](const Vec& light) {
      return (light + grey(mean_of(light) * fill)) * per_albedo;
    };
    of[direct_signal] = arriving(pixel.triple(Channel::red));
    of[indirect_signal] = arriving(pixel.triple(indirect_red));
    of[catcher_signal] = grey(pixel.unshadowed());
  }
};

}  // namespace raytrace::RAYTRACE_ISA
