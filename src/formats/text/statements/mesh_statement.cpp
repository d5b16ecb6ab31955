#include <fmt/core.h>

#include "formats/mesh/read_mesh.hpp"
#include "formats/text/state/file_value.hpp"
#include "statements.hpp"

namespace raytrace::language {
namespace {

constexpr Range crease_angles{0, 180, "from 0 to 180"};
/// A ball of twenty faces turns smooth, and a hexagonal nut keeps its edges.
constexpr double usual_crease_angle = 60;

std::shared_ptr<const Mesh> load_mesh(const std::filesystem::path& path, const MeshOptions& options,
                                      Context& context) {
  const std::string way =
      fmt::format("{} {} {}", options.with_materials, options.crease_angle.value_or(-1), options.format);
  return context.asset<const Mesh>(path, way, [&](Assets::Paths& side_files) {
    return std::make_shared<const Mesh>(read_mesh(path, options, side_files));
  });
}

/// A material of the mesh, with its textures brought into the scene.
Material adopt(Material material, const std::shared_ptr<const Mesh>& mesh, Context& context) {
  auto& textures = context.builder.scene.textures;
  const auto [first, added] = context.mesh_textures.try_emplace(mesh, textures.size());
  if (added) textures.insert(textures.end(), mesh->textures.begin(), mesh->textures.end());
  for_each_texture_index(material, [offset = first->second](std::int32_t& index) {
    if (index != no_texture) index += offset;
  });
  return material;
}

/// All that the statement takes but the file.
class MeshValues {
 public:
  explicit MeshValues(const Builder& builder) : shape_(builder) {}

  void read(Statement& s) {
    if (s.is("format")) options_.format = lower_case(s.word("a format"));
    if (s.is("smooth")) options_.crease_angle = s.at_number() ? s.number(crease_angles) : usual_crease_angle;
    shape_.read(s);
  }

  /// Throws Error.
  void add(const std::filesystem::path& path, const Statement& s, Context& context) {
    Builder& builder = context.builder;
    const Placement placement = shape_.transform(s).placement;
    options_.with_materials = !shape_.material.has_name();
    PlacedMesh placed{load_mesh(path, options_, context), placement, {}};
    std::uint32_t object = builder.new_objects(placed.mesh->materials.size());
    for (const Material& own : placed.mesh->materials) {
      const Material resolved = shape_.material.resolve(adopt(own, placed.mesh, context));
      placed.looks.push_back({builder.library.use(enlarged(resolved, placement)), object++});
    }
    builder.group().meshes.push_back(std::move(placed));
  }

 private:
  ShapeValues shape_;
  MeshOptions options_;
};

}  // namespace

void read_mesh_statement(Statement& s, Context& context) {
  FileValue file;
  MeshValues values(context.builder);
  while (s.next_name()) {
    if (s.is("file")) file.read(s, context);
    values.read(s);
  }
  file.use(s, [&](const auto& path) { values.add(path, s, context); });
}

void show_mesh(const std::filesystem::path& path, Statement& style, Context& context) {
  MeshValues values(context.builder);
  while (style.next_name()) values.read(style);
  values.add(path, style, context);
}

}  // namespace raytrace::language
