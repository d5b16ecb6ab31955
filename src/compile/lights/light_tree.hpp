#pragma once

#include <glm/vec3.hpp>

#include "compile/tables/cache.hpp"
#include "kernel/data/lights.hpp"

namespace raytrace {

/// An emitter as the light tree sees it.
struct LightBounds {
  glm::vec3 low, high;
  double power;  ///< for a spot, as if it shone all around
  glm::vec3 beam;
  float cos_edge;
};

/// Returns the order in which the tree wants the emitters.
BigVector<std::uint32_t> compile_light_tree(const std::vector<LightBounds>& emitters, const TableStore& store,
                                            kernel::Lights& lights);

}  // namespace raytrace
