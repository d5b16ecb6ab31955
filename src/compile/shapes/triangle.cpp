#include "compile/tables/pixels.hpp"
#include "tables.hpp"
#include "triangle_parts.hpp"

namespace raytrace {
namespace {

template <class ValueAt>
kernel::CornerRow<float> at_corners(const ValueAt& value) {
  return {stored(value(0)), stored(value(1)), stored(value(2))};
}

class Triangle {
 public:
  Triangle(const TrianglePart& part, std::size_t index, std::span<const float> areas)
      : part_(part),
        mesh_(*part.mesh),
        index_(index),
        areas_(areas),
        corners_{part.corner(index, 0), part.corner(index, 1), part.corner(index, 2)} {}

  const TrianglePart& part() const { return part_; }

  std::pair<glm::vec3, glm::vec3> bounds() const {
    return {glm::min(glm::min(corners_[0], corners_[1]), corners_[2]),
            glm::max(glm::max(corners_[0], corners_[1]), corners_[2])};
  }

  /// Of both sides.
  float area() const { return static_cast<float>(glm::length(area_vector())); }

  /// Along its longest edge, halfway to the third corner.
  Capsule capsule() const {
    const auto corner = [&](int which) { return corners_[which % 3]; };
    const auto length = [&](int edge) { return glm::distance(corner(edge), corner(edge + 1)); };
    const int edge = length(0) >= std::max(length(1), length(2)) ? 0 : length(1) >= length(2) ? 1 : 2;
    const glm::dvec3 along = (corner(edge + 1) - corner(edge)) / length(edge);
    const glm::dvec3 side = corner(edge + 2) - corner(edge);
    const glm::dvec3 across = (side - along * glm::dot(side, along)) / 2.0;
    return {corner(edge) + across, corner(edge + 1) + across, static_cast<float>(glm::length(across))};
  }

  kernel::TriangleRow<float> row() const {
    const glm::dvec3 normal = area_vector() / std::max(glm::length(area_vector()), 1e-300);
    return {at_corners([&](int which) { return corners_[which]; }), stored(normal),
            static_cast<float>(-glm::dot(normal, corners_[0]))};
  }

  kernel::LookRow<float> look() const {
    return look_row(part_.looks[part_.look_of(index_)], part_.enclosure.is_sheet, part_.enclosure.inside_out);
  }

  kernel::RankRow<float> rank() const {
    const std::size_t order = part_.first_look + part_.look_of(index_);
    return {areas_[order], static_cast<std::int32_t>(order) | (part_.is_flat_shape ? kernel::flat_rank : 0)};
  }

  kernel::CornerRow<float> normals() const {
    if (mesh_.triangle_normals.empty() || mesh_.triangle_normals[index_][0] == Mesh::missing) return {};
    const Placement& axes = part_.placement;
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    return at_corners([&](int which) {
      const glm::dvec3 normal = cofactors * glm::dvec3(mesh_.normals[mesh_.triangle_normals[index_][which]]);
      return normal / std::max(glm::length(normal), 1e-300);
    });
  }

  /// From the middle of the mesh, whose bounds are given.
  kernel::CornerRow<float> places(const Bounds& whole) const {
    return at_corners(
        [&](int which) { return (position(which) - whole.center()) * axis_lengths(part_.placement); });
  }

  kernel::CornerUvRow<float> uvs(const Bounds& whole) const {
    const bool given = !mesh_.triangle_uvs.empty() && mesh_.triangle_uvs[index_][0] != Mesh::missing;
    const auto [a, b, c] = at_corners([&](int which) {
      return glm::vec3(given ? mesh_.uvs[mesh_.triangle_uvs[index_][which]] : projected(which, whole), 0);
    });
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}};
  }

  kernel::CornerUvRow<float> second_uvs() const {
    if (mesh_.second_uvs.empty()) return {};
    const auto [a, b, c] = of_vertices(mesh_.second_uvs);
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}};
  }

  kernel::CornerColorRow<float> colors() const {
    const glm::vec4 white(1);
    const auto [a, b, c] = mesh_.colors.empty() ? std::array{white, white, white} : of_vertices(mesh_.colors);
    return {packed_color(a), packed_color(b), packed_color(c), packed_color({a.a, b.a, c.a})};
  }

 private:
  template <class Value>
  std::array<Value, 3> of_vertices(const BigVector<Value>& values) const {
    const glm::uvec3 vertices = mesh_.triangles[index_];
    return {values[vertices.x], values[vertices.y], values[vertices.z]};
  }
  glm::dvec3 area_vector() const { return glm::cross(corners_[1] - corners_[0], corners_[2] - corners_[0]); }
  glm::dvec3 position(int which) const { return mesh_.positions[mesh_.triangles[index_][which]]; }

  /// Where the corner lies on the side of the mesh's bounding cube that the triangle faces most.
  glm::vec2 projected(int which, const Bounds& whole) const {
    const glm::dvec3 half = whole.half();
    const glm::dvec3 p = (position(which) - whole.center()) / (2 * std::max({half.x, half.y, half.z})) + 0.5;
    const glm::dvec3 facing = glm::abs(glm::cross(position(1) - position(0), position(2) - position(0)));
    if (facing.y >= std::max(facing.x, facing.z)) return {p.x, 1 - p.z};
    return {facing.z >= facing.x ? p.x : 1 - p.z, p.y};
  }

  const TrianglePart& part_;
  const Mesh& mesh_;
  std::size_t index_;
  std::span<const float> areas_;
  std::array<glm::dvec3, 3> corners_;
};

