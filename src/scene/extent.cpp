#include "extent.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "solid.hpp"

namespace raytrace {

double even_scale(const Placement& placement) {
  const glm::dmat3 axes(placement);
  const glm::dmat3 products = glm::transpose(axes) * axes;
  const glm::dmat3 error = products - glm::dmat3(products[0][0]);
  const double distortion = glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]);
  return distortion < 1e-9 * products[0][0] ? std::sqrt(products[0][0]) : 0;
}

Bounds bounds_of(Shape::Form form) {
  const Shape::Traits traits = Shape::traits_of(form);
  return {glm::make_vec3(traits.low.data()), glm::make_vec3(traits.high.data())};
}

Bounds bounds_of(const Mesh& mesh) {
  Bounds bounds;
  for_each_used_position(mesh, [&](const glm::dvec3& position) { bounds.add(position); });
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

Extents::Extents(const Scene& scene) : scene_(scene), groups_(scene.groups.size()) { measure(scene.world); }

std::size_t Extents::size_of(const Group& group) {
  return group.spheres.size() + group.shapes.size() + group.meshes.size() + 2 * group.instances.size();
}

/// Finds the bounds of the group's meshes and of the groups that it places.
void Extents::measure(const Group& group) {
  for (const PlacedMesh& placed : group.meshes) {
    if (!meshes_.contains(placed.mesh.get())) meshes_[placed.mesh.get()] = {bounds_of(*placed.mesh), &placed};
  }
  for (const Instance& instance : group.instances) {
    if (groups_[instance.group]) continue;
    const Group& inner = scene_.groups[instance.group];
    measure(inner);
    auto& parts = groups_[instance.group].emplace();
    for (std::size_t i = 0; i < size_of(inner); ++i) {
      const std::optional<Extent> extent = at(inner, i);
      if (!extent) continue;
      GroupPart& part = parts[extent->is_lamp ? 1 : 0];
      part.bounds.add(extent->bounds());
      part.is_glossy |= extent->is_glossy;
      if (extent->cloudy) part.cloudy = extent->cloudy;
    }
    if (inner.solid.empty()) continue;
    const Bounds whole = SolidBounds(inner).finite();
    for (GroupPart& part : parts) part.bounds = part.bounds.within(whole);
  }
}

std::optional<Extent> Extents::at(const Group& group, std::size_t index) const {
  if (index < group.spheres.size()) {
    const Sphere& sphere = group.spheres[index];
    return dressed({sphere.center, glm::dmat3(0), sphere.radius}, {&sphere.look, 1});
  }
  index -= group.spheres.size();
  if (index < group.shapes.size()) {
    const Shape& shape = group.shapes[index];
    return dressed(Extent::of(bounds_of(shape.form), shape.placement), {&shape.look, 1});
  }
  index -= group.shapes.size();
  if (index < group.meshes.size()) {
    const PlacedMesh& placed = group.meshes[index];
    const KnownMesh& known = meshes_.at(placed.mesh.get());
    if (known.bounds.empty()) return std::nullopt;
    if (placed.faces_camera) {
      const Extent own = Extent::of(known.bounds, placement_of(placed));
      return dressed({placed.placement[3], glm::dmat3(0),
                      glm::distance(own.center, placed.placement[3]) + own.outer_radius()},
                     placed.looks);
    }
    Extent extent = dressed(Extent::of(known.bounds, placement_of(placed)), placed.looks);
    extent.mesh = known.first == &placed ? &placed : nullptr;
    return extent;
  }
  index -= group.meshes.size();
  const Instance& instance = group.instances[index / 2];
  const GroupPart& part = (*groups_[instance.group])[index % 2];
  if (part.bounds.empty()) return std::nullopt;
  Extent extent = Extent::of(part.bounds, instance.placement);
  extent.is_lamp = index % 2 == 1;
  extent.is_glossy = part.is_glossy;
  extent.cloudy = part.cloudy;
  return instance.material ? dressed(extent, std::array{Look{*instance.material, 0}}) : extent;
}

Extent Extents::dressed(Extent extent, std::span<const Look> looks) const {
  extent.is_lamp = true;
  extent.is_glossy = false;
  for (const Look& look : looks) {
    const Material& material = scene_.materials[look.material];
    extent.is_lamp &= material.is_lamp();
    if (is_cloudy(material)) extent.cloudy = look.material;
    extent.is_glossy |= material.specular + material.transparent + material.metal + material.coat > 0;
  }
  return extent;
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

double view_height_at(const Camera& camera, double depth) {
  return camera.orthographic ? camera.ortho_height.value()
                             : 2 * depth * std::tan(glm::radians(camera.fov / 2));
}

glm::dvec3 seen_from(const Camera& camera, const glm::dvec3& point) {
  const ViewAxes axes(camera.at.value() - camera.from.value(), camera.up);
  const glm::dvec3 seen = (point - camera.from.value()) * glm::dmat3(axes.right, axes.up, axes.forward);
  return {glm::dvec2(seen) / view_height_at(camera, seen.z), seen.z};
}

}  // namespace raytrace
