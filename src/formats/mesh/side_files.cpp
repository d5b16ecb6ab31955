#include "side_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "formats/bitmap/read_bitmap.hpp"

namespace raytrace {
namespace {

namespace fs = std::filesystem;

/// The folder's entry of that name, in another letter case if there is just one such.
fs::path find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return folder / name;
  std::vector<fs::path> alike;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path candidate = entry.path().filename();
    if (lower_case(candidate.native()) == lower_case(name.native())) alike.push_back(candidate);
  }
  return folder / (alike.size() == 1 ? alike[0] : name);
}

std::optional<fs::path> search(const fs::path& folder, const fs::path& name) {
  for (auto first = name.begin(); first != name.end(); ++first) {
    fs::path path = folder;
    for (auto part = first; part != name.end(); ++part) path = find_entry(path, *part);
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) return path;
  }
  return std::nullopt;
}

}  // namespace

Reference::Reference(const std::string& file, const Line& line, std::string_view text)
    : name(text),
      place{file, line.number,
            line.text.empty() ? 0 : static_cast<std::size_t>(text.data() - line.text.data()) + 1, "",
            std::string(line.text)} {}

Diagnostic Reference::fault(std::string message) const {
  Diagnostic diagnostic = place;
  diagnostic.message = std::move(message);
  return diagnostic;
}

fs::path find_side_file(const Reference& reference, MeshFile& file) {
  constexpr std::size_t longest_name = 1024;
  std::string name = reference.name;
  if (name.size() > longest_name) reference.fail("this is too long for the name of a file");
  if (name.size() > 1 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
  std::replace(name.begin(), name.end(), '\\', '/');
  const fs::path folder = fs::path(reference.place.file).parent_path();
  const auto path = search(folder, name);
  if (!path) {
    reference.fail(fmt::format("cannot read '{}': there is no such file; put it there, or remove this line",
                               (folder / name).native()));
  }
  if (std::ranges::find(file.side_files, *path) == file.side_files.end()) file.side_files.push_back(*path);
  return *path;
}

std::shared_ptr<const Bitmap> TextureImages::read(const Reference& reference, MeshFile& file) {
  const fs::path path = find_side_file(reference, file);
  auto& image = images_[path];
  try {
    if (!image) image = std::make_shared<const Bitmap>(read_bitmap(path));
  } catch (const Error& error) {
    reference.fail(error.what());
  }
  return image;
}

std::int32_t add_texture(Mesh& mesh, std::shared_ptr<const Bitmap> image, glm::vec2 scale, glm::vec2 offset) {
  mesh.textures.push_back(
      {.pattern = Texture::Pattern::image, .scale = scale, .offset = offset, .image = std::move(image)});
  return static_cast<std::int32_t>(mesh.textures.size() - 1);
}

}  // namespace raytrace
