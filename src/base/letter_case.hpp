#pragma once

#include <filesystem>

namespace raytrace {

/// `folder / name`, where each step of `name` that is not there takes another letter case, if its folder has
/// just one such entry.
std::filesystem::path in_any_case(std::filesystem::path folder, const std::filesystem::path& name);

}  // namespace raytrace
