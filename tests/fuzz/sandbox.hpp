// The folder that holds a target's files. Inputs name other files, and must not reach beyond it.
#pragma once

#include <string>
#include <string_view>

#include "support/scratch_folder.hpp"

namespace raytrace::fuzz {

/// It starts with a texture, a mesh, a molecule and a scene for inputs to name.
const testing::ScratchFolder& sandbox();

/// The text with `_` for whatever could make a path start at the root or go up. Slashes stay where they may
/// divide or separate indices: after a digit or a closing bracket.
std::string confined(std::string_view text);

}  // namespace raytrace::fuzz
