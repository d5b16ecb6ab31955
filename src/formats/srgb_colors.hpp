// Files and people give colours in sRGB, and a scene holds them linear.
#pragma once

#include <cstdint>

#include "base/srgb.hpp"
#include "raytrace/scene/material.hpp"

namespace raytrace {

/// From channels between 0 and 1.
inline Color from_srgb(glm::vec3 coded) {
  return {srgb_to_linear(coded.r), srgb_to_linear(coded.g), srgb_to_linear(coded.b)};
}

/// The channels of 0xRRGGBB, between 0 and 1 and still in sRGB.
inline glm::vec3 channels_of(std::uint32_t hex) {
  return glm::vec3(hex >> 16, hex >> 8 & 0xFF, hex & 0xFF) / 255.0F;
}

inline Color from_hex(std::uint32_t hex) { return from_srgb(channels_of(hex)); }

}  // namespace raytrace
