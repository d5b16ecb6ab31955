#include "primitive.hpp"

#include <draco/compression/decode.h>

#include <numeric>

#include "accessor.hpp"

namespace raytrace::model {
namespace {

using Attributes = std::map<std::string, int>;

/// A primitive's indices, and the attributes of the vertices that they span. Many primitives may share one
/// long list of vertices, and each takes only its own stretch.
class Vertices {
 public:
  Vertices(Document& document, const tinygltf::Primitive& source)
      : document_(document), draco_(source.extensions, "KHR_draco_mesh_compression") {
    const std::size_t stated = Accessor(document, source.attributes.at("POSITION")).count();
    if (draco_) {
      decode();
    } else if (source.indices >= 0) {
      const Accessor list(document, source.indices);
      make_room(list.count());
      list.read(0, list.count(), 1, indices.data());
    } else {
      make_room(stated);
      std::iota(indices.begin(), indices.end(), 0);
    }
    if (indices.empty()) return;
    const auto [least, most] = std::ranges::minmax(indices);
    if (most >= (decoded_ ? decoded_->num_points() : stated))
      throw Error(fmt::format("an index is {}, but the mesh has {} vertices", most, stated));
    first_ = least;
    count_ = most - least + 1;
    for (std::uint32_t& index : indices) index -= least;
  }

  BigVector<std::uint32_t> indices;

  /// Empty if there is no such attribute. Parts that it lacks are 1.
  template <class Vector>
  BigVector<Vector> read(const Attributes& attributes, const std::string& name,
                         bool may_be_packed = true) const {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return {};
    document_.resources.budget.spend(static_cast<double>(count_ * sizeof(Vector)));
    BigVector<Vector> values(count_, Vector(1));
    if (may_be_packed && draco_["attributes"][name]) {
      unpack(name, item(document_.gltf.accessors, found->second, "accessor").normalized, Vector::length(),
             &values[0].x);
    } else {
      Accessor(document_, found->second).read(first_, count_, Vector::length(), &values[0].x);
    }
    return values;
  }

 private:
  void make_room(std::size_t count) {
    document_.resources.budget.spend(static_cast<double>(count * sizeof(std::uint32_t)));
    indices.resize(count);
  }

