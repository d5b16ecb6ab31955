#include "parts.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "nudges.hpp"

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
  static const Mesh triangle = make_unit_mesh(Shape::Form::triangle);
  static const Mesh quad = make_unit_mesh(Shape::Form::quad);
  static const Mesh box = make_unit_mesh(Shape::Form::box);
  return form == Shape::Form::box ? box : form == Shape::Form::quad ? quad : triangle;
}

bool mirrors(const Placement& placement) { return glm::determinant(glm::dmat3(placement)) < 0; }

Placement nudged(const Shape& shape, const Space& space, double lift, const Material& material) {
  Placement placement = space(shape.placement);
  if (!shape.is_flat())
    return material.is_glass() ? swollen(placement, bounds_of(shape.form), shape.look.object) : placement;
  const glm::dvec3 normal = glm::normalize(glm::cross(placement[0], placement[1]));
  placement[2] = normal * glm::length(placement[0]);
  placement[3] += normal * lift;
  return placement;
}

}  // namespace

Parts parts_of(const Group& group, const Space& space, const glm::dvec3& eye,
               const std::vector<Material>& materials, bool scene_has_glass) {
  Parts parts{space, scene_has_glass, group.spheres, {}, {}};
  const std::vector<double> lifts = lifts_of(group.shapes, space, eye, materials);
  for (std::size_t i = 0; i < group.shapes.size(); ++i) {
    const Shape& shape = group.shapes[i];
    const Placement placement = nudged(shape, space, lifts[i], materials[shape.look.material]);
    const bool is_flat = shape.form == Shape::Form::triangle || shape.form == Shape::Form::quad;
    if (is_flat || shape.form == Shape::Form::box) {
      parts.triangles.push_back({&unit_mesh(shape.form),
                                 placement,
                                 {&shape.look, 1},
                                 bounds_of(shape.form),
                                 is_flat,
                                 mirrors(placement),
                                 shape.form != Shape::Form::triangle});
    } else {
      parts.quadrics.push_back({shape.form, placement, shape.top_radius, shape.look});
    }
  }
  for (const PlacedMesh& placed : group.meshes) {
    TrianglePart part{
        placed.mesh.get(), space(placement_of(placed)), placed.looks, bounds_of(*placed.mesh), false, false};
    // An instance may turn any mesh into glass.
    if (scene_has_glass && !part.bounds.empty()) {
      const Enclosure enclosure = enclosure_of(placed, materials);
      part.inside_out = enclosure.inside_out != mirrors(part.placement);
      part.is_flat = enclosure.is_sheet;
      if (std::ranges::all_of(placed.looks,
                              [&](const Look& look) { return materials[look.material].is_glass(); })) {
        part.placement = swollen(part.placement, part.bounds, placed.looks[0].object);
      }
    }
    parts.triangles.push_back(part);
  }
  return parts;
}

}  // namespace raytrace
