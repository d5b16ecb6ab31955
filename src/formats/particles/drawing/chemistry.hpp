// Which particles are bonded.
#pragma once

#include "formats/particles/survey/survey.hpp"
#include "style.hpp"

namespace raytrace::particles {

/// The file's own, or else by distance. The frame must not be painted yet.
std::vector<Bond> bonds_of(const Frame& frame, const Survey& survey, const ParticleStyle& style,
                           bool is_crystal);

}  // namespace raytrace::particles
