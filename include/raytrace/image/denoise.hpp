#pragma once

#include "raytrace/image/film.hpp"

namespace raytrace {

/// Loads Open Image Denoise. Throws Error, with how to get it, if this build lacks it or it cannot be
/// loaded. Call it before rendering, and only when denoising is asked for.
void require_denoiser();

/// Smooths the noise out of the film's lit surfaces and caught shadows, in place. Render with
/// `RenderOptions::guides`. Several calls may run at once.
void denoise(Film& film);

}  // namespace raytrace
