// Boxes that touch what they hold, where those of `Extent` only hold it.
#pragma once

#include "extent.hpp"

namespace raytrace {

Bounds tight_bounds(const Shape& shape, const Placement& placement);

/// Once it has looked at very many vertices, it takes each further mesh or instance as the box around it.
class Measurer {
 public:
  explicit Measurer(const Scene& scene) : scene_(scene) {}

  Bounds of(const Mesh& mesh, const Placement& placement);
  Bounds of(const Group& group, const Placement& placement);

 private:
  template <class Measure>
  Bounds afford(const void* thing, std::size_t cost, const Placement& placement, const Measure& measure);

  const Scene& scene_;
  std::unordered_map<const void*, Bounds> boxes_;
  std::size_t spent_ = 0;
};

}  // namespace raytrace
