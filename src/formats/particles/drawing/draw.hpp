#pragma once

#include "formats/particles/frame/frame.hpp"
#include "formats/particles/survey/survey.hpp"
#include "style.hpp"

namespace raytrace::particles {

/// Turns a frame into shapes and marks, as `ParticleFile::add_frame` describes.
Drawn draw_frame(Frame frame, const Survey& survey, const ParticleStyle& style, Scene& scene, Group& group);

}  // namespace raytrace::particles
