#include "pieces.hpp"

#include "formats/round_shapes.hpp"

namespace raytrace::language {
namespace {

/// A material of the mesh, with its textures brought into the scene.
Material adopt(Material material, const std::shared_ptr<const Mesh>& mesh, Context& context) {
  if (mesh->textures.empty()) return material;
  auto& textures = context.builder.scene.textures;
  const auto [first, added] = context.mesh_textures.try_emplace(mesh, textures.size());
  if (added) textures.insert(textures.end(), mesh->textures.begin(), mesh->textures.end());
  for_each_texture_index(material, [offset = first->second](std::int32_t& index) {
    if (index != no_texture) index += offset;
  });
  return material;
}

Material stroke_material(const FileMesh& mesh, glm::uvec2 ends) {
  Material material = mesh.materials.front();
  if (material == Material{}) material.color = Color(0.2F);  // so thin a thing needs more contrast
  for_each_texture_index(material, [](std::int32_t& index) { index = no_texture; });
  material.vertex_alpha = false;
  if (std::exchange(material.vertex_colors, false))
    (material.color == Color(0) ? material.glow : material.color) *=
        Color(mesh.colors[ends.x] + mesh.colors[ends.y]) / 2.0F;
  return material;
}

}  // namespace

void add_mesh(const std::shared_ptr<const Mesh>& mesh, const Placement& placement,
              const MaterialValues& material, Context& context) {
  Builder& builder = context.builder;
  PlacedMesh placed{mesh, placement, {}};
  std::uint32_t object = builder.new_objects(mesh->materials.size());
  for (const Material& own : mesh->materials) {
    const Material resolved = material.resolve(adopt(own, mesh, context));
    placed.looks.push_back({builder.library.use(enlarged(resolved, placement)), object++});
  }
  builder.group().meshes.push_back(std::move(placed));
}

void add_strokes(const FileMesh& mesh, const Placement& placement, double size,
                 const MaterialValues& material, Builder& builder) {
  const double point_radius =
      size * std::min(0.015, 0.4 / std::sqrt(static_cast<double>(mesh.strokes.size())));
  const double line_radius = point_radius / 3;
  const std::uint32_t object = builder.new_objects(1);
  Group& group = builder.group();
  for (const glm::uvec2 ends : mesh.strokes) {
    const Look look{builder.library.use(material.resolve(stroke_material(mesh, ends))), object};
    const glm::dvec3 from = place(placement, mesh.origin + glm::dvec3(mesh.positions[ends.x]));
    const glm::dvec3 to = place(placement, mesh.origin + glm::dvec3(mesh.positions[ends.y]));
    group.spheres.push_back({from, ends.x == ends.y ? point_radius : line_radius, look});
    if (glm::distance(from, to) < line_radius) continue;
    group.spheres.push_back({to, line_radius, look});
    group.shapes.push_back({Shape::Form::cone, rod_placement(from, to, line_radius), 1, look});
  }
}

void add_lights(std::span<const model::Light> sources, const Transform& transform, double gain,
                Scene& scene) {
  for (auto [lamp, is_sun] : sources) {
    lamp.position = transform.point(lamp.position);
    lamp.direction = transform.direction(lamp.direction);
    lamp.light = static_cast<float>(
        std::min(lamp.light * gain * (is_sun ? 1 : std::pow(transform.mean_scale(), 2)), 1e30));
    if (is_sun) {
      scene.suns.push_back({-lamp.direction, lamp.color, lamp.light});
    } else {
      scene.point_lamps.push_back(lamp);
    }
  }
}

}  // namespace raytrace::language
