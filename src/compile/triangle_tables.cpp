#include <glm/matrix.hpp>

#include "shape_tables.hpp"

namespace raytrace {
namespace {

/// One triangle of a part, with its corners turned to run anticlockwise.
class Triangle {
 public:
  Triangle(const TrianglePart& part, std::size_t index) : part_(part), mesh_(*part.mesh), index_(index) {}

  kernel::LookRow<float> look() const { return look_row(part_.looks[part_.part_of(index_)], part_.is_flat); }

  kernel::TriangleRow<float> corners() const {
    return at_corners([&](int which) { return part_.corner(index_, which); });
  }

  kernel::TriangleRow<float> normals() const {
    if (mesh_.triangle_normals.empty() || mesh_.triangle_normals[index_][0] == Mesh::missing) return {};
    const Placement& axes = part_.placement;
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    return at_corners([&](int which) {
      const glm::dvec3 normal = cofactors * glm::dvec3(mesh_.normals[mesh_.triangle_normals[index_][which]]);
      return normal / std::max(glm::length(normal), 1e-300);
    });
  }

  /// In scene units, from the middle of the shape.
  kernel::TriangleRow<float> places(double unit) const {
    const Placement& axes = part_.placement;
    const glm::dvec3 stretch =
        glm::dvec3(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])) * unit;
    return at_corners([&](int which) { return (position(which) - part_.bounds.center()) * stretch; });
  }

  kernel::CornerUvRow<float> uvs() const {
    const bool given = !mesh_.triangle_uvs.empty() && mesh_.triangle_uvs[index_][0] != Mesh::missing;
    const auto [a, b, c] = at_corners([&](int which) {
      return glm::vec3(given ? mesh_.uvs[mesh_.triangle_uvs[index_][which]] : projected(which), 0);
    });
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}};
  }

 private:
  glm::dvec3 position(int which) const { return mesh_.positions[mesh_.triangles[index_][which]]; }

  /// Where the corner lies on the side of the mesh's bounding cube that the triangle faces most.
  glm::vec2 projected(int which) const {
    const glm::dvec3 half = part_.bounds.half();
    const glm::dvec3 p =
        (position(which) - part_.bounds.center()) / (2 * std::max({half.x, half.y, half.z})) + 0.5;
    const glm::dvec3 facing = glm::abs(glm::cross(position(1) - position(0), position(2) - position(0)));
    if (facing.y >= std::max(facing.x, facing.z)) return {p.x, 1 - p.z};
    return {facing.z >= facing.x ? p.x : 1 - p.z, p.y};
  }

  template <class ValueAt>
  kernel::TriangleRow<float> at_corners(const ValueAt& value) const {
    return {stored(value(0)), stored(value(part_.inside_out ? 2 : 1)),
            stored(value(part_.inside_out ? 1 : 2))};
  }

  const TrianglePart& part_;
  const Mesh& mesh_;
  std::size_t index_;
};

class TriangleSource {
 public:
  TriangleSource(const Parts& parts, const TableContext& /*context*/) : parts_(parts.triangles) {
    for (const TrianglePart& part : parts_) starts_.push_back(starts_.back() + part.mesh->triangles.size());
  }

  Triangle operator[](std::size_t i) const {
    const std::size_t part = std::upper_bound(starts_.begin(), starts_.end(), i) - starts_.begin() - 1;
    return {parts_[part], i - starts_[part]};
  }

  std::size_t size() const { return starts_.back(); }
  kernel::TriangleRow<float> row(std::size_t i) const { return (*this)[i].corners(); }
  kernel::LookRow<float> look(std::size_t i) const { return (*this)[i].look(); }

  Box box(std::size_t i) const {
    const auto [a, b, c] = row(i);
    return Box::of(glm::min(glm::min(loaded(a), loaded(b)), loaded(c)),
                   glm::max(glm::max(loaded(a), loaded(b)), loaded(c)), i);
  }

 private:
  const std::vector<TrianglePart>& parts_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace

void compile_triangles(std::span<CompiledModel> models, const TableContext& context) {
  const auto is_textured = [&](std::uint32_t material) {
    return context.scene.materials[material].is_textured();
  };
  bool smooth = false;
  bool textured = false;
  std::size_t total = 0;
  for (const CompiledModel& model : models) {
    for (const TrianglePart& part : model.parts.triangles) {
      total += part.mesh->triangles.size();
      smooth |= !part.mesh->triangle_normals.empty();
      for (const Look& look : part.looks) textured |= is_textured(look.material);
    }
  }
  for (const Instance& instance : context.scene.world.instances)
    textured |= instance.material && is_textured(*instance.material);

  kernel::Geometry& geometry = context.geometry;
  const auto normals = context.storage.allocate(geometry.corner_normals, smooth ? total : 0);
  const auto uvs = context.storage.allocate(geometry.corner_uvs, textured ? total : 0);
  const auto places = context.storage.allocate(geometry.corner_places, textured ? total : 0);
  const auto fill_corners = [&](const TriangleSource& source, std::size_t triangle, std::size_t row) {
    if (normals) normals.set(row, source[triangle].normals());
    if (uvs) uvs.set(row, source[triangle].uvs());
    if (places) places.set(row, source[triangle].places(geometry.unit));
  };
  compile_kind<TriangleSource>(models, context, &kernel::Model::triangles, geometry.triangles, fill_corners);
}

}  // namespace raytrace