  void decode() {
    const std::string_view bytes = document_.view(draco_.index("bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) throw Error("a mesh's Draco data are damaged");
    decoded_ = std::move(result).value();
    make_room(std::size_t{3} * decoded_->num_faces());
    for (std::size_t i = 0; i < indices.size(); ++i)
      indices[i] = decoded_->face(draco::FaceIndex(i / 3))[i % 3].value();
  }

  void unpack(const std::string& name, bool is_normalized, int wanted, float* target) const {
    const draco::PointAttribute* attribute =
        decoded_->GetAttributeByUniqueId(draco_["attributes"].index(name));
    if (attribute == nullptr) throw Error("a mesh's Draco data lack its " + name);
    const int parts = std::min<int>(wanted, attribute->num_components());
    const draco::DataType type = attribute->data_type();
    const int bits =
        8 * draco::DataTypeLength(type) - (type == draco::DT_INT8 || type == draco::DT_INT16 ? 1 : 0);
    const float scale = is_normalized && !attribute->normalized() && bits <= 16
                            ? 1.0F / static_cast<float>((1 << bits) - 1)
                            : 1;
    for (std::size_t i = 0; i < count_; ++i, target += wanted) {
      attribute->ConvertValue(attribute->mapped_index(draco::PointIndex(first_ + i)),
                              static_cast<std::int8_t>(parts), target);
      for (float& value : std::span(target, parts)) {
        if (!(std::abs(value *= scale) <= max_mesh_coordinate))
          throw Error("a mesh's Draco data are damaged");
      }
    }
  }

  Document& document_;
  Extension draco_;
  std::unique_ptr<draco::Mesh> decoded_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

void connect(int mode, const BigVector<std::uint32_t>& at, FileMesh& mesh) {
  const std::size_t count = at.size();
  switch (mode) {
    case TINYGLTF_MODE_POINTS:
      for (const std::uint32_t index : at) mesh.strokes.emplace_back(index, index);
      break;
    case TINYGLTF_MODE_LINE:
      for (std::size_t i = 1; i < count; i += 2) mesh.strokes.emplace_back(at[i - 1], at[i]);
      break;
    case TINYGLTF_MODE_LINE_LOOP: mesh.strokes.emplace_back(at.back(), at.front()); [[fallthrough]];
    case TINYGLTF_MODE_LINE_STRIP:
      for (std::size_t i = 1; i < count; ++i) mesh.strokes.emplace_back(at[i - 1], at[i]);
      break;
    case TINYGLTF_MODE_TRIANGLES:
      mesh.triangles.reserve(count / 3);
      for (std::size_t i = 2; i < count; i += 3) mesh.triangles.emplace_back(at[i - 2], at[i - 1], at[i]);
      break;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
      for (std::size_t i = 2; i < count; ++i)
        mesh.triangles.emplace_back(at[i - 2], at[i - 1 + i % 2], at[i - i % 2]);
      break;
    case TINYGLTF_MODE_TRIANGLE_FAN:
      for (std::size_t i = 2; i < count; ++i) mesh.triangles.emplace_back(at[i - 1], at[i], at[0]);
      break;
    default: throw Error(fmt::format("{} is no mode of a primitive", mode));
  }
}

void dress(const Vertices& vertices, const Attributes& attributes, const GltfMaterial& look, Mesh& mesh) {
  for (std::size_t i = 0; i < look.uv_sets.size(); ++i) {
    BigVector<glm::vec2>& uvs = i == 0 ? mesh.uvs : mesh.second_uvs;
    uvs = vertices.read<glm::vec2>(attributes, fmt::format("TEXCOORD_{}", look.uv_sets[i]));
    for (glm::vec2& uv : uvs) uv.y = 1 - uv.y;
  }
  if (!mesh.uvs.empty()) mesh.triangle_uvs = mesh.triangles;
  mesh.colors = vertices.read<glm::vec4>(attributes, "COLOR_0");
  for (glm::vec4& color : mesh.colors) color = glm::clamp(color, 0.0F, 1.0F);
  mesh.textures = look.textures;
  Material& material = mesh.materials[0] = look.material;
  material.vertex_colors = !mesh.colors.empty() && !material.is_lamp();
  if (material == Material{.vertex_colors = true}) material.color = Color(1);
  material.vertex_alpha &=
      std::ranges::any_of(mesh.colors, [](const glm::vec4& color) { return color.a < 1; });
}

}  // namespace

std::optional<Primitive> read_primitive(Document& document, const tinygltf::Primitive& source,
                                        const GltfMaterial& look) {
  const Attributes& attributes = source.attributes;
  if (!attributes.contains("POSITION")) return std::nullopt;
  const Vertices vertices(document, source);
  if (vertices.indices.empty()) return std::nullopt;
  Primitive primitive{std::make_shared<FileMesh>()};
  FileMesh& mesh = *primitive.mesh;
  const bool is_packed = source.extensions.contains("KHR_draco_mesh_compression");
  connect(is_packed ? TINYGLTF_MODE_TRIANGLES : source.mode, vertices.indices, mesh);
  if (mesh.triangles.empty() && mesh.strokes.empty()) return std::nullopt;
  mesh.positions = vertices.read<glm::vec3>(attributes, "POSITION");
  mesh.normals = vertices.read<glm::vec3>(attributes, "NORMAL");
  if (!mesh.normals.empty()) mesh.triangle_normals = mesh.triangles;
  // A scene's own material may want the UVs too.
  dress(vertices, attributes, look.uv_sets.empty() ? GltfMaterial{look.material, {}, {0}} : look, mesh);
  for (const Attributes& target : source.targets)
    primitive.morphs.push_back({vertices.read<glm::vec3>(target, "POSITION", false),
                                vertices.read<glm::vec3>(target, "NORMAL", false)});
  for (int set = 0;; ++set) {
    Primitive::Influences four{vertices.read<glm::vec4>(attributes, fmt::format("JOINTS_{}", set)),
                               vertices.read<glm::vec4>(attributes, fmt::format("WEIGHTS_{}", set))};
    if (four.joints.empty() || four.weights.empty()) return primitive;
    primitive.influences.push_back(std::move(four));
  }
}

}  // namespace raytrace::model
