#include "sources.hpp"

#include <fcntl.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/hash.hpp"
#include "cli/system/descriptor.hpp"

namespace raytrace::cli {
namespace {

std::int64_t nanoseconds(std::chrono::system_clock::time_point time) {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

std::uint64_t hash_file(const std::filesystem::path& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY), path);
  std::vector<char> buffer(std::size_t{1} << 18);
  Hash hash;
  while (const std::size_t count = file.read(buffer)) hash.add_bytes({buffer.data(), count});
  return hash.value();
}

/// The frames of a film share their meshes and trajectories, which may hold gigabytes.
std::uint64_t remembered_hash(const Sources::File& file) {
  static std::mutex mutex;
  static std::map<FileId, std::pair<FileStamp, std::uint64_t>> known;
  const std::lock_guard lock(mutex);
  auto& entry = known[file.stamp.id];
  if (entry.first != file.stamp) entry = {file.stamp, hash_file(file.path)};
  return entry.second;
}

}  // namespace

Sources::Sources(const std::vector<std::filesystem::path>& paths,
                 std::chrono::system_clock::time_point start) {
  for (const auto& path : paths) files_.push_back({path, stamp_of(path)});
  // A time in the future comes from a server whose clock is ahead, and says nothing.
  const auto end = std::chrono::system_clock::now();
  changed_while_loading_ = std::ranges::any_of(files_, [&](const File& file) {
    return file.stamp.changed > nanoseconds(start) && file.stamp.changed <= nanoseconds(end);
  });
}

void Sources::absorb(const Sources& other) {
  changed_while_loading_ |= other.changed_while_loading_;
  for (const File& file : other.files_) {
    if (std::ranges::find(files_, file.path, &File::path) == files_.end()) files_.push_back(file);
  }
}

bool Sources::have_changed() const {
  return changed_while_loading_ ||
         std::ranges::any_of(files_, [](const File& file) { return stamp_of(file.path) != file.stamp; });
}

std::optional<std::uint64_t> Sources::digest() const {
  if (have_changed()) return std::nullopt;
  Hash hash;
  for (const File& file : files_) {
    if (file.stamp.kind == FileStamp::Kind::other) return std::nullopt;
    if (file.stamp.kind == FileStamp::Kind::file) hash.add(remembered_hash(file));
  }
  if (have_changed()) return std::nullopt;
  return hash.value();
}

}  // namespace raytrace::cli
