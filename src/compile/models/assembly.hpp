#pragma once

#include "model.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// Makes models of the scene's definitions, of its large meshes, and of its own shapes if they are many. Only
/// the top is in `space`, the camera's. The objects are numbered. The result refers to the scene and grounds.
World assemble(const Scene& scene, std::span<const Ground> grounds, const Space& space,
               const TableStore& store);

}  // namespace raytrace
