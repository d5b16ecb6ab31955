// What the module `oidn` offers: Open Image Denoise.
#pragma once

#include <span>

namespace raytrace {

/// Interleaved triples, top row first, all of one size.
struct NoisyImage {
  int width;
  int height;
  std::span<float> color;
  std::span<float> albedo;  ///< from 0 to 1
  std::span<float> normal;
};

/// Throws Error if the library cannot run on this machine.
void check_oidn(int threads);

/// Denoises the colour in place. Throws Error if the library fails.
void run_oidn(const NoisyImage& image, int threads);

}  // namespace raytrace
