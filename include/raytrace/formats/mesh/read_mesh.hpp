#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "raytrace/scene/mesh.hpp"

namespace raytrace {

/// The most triangles in one mesh file, and the most positions, normals or UVs.
constexpr std::size_t max_mesh_size = 200'000'000;

struct MeshFile {
  Mesh mesh;                                      ///< has at least one triangle
  std::vector<std::filesystem::path> side_files;  ///< the MTL files and textures that were read for it
};

/// Whether the extension is .obj, .ply or .stl, in any letter case, with or without .gz after it.
bool is_mesh_path(const std::filesystem::path& path);

/// Whether the PLY file's header announces faces. One without them holds particles.
bool ply_has_faces(const std::filesystem::path& path);

/// Throws InputError for a fault inside the file or a side file, and Error if the file cannot be read.
MeshFile read_mesh(const std::filesystem::path& path);

}  // namespace raytrace
