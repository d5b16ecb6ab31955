#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "raytrace/image/format.hpp"

namespace raytrace {

/// What a file shows: the picture, or a pass.
enum class Pass : std::uint8_t { intensity, depth, normal, albedo, object, picture };

/// In the order of `Pass`. The picture has no name.
constexpr std::array<std::string_view, 5> pass_names{"intensity", "depth", "normal", "albedo", "object"};

/// Whether the film must be rendered with `RenderOptions::guides`.
constexpr bool needs_guides(Pass pass) { return pass != Pass::picture && pass != Pass::intensity; }

enum class ToneMap : std::uint8_t { none, neutral, filmic };

/// In the order of `ToneMap`.
constexpr std::array<std::string_view, 3> tone_map_names{"none", "neutral", "filmic"};

/// Exposures lie within this many stops of zero.
constexpr float max_exposure = 64;

/// How a film becomes one image file.
struct Output {
  ImageFormat format = ImageFormat::png;
  Pass pass = Pass::picture;
  float exposure = 0;                ///< stops; only the 8-bit picture and intensity pass use it
  ToneMap tone_map = ToneMap::none;  ///< only the 8-bit picture uses it
  bool alpha = false;                ///< only the picture uses it; render with `RenderOptions::background`
};

}  // namespace raytrace
