#pragma once

#include "compile/compile.hpp"
#include "kernel/dispatch.hpp"
#include "lanes/math.hpp"
#include "raytrace/scene/defaults.hpp"
#include "support/catch.hpp"
#include "support/scene_text.hpp"

namespace raytrace::testing {

inline scalar::Vec lanes_of(const glm::vec3& a) { return {a.x, a.y, a.z}; }
inline glm::dvec3 plain(const scalar::Vec& a) { return {first(a.x), first(a.y), first(a.z)}; }

inline CompiledScene compiled(Scene scene) {
  apply_defaults(scene);
  return compile(std::move(scene), *kernel::usable_kernels().back());
}

}  // namespace raytrace::testing
