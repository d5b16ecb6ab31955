#pragma once

#include "model.hpp"

namespace raytrace::model {

constexpr std::size_t max_file_bytes = std::size_t{4} << 30;
constexpr std::string_view format_names = "glTF, GLB, OBJ, PLY, STL, 3MF, Collada, FBX and OFF";

/// By its extension, in any letter case, with or without .gz after it.
bool is_model_path(const std::filesystem::path& path);

/// It has something to draw. Throws as `read_mesh` does.
Model read_model(const std::filesystem::path& path, const MeshOptions& options,
                 std::vector<std::filesystem::path>& side_files);

}  // namespace raytrace::model
