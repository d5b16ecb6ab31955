// Light meters. Each reads a bounded number of pixels, spread over the film.
#pragma once

#include <cstdint>

#include "raytrace/image/film.hpp"
#include "raytrace/image/output.hpp"

namespace raytrace {

/// The stops that show the film's lit surfaces well. A backdrop, lamps in view and pure black do not count.
/// Zero if nothing is lit.
float automatic_exposure(const Film& film);

enum class Brightness : std::uint8_t { fine, nearly_black, nearly_white };

/// Whether the picture, at the output's exposure, shows next to nothing.
Brightness judge_brightness(const Film& film, const Output& output);

}  // namespace raytrace
