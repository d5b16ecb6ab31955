#pragma once

#include "compile/shapes/contents.hpp"

namespace raytrace {

/// The planes, and the spheres that it takes out of the world to be traced as planes are: those that the
/// camera is too close to for a centre and a radius to be precise, and those that are textured as ground.
std::vector<Ground> take_grounds(Scene& scene, const Space& space);

}  // namespace raytrace
