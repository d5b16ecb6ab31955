#include "raytrace/render/compile/parts.hpp"

#include <algorithm>
#include <array>
#include <glm/matrix.hpp>
#include <set>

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

double reach_of(const Bounds& bounds, const Placement& placement) {
  const Bounds placed = Extent::of(bounds, placement).bounds();
  return glm::length(placed.center()) + glm::length(placed.half());
}

Placement swollen(const Placement& placement, const Bounds& bounds, std::uint32_t object) {
  const Bounds placed = Extent::of(bounds, placement).bounds();
  const glm::dvec3 furthest = glm::abs(placed.center()) + placed.half();
  Placement stretch(1);
  for (int axis = 0; axis < 3; ++axis) {
    // Only coordinates across a face blur it, so a wide, level sea rises no more than a glass of water.
    const double across = glm::dot(glm::abs(glm::normalize(placement[axis])), furthest);
    const double swelling = glass_swelling(std::max(across, std::min(glm::length(furthest), 1.0)), object);
    const double half = bounds.half()[axis] * glm::length(placement[axis]);
    const double growth = swelling / std::max(half, 100 * swelling);
    stretch[axis][axis] += growth;
    stretch[3][axis] = -growth * bounds.center()[axis];
  }
  return compose(placement, stretch);
}

/// The planes of the boxes' faces, rounded so that equal ones compare equal.
class BoxFaces {
 public:
  BoxFaces(const Group& group, const Space& space) {
    const auto is_quad = [](const Shape& shape) { return shape.form == Shape::Form::quad; };
    if (std::none_of(group.shapes.begin(), group.shapes.end(), is_quad)) return;
    for (const Shape& shape : group.shapes) {
      if (shape.form != Shape::Form::box) continue;
      const Placement box = space(shape.placement);
      for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 normal = glm::normalize(glm::cross(box[(axis + 1) % 3], box[(axis + 2) % 3]));
        feet_.insert(foot_of(box[3], normal));
        feet_.insert(foot_of(box[3] + box[axis], normal));
      }
    }
  }

  bool has(const glm::dvec3& point, const glm::dvec3& normal) const {
    return feet_.contains(foot_of(point, normal));
  }

 private:
  /// A plane's point nearest the origin.
  static std::array<double, 3> foot_of(const glm::dvec3& point, const glm::dvec3& normal) {
    const glm::dvec3 foot = glm::round(normal * glm::dot(point, normal) * 1e6);
    return {foot.x, foot.y, foot.z};
  }

  std::set<std::array<double, 3>> feet_;
};

Placement placed_shape(const Shape& shape, const Space& space, const Material& material,
                       const BoxFaces& faces) {
  Placement placement = space(shape.placement);
  const Bounds bounds = bounds_of(shape.form);
  if (bounds.half().z > 0)
    return material.is_glass() ? swollen(placement, bounds, shape.look.object) : placement;

  const glm::dvec3 normal = glm::normalize(glm::cross(placement[0], placement[1]));
  placement[2] = normal * glm::length(placement[0]);
  // Other quads and triangles may be walls, whose joints must stay shut.
  if (material.is_lamp() || material.is_glass() || shape.form == Shape::Form::disk ||
      faces.has(placement[3], normal)) {
    const double height = glm::dot(placement[3], normal);
    const double step =
        std::min(reach_of(bounds, placement), 8 * std::abs(height)) * 4 * kernel::surface_margin;
    placement[3] -= normal * std::copysign(step, height);
  }
  return placement;
}

}  // namespace

double glass_swelling(double reach, std::uint32_t object) {
  // Neighbours swell by different amounts, in case they share an outer face too.
  return reach * 4 * kernel::surface_margin * (2 + object % 4);
}

Parts parts_of(const Group& group, const Space& space, const std::vector<Material>& materials,
               bool scene_has_glass) {
  Parts parts{space, scene_has_glass, group.spheres, {}, {}};
  const BoxFaces faces(group, space);
  for (const Shape& shape : group.shapes) {
    const Placement placement = placed_shape(shape, space, materials[shape.look.material], faces);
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
