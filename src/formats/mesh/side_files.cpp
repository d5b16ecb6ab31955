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
constexpr std::string_view remedy = "; put it there, or remove its mention";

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
  if (listed_.insert(path).second) report_.files.push_back(path);
}

void SideFiles::warn(const Diagnostic& fault) {
  constexpr std::size_t most = 20;
  const std::string place = fault.line > 0 ? fmt::format("{}:{}", fault.file, fault.line) : fault.file;
  const std::string cause = fault.message.substr(0, fault.message.find(remedy));
  const std::string warning = printable(fmt::format("{}: {}; drawn without it", place, cause));
  auto& warnings = report_.warnings;
  if (warnings.size() < most && std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

std::optional<fs::path> SideFiles::look_for(const Reference& reference) {
  const auto [tried, found] = search_side_file(reference.place.file, reference.name);
  for (const fs::path& path : tried) note(path);
  if (found) note(*found);
  return found;
}

fs::path SideFiles::find(const Reference& reference) {
  if (reference.name.size() > longest_name) reference.fail("this is too long for the name of a file");
  if (auto found = look_for(reference)) return std::move(*found);
  const fs::path folder = fs::path(reference.place.file).parent_path();
  reference.fail(fmt::format("cannot read '{}': there is no such file{}",
                             (folder / as_path(reference.name)).native(), remedy));
}

std::shared_ptr<const Bitmap> SideFiles::image(const Reference& reference) {
  fs::path path;
  if (!attempt([&] { path = find(reference); })) return nullptr;
  const auto [known, is_new] = images_.try_emplace(path);
  const auto read = [&, &image = known->second] {
    try {
      image = std::make_shared<const Bitmap>(read_bitmap(path, {.heeds_rotation = false}));
    } catch (const Error& error) {
      reference.fail(error.what());
    }
  };
  if (is_new) attempt(read);
  return known->second;
}

std::optional<std::string_view> texture_in_comment(std::string_view comment) {
  constexpr std::string_view label = "texturefile ";
  if (!lower_case(comment).starts_with(label)) return std::nullopt;
  return comment.substr(label.size());
}

std::int32_t add_texture(Mesh& mesh, std::shared_ptr<const Bitmap> image, glm::vec2 scale, glm::vec2 offset) {
  if (!image) return no_texture;
  mesh.textures.push_back(
      {.pattern = Texture::Pattern::image, .scale = scale, .offset = offset, .image = std::move(image)});
  return static_cast<std::int32_t>(mesh.textures.size() - 1);
}

}  // namespace raytrace
