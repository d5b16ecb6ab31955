#include "raytrace/formats/text/assets.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "base/file_stamp.hpp"
#include "base/letter_case.hpp"

namespace raytrace {
namespace {

/// How many scenes may pass without a file before it is let go.
constexpr std::uint64_t idle_scenes = 3;

/// A side file that was missing may turn up in another letter case.
FileStamp stamp_in_any_case(const std::filesystem::path& path) {
  const FileStamp stamp = stamp_of(path);
  return stamp.kind == FileStamp::Kind::missing ? stamp_of(in_any_case({}, path)) : stamp;
}

}  // namespace

struct Assets::Entry {
  std::uint64_t last_scene = 0;  ///< guarded by the mutex of Assets; the rest by its own
  std::mutex mutex;
  std::shared_ptr<const void> value;
  std::vector<std::pair<std::filesystem::path, FileStamp>> files;  ///< itself first

  bool is_current() const {
    const auto unchanged = [](const auto& file) { return stamp_in_any_case(file.first) == file.second; };
    return value && std::all_of(files.begin(), files.end(), unchanged);
  }
};

std::shared_ptr<const void> Assets::get(const Key& key, Paths& files, const Reader& read) {
  const std::filesystem::path path = std::get<1>(key);
  files.push_back(path);
  std::shared_ptr<Entry> entry;
  {
    const std::lock_guard lock(mutex_);
    auto& slot = entries_[key];
    if (!slot) slot = std::make_shared<Entry>();
    slot->last_scene = scenes_;
    entry = slot;
  }
  const std::lock_guard lock(entry->mutex);
  if (!entry->is_current()) {
    entry->value.reset();
    entry->files = {{path, stamp_of(path)}};
    Paths side_files;
    try {
      // While `read` waits for its own tasks, this thread must not take up a scene that wants the same lock.
      tbb::this_task_arena::isolate([&] { entry->value = read(side_files); });
    } catch (...) {
      files.insert(files.end(), side_files.begin(), side_files.end());
      throw;
    }
    for (const auto& file : side_files) entry->files.emplace_back(file, stamp_in_any_case(file));
  }
  for (std::size_t i = 1; i < entry->files.size(); ++i) files.push_back(entry->files[i].first);
  return entry->value;
}

void Assets::start_scene() {
  const std::lock_guard lock(mutex_);
  ++scenes_;
  std::erase_if(entries_, [&](const auto& item) {
    // An entry that no `get` holds cannot change. One whose value is still in use costs nothing to keep.
    const Entry& entry = *item.second;
    if (item.second.use_count() > 1) return false;
    return entry.last_scene + idle_scenes < scenes_ && entry.value.use_count() <= 1;
  });
}

}  // namespace raytrace
