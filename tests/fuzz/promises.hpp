// The renderer trusts what the readers give it, so a result that breaks its header's promises is a finding.
#pragma once

#include <stdexcept>
#include <string>

#include "raytrace/scene/scene.hpp"

namespace raytrace::fuzz {

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("broken promise: ") + promise);
}

void check(const Bitmap& bitmap);
void check(const Mesh& mesh);
void check(const Scene& scene);

}  // namespace raytrace::fuzz
