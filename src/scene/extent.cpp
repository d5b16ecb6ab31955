#include "extent.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

namespace raytrace {
namespace {

/// All of a group's lamps, or all the rest.
struct GroupPart {
  Bounds bounds;
  float gloss = 0;
};

class Walker {
 public:
  explicit Walker(const Scene& scene) : scene_(scene), group_parts_(scene.groups.size()) {}

  void walk(const Group& group, const std::function<void(const Extent&)>& visit) {
    for (const Sphere& sphere : group.spheres)
      visit(dressed({sphere.center, glm::dmat3(0), sphere.radius}, {&sphere.look, 1}));
    for (const Shape& shape : group.shapes)
      visit(dressed(Extent::of(bounds_of(shape.form), shape.placement), {&shape.look, 1}));
    for (const PlacedMesh& placed : group.meshes) {
      const auto [known, is_new] = mesh_bounds_.try_emplace(placed.mesh.get());
      if (is_new) known->second = bounds_of(*placed.mesh);
      if (known->second.empty()) continue;
      Extent extent = dressed(Extent::of(known->second, placement_of(placed)), placed.looks);
      extent.mesh = is_new ? &placed : nullptr;
      visit(extent);
    }
    for (const Instance& instance : group.instances) {
      for (const bool lamps : {false, true}) {
        const GroupPart& part = parts_of(instance.group)[lamps ? 1 : 0];
        if (part.bounds.empty()) continue;
        Extent extent = Extent::of(part.bounds, instance.placement);
        extent.is_lamp = lamps;
        extent.gloss = part.gloss;
        visit(instance.material ? dressed(extent, std::array{Look{*instance.material, 0}}) : extent);
      }
    }
  }

 private:
  using GroupParts = std::array<GroupPart, 2>;  ///< the rest, and the lamps

  const GroupParts& parts_of(std::uint32_t group) {
    if (group_parts_[group]) return *group_parts_[group];
    GroupParts parts;
    walk(scene_.groups[group], [&](const Extent& extent) {
      GroupPart& part = parts[extent.is_lamp ? 1 : 0];
      part.bounds.add(extent.bounds());
      part.gloss = std::max(part.gloss, extent.gloss);
    });
    return group_parts_[group].emplace(parts);
  }

  Extent dressed(Extent extent, std::span<const Look> looks) const {
    extent.is_lamp = true;
    extent.gloss = 0;
    for (const Look& look : looks) {
      extent.is_lamp &= scene_.materials[look.material].is_lamp();
      extent.gloss = std::max(extent.gloss, scene_.materials[look.material].gloss());
    }
    return extent;
  }

  const Scene& scene_;
  std::vector<std::optional<GroupParts>> group_parts_;
  std::unordered_map<const Mesh*, Bounds> mesh_bounds_;
};

}  // namespace

Bounds bounds_of(Shape::Form form) {
  switch (form) {
    case Shape::Form::triangle:
    case Shape::Form::quad: return {{0, 0, 0}, {1, 1, 0}};
    case Shape::Form::disk: return {{-1, -1, 0}, {1, 1, 0}};
    case Shape::Form::box: return {{0, 0, 0}, {1, 1, 1}};
    case Shape::Form::cone: return {{-1, -1, 0}, {1, 1, 1}};
    default: return {{-1, -1, -1}, {1, 1, 1}};
  }
}

Bounds bounds_of(const Mesh& mesh) {
  Bounds bounds;
  for (const glm::vec3& position : mesh.positions) bounds.add(glm::dvec3(position));
  return bounds;
}

Placement placement_of(const PlacedMesh& placed) {
  Placement placement = placed.placement;
  placement[3] = place(placement, placed.mesh->origin);
  return placement;
}

Extent Extent::of(const Bounds& bounds, const Placement& placement) {
  const glm::dvec3 half = bounds.half();
  return {place(placement, bounds.center()),
          {placement[0] * half.x, placement[1] * half.y, placement[2] * half.z}};
}

Bounds Extent::bounds() const {
  const glm::dvec3 half = glm::abs(half_axes[0]) + glm::abs(half_axes[1]) + glm::abs(half_axes[2]) + radius;
  return {center - half, center + half};
}

double Extent::outer_radius() const {
  const auto& axes = half_axes;
  return radius +
         std::max({glm::length(axes[0] + axes[1] + axes[2]), glm::length(axes[0] + axes[1] - axes[2]),
                   glm::length(axes[0] - axes[1] + axes[2]), glm::length(axes[0] - axes[1] - axes[2])});
}

void for_each_extent(const Scene& scene, const std::function<void(const Extent&)>& visit) {
  Walker(scene).walk(scene.world, visit);
}

ViewAxes::ViewAxes(const glm::dvec3& heading, const glm::dvec3& upward) : forward(glm::normalize(heading)) {
  right = glm::cross(forward, glm::normalize(upward));
  if (glm::length(right) < 1e-9) {
    // Looking along `upward`, show what a camera on the +z side would after tilting that far.
    const glm::dvec3 across = std::abs(forward.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    right = across - forward * glm::dot(across, forward);
  }
  right = glm::normalize(right);
  up = glm::cross(right, forward);
}

}  // namespace raytrace
