#pragma once

#include <cstdint>
#include <vector>

namespace raytrace {

/// A picture as its file holds it: RGB triples, top row first. One of the two vectors is empty.
struct Bitmap {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> bytes;  ///< sRGB where it serves as a colour, else plain values out of 255
  std::vector<float> floats;        ///< linear, finite and not negative
};

}  // namespace raytrace
