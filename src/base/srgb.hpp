// The transfer curve of IEC 61966-2-1.
#pragma once

#include <cmath>

namespace raytrace {

inline float srgb_to_linear(float coded) {
  return coded <= 0.04045F ? coded / 12.92F : std::pow((coded + 0.055F) / 1.055F, 2.4F);
}

inline float linear_to_srgb(float linear) {
  return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

/// The weights of Rec. 709.
inline float luminance(float red, float green, float blue) {
  return 0.2126F * red + 0.7152F * green + 0.0722F * blue;
}

}  // namespace raytrace
