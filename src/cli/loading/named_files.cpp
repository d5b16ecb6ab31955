#include "named_files.hpp"

#include "raytrace/formats/text/load.hpp"

namespace raytrace::cli {

std::vector<Sources::File> NamedFiles::follow(std::size_t scene, const Sources& sources,
                                              std::string_view piped_text) {
  std::vector<Sources::File> found;
  const auto meet = [&](const std::filesystem::path& path) {
    const FileStamp stamp = stamp_of(path);
    if (files_met_.emplace(stamp.id, stamp_of(path.parent_path() / ".").id).second)
      found.push_back({path, stamp});
  };
  for (const Sources::File& source : sources.files()) meet(source.path);
  if (!piped_text.empty() && piped_scenes_met_.insert(scene).second) {
    for (const auto& path : files_named_in_text(piped_text)) meet(path);
  }
  for (std::size_t next = 0; next < found.size();) {
    for (const auto& path : files_named_in(found[next++].path)) meet(path);
  }
  return found;
}

}  // namespace raytrace::cli
