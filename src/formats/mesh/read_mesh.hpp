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
  std::string format = {};  ///< "obj", "ply" or "stl"; if empty, the extension tells
  /// A scene that gives a mesh its own material has no need of the file's, nor of its side files.
  bool with_materials = true;
  /// Computes normals in place of the file's. Faces that meet at this many degrees or more keep their edge.
  std::optional<double> crease_angle = {};
};

/// Whether the extension is .obj, .ply or .stl, in any letter case, with or without .gz after it.
bool is_mesh_path(const std::filesystem::path& path);

/// Whether the PLY file's header announces faces. One without them holds particles.
/// Throws Error for a pipe, which this would use up.
bool ply_has_faces(const std::filesystem::path& path);

/// The mesh has at least one triangle. Throws InputError for a fault inside the file or a side file, and
/// Error if the file cannot be read. Even then, `side_files` gains the MTL files and textures that were read,
/// and the places where one was sought in vain.
Mesh read_mesh(const std::filesystem::path& path, const MeshOptions& options,
               std::vector<std::filesystem::path>& side_files);
Mesh read_mesh(const std::filesystem::path& path, const MeshOptions& options = {});

}  // namespace raytrace
