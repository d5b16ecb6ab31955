#include "tone_map.hpp"

#include <algorithm>

#include "layers.hpp"

namespace raytrace {
namespace {

struct Rgb {
  float r, g, b;
};

/// Khronos PBR Neutral, from the equations of its specification.
[[gnu::always_inline]] inline Rgb neutral(Rgb in) {
  constexpr float fresnel = 0.04F;
  constexpr float knee = 0.8F - fresnel;
  constexpr float desaturation = 0.15F;
  const float least = std::min(std::min(in.r, in.g), std::min(in.b, 2 * fresnel));
  const float offset = least - least * least * (1 / (4 * fresnel));
  // At the knee the compression is the identity, so darker colours need no branch of their own.
  const float peak = std::max(std::max(std::max(in.r, in.g), in.b) - offset, knee);
  const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
  const float kept = 1 / (desaturation * (peak - new_peak) + 1);
  const float scale = new_peak / peak * kept;
  const float white = new_peak * (1 - kept);
  return {(in.r - offset) * scale + white, (in.g - offset) * scale + white, (in.b - offset) * scale + white};
}

/// Stephen Hill's fit of the ACES rendering and sRGB output transforms.
[[gnu::always_inline]] inline Rgb filmic(Rgb in) {
  const auto curve = [](float light) {
    const float v = 1.5F * light;  // keeps middle grey where it is without a tone map
    return (v * (v + 0.0245786F) - 0.000090537F) / (v * (0.983729F * v + 0.432951F) + 0.238081F);
  };
  const float r = curve(0.59719F * in.r + 0.35458F * in.g + 0.04823F * in.b);
  const float g = curve(0.07600F * in.r + 0.90834F * in.g + 0.01566F * in.b);
  const float b = curve(0.02840F * in.r + 0.13383F * in.g + 0.83777F * in.b);
  return {1.60475F * r - 0.53108F * g - 0.07367F * b, -0.10208F * r + 1.10813F * g - 0.00605F * b,
          -0.00327F * r - 0.07276F * g + 1.07602F * b};
}

/// Inlined with its map into each version of the caller, as only a loop without calls is vectorised.
template <ToneMap Kind>
[[gnu::always_inline]] inline void map_layer(ColorRow& color, const float* cover) {
  constexpr float blinding = 1e9F;  // white under every map, and its square is still a float
  float* red = color[0].data();
  float* green = color[1].data();
  float* blue = color[2].data();
  for (std::size_t x = 0; x < color[0].size(); ++x) {
    const float share = bounded(cover[x], least_cover, 1);
    const auto own = [scale = 1 / share](float value) { return bounded(value * scale, 0, blinding); };
    const Rgb in{own(red[x]), own(green[x]), own(blue[x])};
    const Rgb mapped = Kind == ToneMap::neutral ? neutral(in) : filmic(in);
    red[x] = bounded(mapped.r, 0, 1) * share;
    green[x] = bounded(mapped.g, 0, 1) * share;
    blue[x] = bounded(mapped.b, 0, 1) * share;
  }
}

void clamp_layer(ColorRow& color, const float* cover) {
  for (std::vector<float>& values : color) {
    for (std::size_t x = 0; x < values.size(); ++x) values[x] = bounded(values[x], 0, cover[x]);
  }
}

/// Clang can call a function with several versions only from its own file.
RAYTRACE_WIDE_LOOPS void map_by_kind(ToneMap tone_map, ColorRow& color, const float* cover) {
  switch (tone_map) {
    case ToneMap::none: return clamp_layer(color, cover);
    case ToneMap::neutral: return map_layer<ToneMap::neutral>(color, cover);
    case ToneMap::filmic: return map_layer<ToneMap::filmic>(color, cover);
  }
}

}  // namespace

void tone_map_layer(ToneMap tone_map, ColorRow& color, const float* cover) {
  map_by_kind(tone_map, color, cover);
}

}  // namespace raytrace
