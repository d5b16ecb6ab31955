#include "letter_case.hpp"

#include <vector>

#include "text.hpp"

namespace raytrace {
namespace {

namespace fs = std::filesystem;

fs::path find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return folder / name;
  const std::string wanted = lower_case(name.native());
  std::vector<fs::path> alike;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, ignored);
       entry != fs::directory_iterator(); entry.increment(ignored)) {
    const fs::path candidate = entry->path().filename();
    if (lower_case(candidate.native()) == wanted) alike.push_back(candidate);
  }
  return folder / (alike.size() == 1 ? alike[0] : name);
}

}  // namespace

fs::path in_any_case(fs::path folder, const fs::path& name) {
  for (const fs::path& step : name) folder = find_entry(folder, step);
  return folder;
}

}  // namespace raytrace
