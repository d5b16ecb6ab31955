// Open Image Denoise, loaded on first use: linking it would slow the start of every run.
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

/// Denoises the colour in place. Throws as `require_denoiser` does, or if the library fails.
void run_oidn(const NoisyImage& image);

}  // namespace raytrace
