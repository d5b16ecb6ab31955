#include "measure.hpp"

#include <algorithm>

#include "solid.hpp"

namespace raytrace {

Bounds tight_bounds(const Shape& shape, const Placement& placement) {
  const Placement axes = compose(placement, shape.placement);
  if (Shape::traits_of(shape.form).family != Shape::Family::quadrics)
    return Extent::of(bounds_of(shape.form), axes).bounds();
  const glm::dvec3 rim2 = axes[0] * axes[0] + axes[1] * axes[1];
  const glm::dvec3 reach = glm::sqrt(shape.form == Shape::Form::ball ? rim2 + axes[2] * axes[2] : rim2);
  Bounds bounds{axes[3] - reach, axes[3] + reach};
  if (shape.form == Shape::Form::cone) {
    const glm::dvec3 top = axes[3] + axes[2];
    bounds.add({top - reach * shape.top_radius, top + reach * shape.top_radius});
  }
  return bounds;
}

template <class Measure>
Bounds Measurer::afford(const void* thing, std::size_t cost, const Placement& placement,
                        const Measure& measure) {
  constexpr std::size_t most = 20'000'000;
  if ((spent_ += cost) < most) return measure(placement);
  if (!boxes_.contains(thing)) boxes_.emplace(thing, measure(Placement(1)));
  return boxes_[thing].empty() ? Bounds{} : Extent::of(boxes_[thing], placement).bounds();
}

Bounds Measurer::of(const Mesh& mesh, const Placement& placement) {
  return afford(&mesh, mesh.positions.size(), placement, [&](const Placement& where) {
    Bounds bounds;
    const auto add = [&](const glm::dvec3& position) { bounds.add(place(where, mesh.origin + position)); };
    if (mesh.triangles.empty()) std::for_each(mesh.positions.begin(), mesh.positions.end(), add);
    for_each_used_position(mesh, add);
    return bounds;
  });
}

Bounds Measurer::of(const Group& group, const Placement& placement) {
  const std::size_t cost =
      group.spheres.size() + 8 * (group.shapes.size() + group.meshes.size() + group.instances.size());
  return afford(&group, cost, placement, [&](const Placement& where) {
    Bounds bounds;
    const glm::dvec3 reach = glm::sqrt(where[0] * where[0] + where[1] * where[1] + where[2] * where[2]);
    for (const auto& [center, radius, look] : group.spheres)
      bounds.add({place(where, center) - reach * radius, place(where, center) + reach * radius});
    for (const Shape& shape : group.shapes) bounds.add(tight_bounds(shape, where));
    for (const PlacedMesh& placed : group.meshes)
      bounds.add(of(*placed.mesh, compose(where, placed.placement)));
    for (const Instance& instance : group.instances)
      bounds.add(of(scene_.groups[instance.group], compose(where, instance.placement)));
    return group.solid.empty() ? bounds
                               : bounds.within(Extent::of(SolidBounds(group).finite(), where).bounds());
  });
}

}  // namespace raytrace
