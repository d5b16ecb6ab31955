#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "sources.hpp"

namespace raytrace::cli {

/// Follows names from file to file, and looks into each only once. It finds the user's files that a load
/// passes over, such as the textures of a mesh that is given another material.
class NamedFiles {
 public:
  /// Those not met before, among the sources and all that they or a scene's piped text lead to.
  std::vector<Sources::File> follow(std::size_t scene, const Sources& sources, std::string_view piped_text);

 private:
  std::set<std::pair<FileId, FileId>> files_met_;  ///< each with its folder, which its names start from
  std::set<std::size_t> piped_scenes_met_;
};

}  // namespace raytrace::cli
