// How much room shapes take.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <limits>
#include <span>
#include <unordered_map>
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

/// The factor by which a placement scales all lengths, or zero if it distorts them.
double even_scale(const Placement& placement);

inline glm::dvec3 axis_lengths(const Placement& placement) {
  return {glm::length(placement[0]), glm::length(placement[1]), glm::length(placement[2])};
}

/// 0, 1 or 2.
inline int nearest_axis(const glm::dvec3& direction) {
  const glm::dvec3 size = glm::abs(direction);
  return size.y >= std::max(size.x, size.z) ? 1 : size.z >= size.x ? 2 : 0;
}

struct Bounds {
  glm::dvec3 low{std::numeric_limits<double>::infinity()};
  glm::dvec3 high{-std::numeric_limits<double>::infinity()};

  static Bounds endless() { return {Bounds().high, Bounds().low}; }

  bool empty() const { return low.x > high.x; }
  /// What the two have in common.
  Bounds within(const Bounds& other) const {
    const Bounds common{glm::max(low, other.low), glm::min(high, other.high)};
    return glm::any(glm::greaterThan(common.low, common.high)) ? Bounds() : common;
  }
  glm::dvec3 center() const { return (low + high) / 2.0; }
  glm::dvec3 half() const { return (high - low) / 2.0; }
  void add(const glm::dvec3& point) { add({point, point}); }
  void add(const Bounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

template <class Visit>
void for_each_used_position(const Mesh& mesh, const Visit& visit) {
  std::vector<std::uint8_t> used(mesh.positions.size());
  for (const glm::uvec3& corners : mesh.triangles) used[corners.x] = used[corners.y] = used[corners.z] = 1;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i] != 0) visit(mesh.positions[i]);
  }
}

/// Of the unit shape.
Bounds bounds_of(Shape::Form form);
/// Of its triangles, relative to the mesh's origin.
Bounds bounds_of(const Mesh& mesh);
/// The mesh's placement for its positions as they are stored.
Placement placement_of(const PlacedMesh& placed);

/// Glass that scatters light inside and, unlike fog, has a surface.
inline bool is_cloudy(const Material& material) {
  return material.is_glass() && material.scatter_distance > 0 && material.ior != 1;
}

/// A box with any three half-axes, swept by a ball, that holds one shape, mesh or instance.
struct Extent {
  glm::dvec3 center{0};
  glm::dmat3 half_axes{0};
  double radius = 0;
  bool is_lamp = false;
  bool is_glossy = false;                    ///< some of it mirrors light or lets it through
  std::optional<std::uint32_t> cloudy = {};  ///< one of its materials that `is_cloudy`
  const PlacedMesh* mesh = nullptr;  ///< the mesh that it holds, the first time that the world places it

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

/// Those of the world's bounded shapes, meshes and instances. Threads may share one.
class Extents {
 public:
  explicit Extents(const Scene& scene);

  /// Calls `visit(extent)` for each in a part of the list, which is `size()` long.
  template <class Visit>
  void for_each(std::size_t first, std::size_t last, const Visit& visit) const {
    for (std::size_t i = first; i < last; ++i) {
      if (const std::optional<Extent> extent = at(scene_.world, i)) visit(*extent);
    }
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each(0, size(), visit);
  }
  std::size_t size() const { return size_of(scene_.world); }

 private:
  /// All of a group's lamps, or all the rest. An instance has an extent for each.
  struct GroupPart {
    Bounds bounds;
    bool is_glossy = false;
    std::optional<std::uint32_t> cloudy;
  };
  struct KnownMesh {
    Bounds bounds;
    const PlacedMesh* first;
  };

  static std::size_t size_of(const Group& group);
  void measure(const Group& group);
  std::optional<Extent> at(const Group& group, std::size_t index) const;
  Extent dressed(Extent extent, std::span<const Look> looks) const;

  const Scene& scene_;
  std::unordered_map<const Mesh*, KnownMesh> meshes_;
  std::vector<std::optional<std::array<GroupPart, 2>>> groups_;  ///< the rest, and the lamps
};

/// Unit vectors of a view. `up` may be parallel to `forward`.
struct ViewAxes {
  glm::dvec3 right, up, forward;

  ViewAxes(const glm::dvec3& heading, const glm::dvec3& upward);
};

/// How many scene units the picture is high, at a depth in front of a camera that is framed.
double view_height_at(const Camera& camera, double depth);
/// Right of and above the picture's middle, in its heights, and then the depth.
glm::dvec3 seen_from(const Camera& camera, const glm::dvec3& point);

}  // namespace raytrace
