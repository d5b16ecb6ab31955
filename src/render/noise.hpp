// Judging how noisy pixels still are, as the eye will see them.
#pragma once

#include <array>

#include "raytrace/image/film.hpp"
#include "raytrace/render/tiles.hpp"
#include "sampling_plan.hpp"

namespace raytrace {

/// A value for each pixel of a tile, in rows of `tile_side`.
using TileValues = std::array<float, tile_pixels>;

/// A tile's pixels as they would be shown: clamped, and about sRGB.
using TileDisplay = std::array<TileValues, 3>;

void display_tile(const Film& film, const Rectangle& tile, float gain, TileDisplay& display);

/// Updates a pixel's variance from how far `added` samples moved its displayed value, after `before` samples.
/// Measuring the mean's own steps, not single samples, credits what stratified samples gain.
float updated_variance(float variance, float squared_step, float before, float added);

/// How many more samples each pixel is thought to need; zero if it is done.
/// A pixel also heeds its neighbours' noise: its own samples may all have missed a thin shadow or a caustic.
void samples_needed(const Film& film, const Rectangle& tile, const SamplingPlan& plan, TileValues& needed);

}  // namespace raytrace
