#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>

namespace raytrace {

/// Device and inode, which are the same for every name of one file.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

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

}  // namespace raytrace
