#include "raytrace/formats/mesh/read_mesh.hpp"
#include "statements.hpp"

namespace raytrace::language {
namespace {

/// Assets are kept by type, so a file that is read both with and without its materials needs two.
template <MeshMaterials>
struct KeptMesh : Mesh {};

template <MeshMaterials materials>
std::shared_ptr<const Mesh> load_mesh(const std::filesystem::path& path, Context& context) {
  using Kept = KeptMesh<materials>;
  return context.asset<const Kept>(path, [&](Assets::Paths& side_files) {
    try {
      MeshFile file = read_mesh(path, materials);
      side_files = std::move(file.side_files);
      return std::make_shared<const Kept>(Kept{std::move(file.mesh)});
    } catch (const InputError& error) {
      // The fault may be in a side file, which is then the one to watch.
      for (const auto& diagnostic : error.diagnostics()) side_files.emplace_back(diagnostic.file);
      throw;
    }
  });
}

/// A material of the mesh, with its textures brought into the scene.
Material adopt(Material material, const std::shared_ptr<const Mesh>& mesh, Context& context) {
  auto& textures = context.builder.scene.textures;
  const auto [first, added] = context.mesh_textures.try_emplace(mesh, textures.size());
  if (added) textures.insert(textures.end(), mesh->textures.begin(), mesh->textures.end());
  for (std::int32_t* index : {&material.color_texture, &material.specular_texture,
                              &material.roughness_texture, &material.normal_texture}) {
    if (*index != no_texture) *index += first->second;
  }
  return material;
}

}  // namespace

void add_mesh(const std::filesystem::path& path, const Placement& placement, const MaterialValues& material,
              Context& context) {
  Builder& builder = context.builder;
  const auto load =
      material.has_name() ? load_mesh<MeshMaterials::ignored> : load_mesh<MeshMaterials::from_file>;
  PlacedMesh placed{load(path, context), placement, {}};
  std::uint32_t object = builder.new_objects(placed.mesh->materials.size());
  for (const Material& own : placed.mesh->materials) {
    const Material resolved = material.resolve(adopt(own, placed.mesh, context));
    placed.looks.push_back({builder.library.use(enlarged(resolved, placement)), object++});
  }
  builder.group().meshes.push_back(std::move(placed));
}

void read_mesh_statement(Statement& s, Context& context) {
  std::optional<std::filesystem::path> file;
  std::size_t file_offset = 0;
  ShapeValues values(context.builder);
  while (s.next_name()) {
    if (s.is("file")) {
      file = context.read_path(s);
      file_offset = s.value_offset();
    }
    values.read(s);
  }
  const auto& path = s.required(file, "file");
  reading_file(file_offset, path,
               [&] { add_mesh(path, values.transform(s).placement, values.material, context); });
}

}  // namespace raytrace::language
