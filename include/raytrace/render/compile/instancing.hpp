#pragma once

#include <vector>

#include "raytrace/scene/scene.hpp"

namespace raytrace {

constexpr double max_instanced_lamp_pieces = 20e6;

/// Rearranges the scene, without changing its picture, into what the kernel traces:
/// - only the world has instances, and no instance holds a lamp, since light is sampled in world space;
/// - a mesh that is placed several times is a group of its own, which its copies share.
/// Throws Error past the limit above.
void flatten_instances(Scene& scene);

}  // namespace raytrace
