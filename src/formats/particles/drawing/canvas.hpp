#pragma once

#include "formats/particles/frame/frame.hpp"
#include "formats/round_shapes.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::particles {

/// Where a painted frame's shapes go.
struct Canvas {
  Scene& scene;
  Group& group;

  Color color_of(const Sphere& atom) const { return scene.materials[atom.look.material].color; }

  /// For a new object.
  Look look_of(Material material) {
    material.coat = std::max(material.coat, 0.0F);  // an automatic one would cost a mesh as much time again
    scene.materials.push_back(material);
    return {static_cast<std::uint32_t>(scene.materials.size() - 1), ++scene.object_count};
  }

  void add_rod(const glm::dvec3& from, const glm::dvec3& to, double radius, Look look) {
    if (glm::distance(from, to) <= radius * 1e-6) return;
    group.shapes.push_back({Shape::Form::cone, rod_placement(from, to, radius), 1, look});
  }

  /// The mesh's own colours, if it has any, take the place of the material's.
  void add_mesh(Mesh mesh, Material material, const Placement& placement = Placement(1)) {
    if (mesh.triangles.empty()) return;
    material.vertex_colors = !mesh.colors.empty();
    if (material.vertex_colors) material.color = Color(1);
    group.meshes.push_back({std::make_shared<const Mesh>(std::move(mesh)), placement, {look_of(material)}});
  }
};

}  // namespace raytrace::particles
