// Judging which pixels are still too noisy.
#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "kernel/kernel.hpp"
#include "raytrace/render/tiles.hpp"
#include "sampling_plan.hpp"

namespace raytrace {

// A tile's pixels lie in rows of `tile_side`.
using TileValues = std::array<float, tile_pixels>;
using PixelSet = std::bitset<tile_pixels>;

/// In a pixel, and so small that first samples may miss it.
struct TinyLamp {
  int place;         ///< in its tile
  float samples;     ///< that it takes to meet it once
  float brightness;  ///< that it adds
};

/// What a tile's pixels still need. It follows from the scene and the film, so a checkpoint need not hold it.
struct Needs {
  bool is_known = false;
  PixelSet pixels;     ///< that are not done
  double samples = 0;  ///< about how many more they will take
  std::vector<TinyLamp> tiny_lamps;
};

/// What a first round tells of some pixels.
struct Forecast {
  std::vector<float> grain, smear;  ///< see `kernel::TileErrors`
  std::uint64_t rays = 0;
};

/// One thread's memory for judging pixels.
class NoiseMeter {
 public:
  NoiseMeter(const kernel::FilmKernel& kernel, const SamplingPlan& plan) : kernel_(kernel), plan_(plan) {}

  /// Sets `pixels` and `samples`.
  void judge(const kernel::FilmPlanes& film, const Rectangle& tile, Needs& needs);
  /// For a film no larger than a tile; without the rays.
  Forecast forecast(const kernel::FilmPlanes& film);

 private:
  void estimate(const kernel::FilmPlanes& film, const Rectangle& tile);
  TileValues samples_wanted(const Rectangle& tile, const TileValues& samples,
                            const Allowance& grain_allowed) const;

  const kernel::FilmKernel& kernel_;
  const SamplingPlan& plan_;

  BigVector<float> scratch_;
  kernel::TileErrors errors_{};
};

}  // namespace raytrace
