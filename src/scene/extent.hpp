// How much room shapes take.
#pragma once

#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <limits>
#include <vector>

#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// `inner`, then `outer`.
inline Placement compose(const Placement& outer, const Placement& inner) {
  const glm::dmat3 axes(outer);
  return {axes * inner[0], axes * inner[1], axes * inner[2], axes * inner[3] + outer[3]};
}

inline glm::dvec3 place(const Placement& placement, const glm::dvec3& point) {
  return placement[0] * point.x + placement[1] * point.y + placement[2] * point.z + placement[3];
}

struct Bounds {
  glm::dvec3 low{std::numeric_limits<double>::infinity()};
  glm::dvec3 high{-std::numeric_limits<double>::infinity()};

  bool empty() const { return low.x > high.x; }
  glm::dvec3 center() const { return (low + high) / 2.0; }
  glm::dvec3 half() const { return (high - low) / 2.0; }
  void add(const glm::dvec3& point) { add({point, point}); }
  void add(const Bounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

/// Of the unit shape.
Bounds bounds_of(Shape::Form form);
/// Relative to the mesh's origin.
Bounds bounds_of(const Mesh& mesh);
/// The mesh's placement for its positions as they are stored.
Placement placement_of(const PlacedMesh& placed);

/// A box with any three half-axes, swept by a ball, that holds one shape, mesh or instance.
struct Extent {
  glm::dvec3 center{0};
  glm::dmat3 half_axes{0};
  double radius = 0;
  bool is_lamp = false;
  float gloss = 0;  ///< the highest of its materials
  const PlacedMesh* mesh = nullptr;

  static Extent of(const Bounds& bounds, const Placement& placement);

  /// How far it reaches from its centre along a unit vector.
  double reach(const glm::dvec3& along) const {
    const glm::dvec3 parts = glm::abs(along * half_axes);
    return parts.x + parts.y + parts.z + radius;
  }
  Bounds bounds() const;
  /// Of a ball around the centre that holds it.
  double outer_radius() const;
};

/// Visits the world's bounded shapes, meshes and instances.
void for_each_extent(const Scene& scene, const std::function<void(const Extent&)>& visit);

/// Unit vectors of a view. `up` may be parallel to `forward`.
struct ViewAxes {
  glm::dvec3 right, up, forward;

  ViewAxes(const glm::dvec3& heading, const glm::dvec3& upward);
};

}  // namespace raytrace
