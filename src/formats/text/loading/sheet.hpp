#pragma once

#include <filesystem>

namespace raytrace::language {

/// Whether a file with a table's extension holds statements, as when a spreadsheet has saved a scene.
bool is_scene_sheet(const std::filesystem::path& path);

}  // namespace raytrace::language
