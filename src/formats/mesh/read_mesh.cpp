#include "read_mesh.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "draft.hpp"
#include "formats/input/input.hpp"
#include "formats/input/words.hpp"
#include "formats/ply/reader.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

Draft read_draft(Input& input, const MeshOptions& options, SideFiles side_files) {
  const std::string format =
      options.format.empty() ? format_extension(input.name()).erase(0, 1) : options.format;
  if (format == "obj") return read_obj(input, options.with_materials, side_files);
  if (format == "ply") return read_ply(input, options.with_materials, side_files);
  if (format == "stl") return read_stl(input);
  throw Error(fmt::format("'{}' is not an OBJ, PLY or STL file", printable(input.name())));
}

/// The origin moves only along axes where that gains digits, so that an ordinary mesh keeps its numbers.
void place_points(Draft& draft, const Input& input) {
  std::vector<std::uint8_t> used(draft.points.size());
  for (const glm::uvec2& ends : draft.mesh.strokes) used[ends.x] = used[ends.y] = 1;
  for (const glm::uvec3& corners : draft.mesh.triangles)
    used[corners.x] = used[corners.y] = used[corners.z] = 1;
  glm::dvec3 low = draft.points[std::ranges::find(used, 1) - used.begin()];
  glm::dvec3 high = low;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i] == 0) continue;
    low = glm::min(low, draft.points[i]);
    high = glm::max(high, draft.points[i]);
  }
  Mesh& mesh = draft.mesh;
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = std::max(-low[axis], high[axis]);
    if (reach > max_mesh_coordinate)
      input.fail(0, fmt::format("a coordinate is past the limit of {}", max_mesh_coordinate));
    if (reach > 2 * (high[axis] - low[axis])) mesh.origin[axis] = (low[axis] + high[axis]) / 2;
  }
  mesh.positions.resize(draft.points.size());
  in_parallel(draft.points.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i)
      mesh.positions[i] = (used[i] != 0 ? draft.points[i] : low) - mesh.origin;
  });
}

}  // namespace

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

void finish_normals(Mesh& mesh, const MeshOptions& options) {
  constexpr double slight_crease = 35;  // the chamfers of a machined part stay sharp
  if (options.crease_angle || (options.is_preview && mesh.triangle_normals.empty()))
    smooth_normals(mesh, options.crease_angle.value_or(slight_crease));
  normalize_normals(mesh);
}

bool ply_has_faces(const std::filesystem::path& path) {
  Input input(path);
  if (!input.identity()) throw Error("a PLY file from a pipe needs a 'mesh' or 'particles' statement");
  const ply::Reader reader(input);
  const auto has = [&](std::string_view name) {
    const ply::Element* element = reader.header().find(name);
    return element != nullptr && element->count > 0;
  };
  return has("face") || has("tristrips");
}

FileMesh read_mesh(const std::filesystem::path& path, const MeshOptions& options, SideFileReport& report) {
  Input input(path);
  Draft draft = read_draft(input, options, SideFiles(report, options.is_preview));
  FileMesh& mesh = draft.mesh;
  if (options.is_preview && mesh.triangles.empty() && mesh.strokes.empty()) {
    for (std::uint32_t i = 0; i < draft.points.size(); ++i) mesh.strokes.emplace_back(i, i);
  }
  if (mesh.triangles.empty() && mesh.strokes.empty()) input.fail(0, "the file holds no faces");
  if (mesh.triangle_normals.empty()) mesh.normals = {};
  if (mesh.triangle_uvs.empty()) mesh.uvs = {};
  place_points(draft, input);
  triangulate_polygons(draft);
  finish_normals(mesh, options);
  if (options.with_materials) apply_colors(draft);
  if (mesh.materials.size() == 1) mesh.triangle_parts = BigVector<std::uint32_t>();
  return std::move(mesh);
}

FileMesh read_mesh(const std::filesystem::path& path, const MeshOptions& options) {
  std::vector<std::filesystem::path> files;
  SideFileReport report{files};
  return read_mesh(path, options, report);
}

}  // namespace raytrace
