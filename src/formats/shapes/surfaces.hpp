// Meshes of formulas, which any thread may call. A `fineness` is the most that the mesh may stray, as a share
// of its own size. Both throw Error.
#pragma once

#include <functional>

#include "raytrace/scene/mesh.hpp"
#include "scene/extent.hpp"

namespace raytrace {

/// For u and v from 0 to 1, which are also its UVs. It starts from a grid of `cells`, and adds lines where
/// the surface bends.
Mesh parametric_mesh(const std::function<glm::dvec3(glm::dvec2)>& point_at, glm::ivec2 cells,
                     double fineness);

using Field = std::function<double(const glm::dvec3&)>;

/// Around where the field is negative within the box, with about this many cells along its longest side. It
/// is closed, and may have no triangles.
Mesh contour_mesh(const Field& field, const Bounds& box, int cells);

/// The same, with as many cells as it takes.
Mesh implicit_mesh(const Field& field, const Bounds& box, double fineness);

}  // namespace raytrace
