// Numbering the objects. Each copy of a glass solid or a lamp needs a number of its own, and glass needs them
// in the order of the statements.
#pragma once

#include <vector>

#include "raytrace/scene/scene.hpp"

namespace raytrace {

constexpr double max_instanced_objects = 100e6;

struct Objects {
  std::vector<std::int32_t> statements;  ///< the old number for each new one; empty if none changed
  std::vector<std::int32_t> materials;   ///< of each that is glass; empty if none is
};

/// Afterwards an object's number is the sum of its own and those of the instances around it; an instance with
/// a material is one object. Within a definition, all but glass and lamps share the number 0. Throws Error
/// past the limit.
Objects number_objects(Scene& scene);

}  // namespace raytrace
