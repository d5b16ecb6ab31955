#include "raytrace/scene/extent.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace raytrace {
namespace {

class Walker {
 public:
  explicit Walker(const Scene& scene) : scene_(scene) {
    for (const Group& group : scene.groups) {
      std::array<Bounds, 2> bounds;
      walk(group, [&](const Extent& extent) { bounds[extent.is_lamp ? 1 : 0].add(extent.bounds()); });
      group_bounds_.push_back(bounds);
    }
  }

  void walk(const Group& group, const std::function<void(const Extent&)>& visit) {
    const auto is_lamp = [&](const Look& look) { return scene_.materials[look.material].is_lamp(); };
    const auto visit_box = [&](const Bounds& bounds, const Placement& placement, bool lamp,
                               const PlacedMesh* mesh) {
      if (bounds.empty()) return;
      Extent extent = Extent::of(bounds, placement);
      extent.is_lamp = lamp;
      extent.mesh = mesh;
      visit(extent);
    };
    for (const Sphere& sphere : group.spheres)
      visit({sphere.center, glm::dmat3(0), sphere.radius, is_lamp(sphere.look)});
    for (const Shape& shape : group.shapes)
      visit_box(bounds_of(shape.form), shape.placement, is_lamp(shape.look), nullptr);
    for (const PlacedMesh& placed : group.meshes) {
      const auto [known, is_new] = mesh_bounds_.try_emplace(placed.mesh.get());
      if (is_new) known->second = bounds_of(*placed.mesh);
      visit_box(known->second, placement_of(placed),
                std::all_of(placed.looks.begin(), placed.looks.end(), is_lamp), is_new ? &placed : nullptr);
    }
    for (const Instance& instance : group.instances) {
      for (const bool lamps : {false, true}) {
        visit_box(group_bounds_[instance.group][lamps ? 1 : 0], instance.placement,
                  instance.material ? is_lamp({*instance.material, 0}) : lamps, nullptr);
      }
    }
  }

 private:
  const Scene& scene_;
  std::vector<std::array<Bounds, 2>> group_bounds_;  ///< of the rest, and of the lamps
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
