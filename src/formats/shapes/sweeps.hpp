// Closed meshes that a figure or a circle sweeps out. None strays from the true shape by more than the
// tolerance.
#pragma once

#include "outline.hpp"
#include "raytrace/scene/mesh.hpp"

namespace raytrace {

/// Around the y axis; the figure's x is the radius.
Mesh revolved(const Figure& figure, double tolerance);

/// From z = 0 to `depth`. With no depth it is a flat face.
Mesh extruded(std::span<const Figure> figures, double depth);

/// Around the origin.
Mesh rounded_box(glm::dvec3 size, double radius, double tolerance);

/// Each point has a radius as its w. If the last is the first again, the tube is a loop, and otherwise its
/// ends are flat. Its v runs from 0 to 1 over the points.
Mesh tube_along(std::span<const glm::dvec4> points, double tolerance);

}  // namespace raytrace
