// Finding and reading the files that a mesh file names.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "formats/input/input.hpp"
#include "raytrace/base/error.hpp"
#include "read_mesh.hpp"

namespace raytrace {

/// A name in a file, kept with its place for errors that show only later.
struct Reference {
  Reference() = default;
  /// `text` is a part of the line, unless that is empty.
  Reference(const std::string& file, const Line& line, std::string_view text);

  Diagnostic fault(std::string message) const;
  [[noreturn]] void fail(std::string message) const { throw InputError(fault(std::move(message))); }

  std::string name;
  Diagnostic place;
};

/// The file that is named, relative to the one that names it. Models come from other computers, so
/// backslashes separate folders, letter case may differ, and leading folders that are not there are dropped.
/// Adds it to `side_files`, or fails.
std::filesystem::path find_side_file(const Reference& reference, MeshFile& file);

/// Reads each image once.
class TextureImages {
 public:
  std::shared_ptr<const Bitmap> read(const Reference& reference, MeshFile& file);

 private:
  std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> images_;
};

/// Returns the index of the texture that it adds.
std::int32_t add_texture(Mesh& mesh, std::shared_ptr<const Bitmap> image, glm::vec2 scale = glm::vec2(1),
                         glm::vec2 offset = glm::vec2(0));

}  // namespace raytrace
