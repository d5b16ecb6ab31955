// Rearranging a scene, without changing its picture, into what the kernel traces.
#pragma once

#include <vector>

#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// Makes a mesh that is placed several times a group of its own, which its copies share. Splits a group's
/// meshes that glow in part, so that the rest can stay shared. Gives a mesh's parts of the same glass one
/// object, since together they enclose one solid.
void share_meshes(Scene& scene);

/// Copies of glass and of lamps need object numbers of their own, in the order of the statements. So
/// flattening makes room for them, and numbers the world's objects anew.
struct Copies {
  std::vector<std::int32_t> shifts;      ///< for each of the world's instances, added to its shapes' objects
  std::vector<Look> glass;               ///< of the instances, with the new numbers
  std::vector<std::int32_t> statements;  ///< the old number for each new one; empty if none changed
};

constexpr double max_instanced_lamp_pieces = 5e6;
constexpr double max_instanced_glass = 100e6;

/// Afterwards only the world has instances, and none holds a lamp, since light is sampled in world space.
/// Throws Error past the limits above.
Copies flatten_instances(Scene& scene);

}  // namespace raytrace