class Triangles {
 public:
  explicit Triangles(const Contents& contents) : parts_(triangle_parts_of(contents)) {
    for (const TrianglePart& part : parts_) {
      starts_.push_back(starts_.back() + part.mesh->triangles.size());
      add_areas(part);
    }
  }

  std::span<const TrianglePart> parts() const { return parts_; }
  std::size_t size() const { return starts_.back(); }

  Triangle operator[](std::size_t i) const {
    const std::size_t part = std::upper_bound(starts_.begin(), starts_.end(), i) - starts_.begin() - 1;
    return {parts_[part], i - starts_[part], areas_};
  }

 private:
  /// Only ranks depend on them, so a sample of a large mesh's triangles will do.
  void add_areas(const TrianglePart& part) {
    const std::size_t count = part.mesh->triangles.size();
    const std::size_t step = count / 8192 | 1;
    areas_.resize(part.first_look + part.looks.size());
    for (std::size_t i = 0; i < count; i += step)
      areas_[part.first_look + part.look_of(i)] +=
          Triangle(part, i, {}).area() * static_cast<float>(step) / 2;
  }

  std::vector<TrianglePart> parts_;
  std::vector<std::size_t> starts_{0};
  std::vector<float> areas_;  ///< of each look
};

void add_patches_of(const TrianglePart& part, const LookTest& wanted, std::vector<Patch>& patches) {
  struct Piece {
    std::size_t first_patch;
    Bounds bounds;
  };
  std::vector<Piece> pieces(part.looks.size());
  // Boxes and quads are made of parallelograms, which sample as well as triangles and are half as many.
  for (std::size_t i = 0; i < part.mesh->triangles.size(); i += part.is_paired ? 2 : 1) {
    const Look& look = part.looks[part.look_of(i)];
    if (!wanted(look)) continue;
    const glm::dvec3 a = part.corner(i, 0);
    const glm::dvec3 u = part.corner(i, 1) - a;
    const glm::dvec3 v = part.corner(i, 2) - a;
    Piece& piece = pieces[part.look_of(i)];
    if (piece.bounds.empty()) piece.first_patch = patches.size();
    for (const glm::dvec3& corner : {a, a + u, a + v, part.is_paired ? a + u + v : a})
      piece.bounds.add(corner);
    patches.push_back(
        {part.is_paired ? kernel::quad_emitter : kernel::triangle_emitter, {u, v, glm::dvec3(0), a}, look});
  }
  for (const auto& [first_patch, bounds] : pieces) {
    if (bounds.empty()) continue;
    Patch& patch = patches[first_patch];
    patch.center =
        part.mesh->triangles.size() == 1 ? place(patch.placement, glm::dvec3(1.0 / 3)) : bounds.center();
  }
}

}  // namespace

template <>
kernel::Shapes<kernel::TriangleRow> ShapeKind<kernel::TriangleRow>::compile(const Contents& contents,
                                                                            const TableStore& store,
                                                                            Bounds& bounds) {
  const Triangles triangles(contents);
  bool smooth = false;
  bool colored = false;
  bool twice_mapped = false;
  std::unordered_map<const Mesh*, Bounds> mesh_bounds;
  for (const TrianglePart& part : triangles.parts()) {
    smooth |= !part.mesh->triangle_normals.empty();
    colored |= contents.textured && !part.mesh->colors.empty();
    twice_mapped |= contents.textured && !part.mesh->second_uvs.empty();
    if (contents.textured && !mesh_bounds.contains(part.mesh)) mesh_bounds[part.mesh] = bounds_of(*part.mesh);
  }
  return compile_tables<kernel::TriangleRow>(triangles, store, bounds, [&](auto& extras, std::size_t size) {
    const auto normals = store.storage.allocate(extras.normals, smooth ? size : 0);
    const auto uvs = store.storage.allocate(extras.uvs, contents.textured ? size : 0);
    const auto places = store.storage.allocate(extras.places, contents.textured ? size : 0);
    const auto colors = store.storage.allocate(extras.colors, colored ? size : 0);
    const auto second_uvs = store.storage.allocate(extras.second_uvs, twice_mapped ? size : 0);
    return [=, &mesh_bounds](const Triangle& triangle, std::size_t row) {
      if (normals) normals.set(row, triangle.normals());
      if (colors) colors.set(row, triangle.colors());
      if (second_uvs) second_uvs.set(row, triangle.second_uvs());
      if (!uvs) return;
      const Bounds& whole = mesh_bounds.at(triangle.part().mesh);
      uvs.set(row, triangle.uvs(whole));
      places.set(row, triangle.places(whole));
    };
  });
}

template <>
void ShapeKind<kernel::TriangleRow>::add_patches(const Contents& contents, const LookTest& wanted,
                                                 std::vector<Patch>& patches) {
  for (const TrianglePart& part : triangle_parts_of(contents)) {
    if (std::ranges::any_of(part.looks, wanted)) add_patches_of(part, wanted, patches);
  }
}

}  // namespace raytrace
