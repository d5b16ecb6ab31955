// How much of a pixel each layer of the film takes.
#pragma once

#include <span>

#include "raytrace/image/film.hpp"

namespace raytrace {

/// A cover below this is rounding error. Dividing by a cover means dividing by at least this.
constexpr float least_cover = 1e-5F;

/// The share of each pixel in row `y` that is neither a lamp nor the background.
void read_lit_cover(const Film& film, int y, std::span<float> cover);

/// The share of each pixel in row `y` that a shadow catcher turns black. The film must have a catcher.
void read_shade(const Film& film, int y, std::span<float> shade);

}  // namespace raytrace
