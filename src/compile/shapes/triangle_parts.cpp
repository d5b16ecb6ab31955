#include "triangle_parts.hpp"

#include <glm/matrix.hpp>

namespace raytrace {
namespace {

void add_face(Mesh& mesh, glm::vec3 corner, glm::vec3 u, glm::vec3 v) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), {corner, corner + u, corner + v, corner + u + v});
  mesh.uvs.insert(mesh.uvs.end(), {{0, 0}, {1, 0}, {0, 1}, {1, 1}});
  mesh.triangles.insert(mesh.triangles.end(), {glm::uvec3(0, 1, 2) + first, glm::uvec3(3, 2, 1) + first});
  mesh.triangle_uvs = mesh.triangles;
}

Mesh make_unit_mesh(Shape::Form form) {
  const glm::vec3 x(1, 0, 0);
  const glm::vec3 y(0, 1, 0);
  const glm::vec3 z(0, 0, 1);
  Mesh mesh;
  add_face(mesh, form == Shape::Form::box ? z : glm::vec3(0), x, y);
  if (form == Shape::Form::triangle) mesh.triangles.pop_back();
  if (form != Shape::Form::box) return mesh;
  add_face(mesh, x, -x, y);
  add_face(mesh, x + z, -z, y);
  add_face(mesh, glm::vec3(0), z, y);
  add_face(mesh, y + z, x, -z);
  add_face(mesh, glm::vec3(0), x, z);
  return mesh;
}

const Mesh& unit_mesh(Shape::Form form) {
  static_assert(forms_in(Shape::Family::triangles) == 3, "each form needs its mesh");
  static const Mesh triangle = make_unit_mesh(Shape::Form::triangle);
  static const Mesh quad = make_unit_mesh(Shape::Form::quad);
  static const Mesh box = make_unit_mesh(Shape::Form::box);
  return form == Shape::Form::box ? box : form == Shape::Form::quad ? quad : triangle;
}

bool mirrors(const Placement& placement) { return glm::determinant(glm::dmat3(placement)) < 0; }

}  // namespace

std::vector<TrianglePart> triangle_parts_of(const Contents& contents) {
  std::vector<TrianglePart> parts;
  std::size_t looks = 0;
  const auto add = [&](const Mesh& mesh, const Placement& placement, std::span<const Look> own,
                       Enclosure enclosure, bool is_paired, bool is_flat_shape) {
    enclosure.inside_out = enclosure.inside_out != mirrors(placement);
    parts.push_back({&mesh, contents.space(placement), own, enclosure, is_paired, is_flat_shape, looks});
    looks += own.size();
  };
  for (const Shape& shape : contents.shapes) {
    if (Shape::traits_of(shape.form).family != Shape::Family::triangles) continue;
    add(unit_mesh(shape.form), shape.placement, {&shape.look, 1}, {.is_sheet = shape.is_flat()},
        shape.form != Shape::Form::triangle, shape.is_flat());
  }
  for (const MeshContents& placed : contents.meshes)
    add(*placed.mesh, placed.placement, placed.looks, placed.enclosure, false, false);
  return parts;
}

}  // namespace raytrace
