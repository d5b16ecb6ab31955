#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/file_stamp.hpp"

namespace raytrace::cli {

/// The files that a scene was loaded from, as they were then.
class Sources {
 public:
  struct File {
    std::filesystem::path path;
    FileStamp stamp;
  };

  Sources() = default;
  /// Call it right after a load that began at `start`.
  Sources(const std::vector<std::filesystem::path>& paths, std::chrono::system_clock::time_point start);

  const std::vector<File>& files() const { return files_; }

  /// Adds the files that it does not list yet.
  void absorb(const Sources& other);

  /// Since the load began.
  bool have_changed() const;

  /// A hash of what the load read, whatever the files are called. It reads them again, so there is none if
  /// one is a pipe or has changed.
  std::optional<std::uint64_t> digest() const;

 private:
  std::vector<File> files_;
  bool changed_while_loading_ = false;
};

}  // namespace raytrace::cli
