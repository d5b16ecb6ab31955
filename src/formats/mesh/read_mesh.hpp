#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "raytrace/scene/mesh.hpp"

namespace raytrace {

/// The most triangles in one mesh file, and the most positions, normals or UVs.
constexpr std::size_t max_mesh_size = 50'000'000;
constexpr std::size_t max_face_corners = 100'000;
constexpr double max_mesh_coordinate = 1e30;

struct MeshOptions {
  std::string format = {};  ///< an extension without its dot; if empty, the path tells
  /// A scene that gives a mesh its own material has no need of the file's, nor of its side files.
  bool with_materials = true;
  /// Computes normals in place of the file's. Faces that meet at this many degrees or more keep their edge.
  std::optional<double> crease_angle = {};
  /// For a file that is shown by itself. A side file that cannot be read is then only a warning, and faces
  /// without normals are smoothed where they nearly agree.
  bool is_preview = false;
};

/// What a reader learns beside the mesh.
struct SideFileReport {
  std::vector<std::filesystem::path>&
      files;  ///< those that were read, and the places where one was sought in vain
  std::vector<std::string> warnings = {};
};

struct FileMesh : Mesh {
  std::vector<glm::uvec2> strokes;  ///< lines between positions; one whose ends are the same is a point
};

/// Gives each corner the mean normal of the faces around it that lean less than the angle from its own.
void smooth_normals(Mesh& mesh, double crease_degrees);
/// Of unit length. Exporters write a zero normal where they have none, and the triangles that use one are
/// flat.
void normalize_normals(Mesh& mesh);
/// Smooths a mesh as the options ask, and normalises its normals.
void finish_normals(Mesh& mesh, const MeshOptions& options);

/// Whether the PLY file's header announces faces. One without them holds particles.
/// Throws Error for a pipe, which this would use up.
bool ply_has_faces(const std::filesystem::path& path);

/// OBJ, PLY or STL. The mesh has at least one triangle or stroke. Throws InputError for a fault inside the
/// file or a side file, and Error if the file cannot be read. Even then, the report is filled.
FileMesh read_mesh(const std::filesystem::path& path, const MeshOptions& options, SideFileReport& report);
FileMesh read_mesh(const std::filesystem::path& path, const MeshOptions& options = {});

}  // namespace raytrace
