#pragma once

#include <cstdint>
#include <vector>

namespace raytrace {

/// A picture as its file holds it: RGB triples, top row first, in one of `bytes`, `floats` and `words`.
struct Bitmap {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> bytes;        ///< sRGB where it serves as a colour, else plain values out of 255
  std::vector<float> floats;              ///< linear, finite and not negative
  std::vector<std::uint16_t> words = {};  ///< as `bytes`, out of 65,535
  std::vector<std::uint8_t> alpha = {};   ///< one for each pixel; empty if all are opaque
};

}  // namespace raytrace
