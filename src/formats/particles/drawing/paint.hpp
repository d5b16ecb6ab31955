// Gives particles their colours.
#pragma once

#include "formats/particles/frame/elements.hpp"
#include "formats/particles/frame/frame.hpp"
#include "formats/particles/survey/survey.hpp"
#include "legend.hpp"
#include "style.hpp"

namespace raytrace::particles {

/// Whether the style sends the frame's shades through a colour map, and does not treat them as names.
bool uses_color_map(const Frame& frame, const Survey& survey, const ParticleStyle& style);

/// Whether the user's name for a type, element or other category means this value.
bool names_value(std::string_view name, double value, Element element);

/// Appends the materials that the frame needs, and makes each `look.material` an index into them.
Legend paint(Frame& frame, const Survey& survey, const ParticleStyle& style,
             std::vector<Material>& materials);

}  // namespace raytrace::particles
