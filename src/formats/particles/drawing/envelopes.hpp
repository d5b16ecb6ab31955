// Surfaces around atoms.
#pragma once

#include "canvas.hpp"

namespace raytrace::particles {

/// The smooth outside of the atoms together, in their colours. Closed cavities are left out.
void draw_molecular_surface(std::span<const Sphere> atoms, const Material& material, Canvas& canvas);

/// The level whose surfaces hold most of a field. For one that changes sign, as an orbital does, its square
/// counts.
double natural_level(const Volume& volume);

/// Around where `sign` times the field exceeds the level.
void draw_isosurface(const Volume& volume, double sign, double level, const Material& material,
                     Canvas& canvas);

/// Around each atom that is a centre, the convex hull of those that it is bonded to.
void draw_polyhedra(const Frame& frame, std::span<const Bond> bonds, const std::vector<bool>& is_center,
                    const Material& material, Canvas& canvas);

}  // namespace raytrace::particles
