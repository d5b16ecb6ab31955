// Finding and reading the files that a mesh file names.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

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

struct SideFileSearch {
  std::vector<std::filesystem::path> tried;  ///< in vain, in order
  std::optional<std::filesystem::path> found;
};

/// Looks for a name, relative to the file that holds it. Models come from other computers, so backslashes
/// separate folders, letter case may differ, and leading folders that are not there are dropped.
SideFileSearch search_side_file(const std::filesystem::path& holder, std::string name);

/// The side files of one mesh.
class SideFiles {
 public:
  /// If it `is_lenient`, what is wrong with a side file is a warning in the report.
  SideFiles(SideFileReport& report, bool is_lenient) : report_(report), is_lenient_(is_lenient) {}

  /// Lists the file in the report, with each empty place that it tries.
  std::optional<std::filesystem::path> look_for(const Reference& reference);
  /// Fails if it is not there.
  std::filesystem::path find(const Reference& reference);
  /// Reads each image once. Null after a warning.
  std::shared_ptr<const Bitmap> image(const Reference& reference);

  /// Runs `step`, and returns whether it went well.
  template <class Step>
  bool attempt(const Step& step) {
    try {
      step();
      return true;
    } catch (const InputError& error) {
      if (!is_lenient_) throw;
      warn(error.diagnostics().front());
      return false;
    }
  }

 private:
  void note(const std::filesystem::path& path);
  void warn(const Diagnostic& fault);

  SideFileReport& report_;
  bool is_lenient_;
  std::set<std::filesystem::path> listed_;
  std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> images_;
};

/// MeshLab and scanners name images in the comments of a PLY header.
std::optional<std::string_view> texture_in_comment(std::string_view comment);

/// Returns the index of the texture that it adds, or `no_texture` without an image.
std::int32_t add_texture(Mesh& mesh, std::shared_ptr<const Bitmap> image, glm::vec2 scale = glm::vec2(1),
                         glm::vec2 offset = glm::vec2(0));

}  // namespace raytrace
