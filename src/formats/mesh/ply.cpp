#include <array>
#include <cmath>
#include <limits>

#include "draft.hpp"
#include "formats/ply/reader.hpp"
#include "side_files.hpp"

namespace raytrace {
namespace {

using Names = std::initializer_list<std::string_view>;

/// The properties that make up a vector, if the element has them all.
template <int Size>
class Columns {
 public:
  Columns(const ply::Element& element, const std::array<Names, Size>& names) : present_(true) {
    for (int i = 0; i < Size; ++i) {
      const auto index = element.find(names[i]);
      present_ &= index.has_value();
      indices_[i] = index.value_or(0);
    }
  }

  explicit operator bool() const { return present_; }
  const ply::Property& property(const ply::Rows& rows) const { return rows.element->properties[indices_[0]]; }

  glm::vec<Size, double> read(const ply::Rows& rows, std::size_t row) const {
    glm::vec<Size, double> values;
    for (int i = 0; i < Size; ++i) values[i] = rows.value(row, indices_[i]);
    return values;
  }

 private:
  std::array<std::size_t, Size> indices_{};
  bool present_ = false;
};

Columns<3> color_columns(const ply::Element& element) {
  return {element,
          {Names{"red", "diffuse_red", "r"}, Names{"green", "diffuse_green", "g"},
           Names{"blue", "diffuse_blue", "b"}}};
}

class PlyMeshReader {
 public:
  explicit PlyMeshReader(Input& input) : path_(input.name()), reader_(input) {}

  Draft read(bool with_materials, SideFiles& side_files) {
    const ply::Element* vertices = reader_.header().find("vertex");
    if (vertices == nullptr) reader_.fail("the header has no 'vertex' element");
    vertex_count_ = vertices->count;
    for (const ply::Element& element : reader_.header().elements) {
      if (element.count > max_mesh_size)
        reader_.fail("the header announces " + past_limit("rows of '" + element.name + "'"));
    }
    if (with_materials) find_textures();

    reader_.read([&](const ply::Rows& rows) {
      if (rows.element == vertices) add_vertices(rows);
      if (rows.element->name == "face") add_faces(rows);
      if (rows.element->name == "tristrips") add_strips(rows);
    });

    Mesh& mesh = draft_.mesh;
    if (!mesh.normals.empty()) mesh.triangle_normals = mesh.triangles;
    if (!mesh.triangle_uvs.empty()) {
      mesh.triangle_uvs.resize(mesh.triangles.size(), glm::uvec3(Mesh::missing));
    } else if (!vertex_uvs_.empty()) {
      mesh.uvs = std::move(vertex_uvs_);
      mesh.triangle_uvs = mesh.triangles;
    }
    if (!draft_.triangle_colors.empty()) draft_.triangle_colors.resize(mesh.triangles.size(), glm::vec3(1));
    if (!textures_.empty() && !mesh.triangle_uvs.empty()) apply_textures(side_files);
    return std::move(draft_);
  }

 private:
  void find_textures() {
    for (const std::string_view comment : reader_.header().comments) {
      if (const auto name = texture_in_comment(comment)) textures_.emplace_back(path_, Line{}, *name);
    }
  }

  void apply_textures(SideFiles& side_files) {
    Mesh& mesh = draft_.mesh;
    mesh.materials.clear();
    for (const Reference& name : textures_) {
      const std::int32_t texture = add_texture(mesh, side_files.image(name));
      mesh.materials.push_back(texture == no_texture ? Material{}
                                                     : Material{.color = Color(1), .color_texture = texture});
    }
    mesh.triangle_parts.resize(mesh.triangles.size(), 0);
    if (mesh.textures.empty()) return;
    draft_.point_colors.clear();
    draft_.triangle_colors.clear();
  }

  template <class Vector>
  Vector finite(const ply::Rows& rows, std::size_t row, Vector values, const char* what) const {
    for (int i = 0; i < Vector::length(); ++i) {
      if (std::abs(values[i]) <= std::numeric_limits<float>::max()) continue;
      reader_.fail(rows, row, fmt::format("{} holds {}", what, values[i]));
    }
    return values;
  }

  glm::vec3 read_color(const ply::Rows& rows, std::size_t row, const Columns<3>& columns) const {
    return finite(rows, row, columns.read(rows, row), "the colour") / columns.property(rows).full_scale();
  }

