#include "side_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/letter_case.hpp"
#include "base/text.hpp"
#include "formats/bitmap/read_bitmap.hpp"

namespace raytrace {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_name = 1024;

fs::path as_path(std::string name) {
  if (name.size() > 1 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
  std::replace(name.begin(), name.end(), '\\', '/');
  return name;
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

SideFileSearch search_side_file(const fs::path& holder, std::string name) {
  SideFileSearch search;
  if (name.size() > longest_name) return search;
  const fs::path whole = as_path(std::move(name));
  for (auto first = whole.begin(); first != whole.end() && !search.found; ++first) {
    fs::path rest;
    for (auto step = first; step != whole.end(); ++step) rest /= *step;
    const fs::path path = in_any_case(holder.parent_path(), rest);
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) {
      search.found = path;
    } else if (!fs::exists(path, ignored)) {
      search.tried.push_back(path);
    }
  }
  return search;
}

void SideFiles::note(const fs::path& path) {
  if (listed_.insert(path).second) list_.push_back(path);
}

fs::path SideFiles::find(const Reference& reference) {
  if (reference.name.size() > longest_name) reference.fail("this is too long for the name of a file");
  const fs::path holder = reference.place.file;
  const auto [tried, found] = search_side_file(holder, reference.name);
  for (const fs::path& path : tried) note(path);
  if (!found) {
    reference.fail(fmt::format("cannot read '{}': there is no such file; put it there, or remove this line",
                               (holder.parent_path() / as_path(reference.name)).native()));
  }
  note(*found);
  return *found;
}

std::shared_ptr<const Bitmap> SideFiles::image(const Reference& reference) {
  const fs::path path = find(reference);
  auto& image = images_[path];
  try {
    if (!image) image = std::make_shared<const Bitmap>(read_bitmap(path));
  } catch (const Error& error) {
    reference.fail(error.what());
  }
  return image;
}

std::optional<std::string_view> texture_in_comment(std::string_view comment) {
  constexpr std::string_view label = "texturefile ";
  if (!lower_case(comment).starts_with(label)) return std::nullopt;
  return comment.substr(label.size());
}

std::int32_t add_texture(Mesh& mesh, std::shared_ptr<const Bitmap> image, glm::vec2 scale, glm::vec2 offset) {
  mesh.textures.push_back(
      {.pattern = Texture::Pattern::image, .scale = scale, .offset = offset, .image = std::move(image)});
  return static_cast<std::int32_t>(mesh.textures.size() - 1);
}

}  // namespace raytrace
