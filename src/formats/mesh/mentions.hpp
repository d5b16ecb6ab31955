#pragma once

#include <filesystem>
#include <vector>

#include "formats/input/input.hpp"

namespace raytrace {

/// Appends the files that a line of an OBJ file, an MTL file or a PLY header names, as far as they are there.
/// Any line may be given. Throws InputError if it names a file in a faulty way.
void add_side_files_named(const Input& input, const Line& line, std::vector<std::filesystem::path>& files);

}  // namespace raytrace