  void add_vertices(const ply::Rows& rows) {
    const ply::Element& element = *rows.element;
    const Columns<3> position(element, {Names{"x"}, Names{"y"}, Names{"z"}});
    const Columns<3> normal(element,
                            {Names{"nx", "normal_x"}, Names{"ny", "normal_y"}, Names{"nz", "normal_z"}});
    const Columns<2> uv(
        element, {Names{"s", "u", "texture_u", "texture_s"}, Names{"t", "v", "texture_v", "texture_t"}});
    const Columns<3> color = color_columns(element);
    if (!position) reader_.fail("the 'vertex' element needs the properties x, y and z");
    for (std::size_t row = 0; row < rows.size; ++row) {
      draft_.points.push_back(finite(rows, row, position.read(rows, row), "the position"));
      if (normal) draft_.mesh.normals.emplace_back(normal.read(rows, row));
      if (uv) vertex_uvs_.emplace_back(finite(rows, row, uv.read(rows, row), "the UV"));
      if (color) draft_.point_colors.push_back(read_color(rows, row, color));
    }
  }

  std::size_t corner_list(const ply::Element& element) const {
    const auto list = element.find_list({"vertex_indices", "vertex_index"});
    if (!list) reader_.fail("the '" + element.name + "' element needs the list 'vertex_indices'");
    return *list;
  }

  std::uint32_t index(const ply::Rows& rows, std::size_t row, double value, std::size_t count,
                      const char* things) const {
    if (value >= 0 && value < static_cast<double>(count) && value == static_cast<std::uint32_t>(value)) {
      return static_cast<std::uint32_t>(value);
    }
    reader_.fail(rows, row,
                 fmt::format("{} is no index of the {} {}, which count from 0", value, count, things));
  }

  void check_size() const {
    if (draft_.mesh.triangles.size() > max_mesh_size) reader_.fail("the file has " + past_limit("triangles"));
  }

  void add_faces(const ply::Rows& rows) {
    Mesh& mesh = draft_.mesh;
    const std::size_t list = corner_list(*rows.element);
    const auto uv_list = rows.element->find_list({"texcoord"});
    const auto texture = textures_.size() > 1 ? rows.element->find({"texnumber"}) : std::nullopt;
    const Columns<3> color = color_columns(*rows.element);
    for (std::size_t row = 0; row < rows.size; ++row) {
      corners_.clear();
      for (const double value : rows.list(row, list))
        corners_.push_back(index(rows, row, value, vertex_count_, "vertices"));
      if (corners_.size() < 3) reader_.fail(rows, row, "a face needs at least three corners");
      if (corners_.size() > max_face_corners)
        reader_.fail(rows, row, "this face has " + past_limit("corners", max_face_corners));
      const auto first = static_cast<std::uint32_t>(mesh.triangles.size());
      if (corners_.size() > 3)
        draft_.polygons.push_back({first, static_cast<std::uint32_t>(corners_.size())});
      add_fan(corners_, mesh.triangles);
      if (uv_list) add_corner_uvs(rows, row, rows.list(row, *uv_list), first);
      if (color) draft_.triangle_colors.resize(mesh.triangles.size(), read_color(rows, row, color));
      if (texture) {
        const double number = std::max(rows.value(row, *texture), 0.0);  // -1 is a face without UVs
        mesh.triangle_parts.resize(mesh.triangles.size(),
                                   index(rows, row, number, textures_.size(), "textures"));
      }
    }
    check_size();
  }

  void add_corner_uvs(const ply::Rows& rows, std::size_t row, std::span<const double> values,
                      std::size_t first) {
    if (values.empty()) return;
    if (values.size() != 2 * corners_.size())
      reader_.fail(rows, row, "'texcoord' needs two numbers for each corner");
    Mesh& mesh = draft_.mesh;
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      corners_[i] = mesh.uvs.size();
      mesh.uvs.emplace_back(finite(rows, row, glm::dvec2(values[2 * i], values[2 * i + 1]), "a UV"));
    }
    mesh.triangle_uvs.resize(first, glm::uvec3(Mesh::missing));
    add_fan(corners_, mesh.triangle_uvs);
  }

  /// Each index after a strip's first two adds a triangle, wound the other way each time; -1 starts anew.
  void add_strips(const ply::Rows& rows) {
    const std::size_t list = corner_list(*rows.element);
    for (std::size_t row = 0; row < rows.size; ++row) {
      std::size_t length = 0;
      glm::uvec3 last{0};
      for (const double value : rows.list(row, list)) {
        length = value == -1 ? 0 : length + 1;
        if (length == 0) continue;
        last = {last.y, last.z, index(rows, row, value, vertex_count_, "vertices")};
        if (length >= 3)
          draft_.mesh.triangles.push_back(length % 2 == 1 ? last : glm::uvec3(last.y, last.x, last.z));
        check_size();
      }
    }
  }

  std::string path_;
  ply::Reader reader_;
  Draft draft_;
  std::size_t vertex_count_ = 0;
  BigVector<glm::vec2> vertex_uvs_;
  std::vector<Reference> textures_;
  std::vector<std::uint32_t> corners_;
};

}  // namespace

Draft read_ply(Input& input, bool with_materials, SideFiles& side_files) {
  return PlyMeshReader(input).read(with_materials, side_files);
}

}  // namespace raytrace
