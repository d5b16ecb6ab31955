#include "raytrace/formats/mesh/read_mesh.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "draft.hpp"
#include "raytrace/base/error.hpp"
#include "raytrace/base/text.hpp"
#include "raytrace/formats/input/input.hpp"
#include "raytrace/formats/ply/reader.hpp"

namespace raytrace {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& path, std::string message) {
  throw InputError(Diagnostic{path, 0, 0, std::move(message)});
}

Draft read_draft(const std::filesystem::path& path, MeshMaterials materials) {
  const std::string extension = format_extension(path);
  if (extension == ".obj") return read_obj(path, materials);
  if (extension == ".ply") return read_ply(path, materials);
  if (extension == ".stl") return read_stl(path);
  throw Error(fmt::format("cannot read '{}': a mesh file's name ends in .obj, .ply or .stl",
                          printable(path.native())));
}

/// The origin moves only along axes where that gains digits, so that an ordinary mesh keeps its numbers.
void place_points(Draft& draft, const std::filesystem::path& path) {
  glm::dvec3 low = draft.points[0];
  glm::dvec3 high = low;
  for (const glm::dvec3& point : draft.points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  Mesh& mesh = draft.mesh;
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = std::max(-low[axis], high[axis]);
    if (reach > max_mesh_coordinate)
      refuse(path, fmt::format("a coordinate is past the limit of {}", max_mesh_coordinate));
    if (reach > 2 * (high[axis] - low[axis])) mesh.origin[axis] = (low[axis] + high[axis]) / 2;
  }
  mesh.positions.resize(draft.points.size());
  constexpr std::size_t grain = 65'536;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, draft.points.size(), grain), [&](const auto& range) {
    for (std::size_t i = range.begin(); i < range.end(); ++i)
      mesh.positions[i] = draft.points[i] - mesh.origin;
  });
}

/// Exporters write a zero normal where they have none. The triangles that use one are flat.
void normalize_normals(Mesh& mesh) {
  bool all_usable = true;
  for (glm::vec3& normal : mesh.normals) {
    const double length = glm::length(glm::dvec3(normal));
    const bool usable = length > 0 && std::isfinite(length);
    normal = usable ? glm::dvec3(normal) / length : glm::dvec3(0);
    all_usable &= usable;
  }
  if (all_usable) return;
  const auto is_zero = [&](std::uint32_t i) { return i != Mesh::missing && mesh.normals[i] == glm::vec3(0); };
  for (glm::uvec3& corners : mesh.triangle_normals) {
    if (is_zero(corners[0]) || is_zero(corners[1]) || is_zero(corners[2]))
      corners = glm::uvec3(Mesh::missing);
  }
}

}  // namespace

bool is_mesh_path(const std::filesystem::path& path) {
  const std::string extension = format_extension(path);
  return extension == ".obj" || extension == ".ply" || extension == ".stl";
}

bool ply_has_faces(const std::filesystem::path& path) {
  const ply::Reader reader(path);
  const auto has = [&](std::string_view name) {
    const ply::Element* element = reader.header().find(name);
    return element != nullptr && element->count > 0;
  };
  return has("face") || has("tristrips");
}

MeshFile read_mesh(const std::filesystem::path& path, MeshMaterials materials) {
  Draft draft = read_draft(path, materials);
  Mesh& mesh = draft.mesh;
  if (mesh.triangles.empty()) refuse(path, "the file holds no faces");
  if (mesh.triangle_normals.empty()) mesh.normals = {};
  if (mesh.triangle_uvs.empty()) mesh.uvs = {};
  place_points(draft, path);
  triangulate_polygons(draft);
  normalize_normals(mesh);
  if (materials == MeshMaterials::from_file) make_parts_of_colors(draft);
  if (mesh.materials.size() == 1) mesh.triangle_parts = BigVector<std::uint32_t>();
  return {std::move(mesh), std::move(draft.side_files)};
}

}  // namespace raytrace
