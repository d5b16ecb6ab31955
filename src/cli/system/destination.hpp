#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/file_stamp.hpp"
#include "descriptor.hpp"

namespace raytrace::cli {

/// What an output's name leads to.
struct Destination {
  std::string name;               ///< as the user gave it
  std::filesystem::path path;     ///< after symbolic links, which stay as they are
  std::optional<int> descriptor;  ///< for `-`, /dev/stdout and /dev/fd/N: the shell has opened it already
  FileStamp stamp;

  /// A stream is written straight through, and takes any number of images. A file is replaced whole.
  bool is_stream() const { return descriptor || stamp.kind == FileStamp::Kind::other; }
  std::filesystem::path folder() const { return path.has_parent_path() ? path.parent_path() : "."; }
};

/// Throws Error if the name is a folder's, or the links go in a circle.
Destination find_destination(const std::string& name);

/// Opening a named pipe waits for its reader.
Descriptor open_stream(const Destination& destination);

}  // namespace raytrace::cli
