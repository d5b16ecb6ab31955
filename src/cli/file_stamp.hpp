#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>

namespace raytrace::cli {

/// The same for every name of one file.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  auto operator<=>(const FileId&) const = default;
};

/// What `stat` says of a path, after links. It differs once the file has been written or replaced.
struct FileStamp {
  enum class Kind : std::uint8_t { missing, file, folder, other };

  Kind kind = Kind::missing;
  FileId id;
  std::int64_t size = 0;
  std::int64_t changed = 0;  ///< nanoseconds since 1970

  bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::filesystem::path& path);
FileStamp stamp_of(int descriptor);

}  // namespace raytrace::cli
