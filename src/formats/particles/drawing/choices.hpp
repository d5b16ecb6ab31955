// What a style leaves open is decided here.
#pragma once

#include "formats/particles/frame/elements.hpp"
#include "formats/particles/survey/survey.hpp"
#include "style.hpp"

namespace raytrace::particles {

/// Throws Error for a type or an element in the style that the file cannot have.
void check_names(const Frame& frame, const Survey& survey, const ParticleStyle& style);

/// What to draw.
struct Parts {
  bool cartoon, surface, isosurface, periodic, bonds;
};

/// `residues` counts those in strands.
Parts choose_parts(const Frame& frame, const Survey& survey, const ParticleStyle& style,
                   std::size_t residues);

double natural_radius(Element element, const Survey& survey, bool has_bonds);
/// Hides particles whose radius is zero.
void set_radii(Frame& frame, const Survey& survey, const ParticleStyle& style, bool has_bonds);

}  // namespace raytrace::particles
