#include "cache.hpp"

#include <tbb/task_arena.h>

#include <atomic>

namespace raytrace {

struct TableCache::Entry {
  std::vector<std::weak_ptr<const void>> sources;
  std::uint64_t last_scene = 0;  ///< guarded by the cache's mutex
  std::atomic<std::size_t> bytes = 0;
  std::mutex mutex;
  std::shared_ptr<const Built> built;  ///< guarded by its own

  bool is_stale() const {
    return std::ranges::any_of(sources, [](const auto& source) { return source.expired(); });
  }
};

std::shared_ptr<const TableCache::Built> TableCache::get(const CacheKey& key,
                                                         const std::function<void(Built&)>& build) {
  std::shared_ptr<Entry> entry;
  {
    const std::lock_guard lock(mutex_);
    auto& slot = entries_[key.value()];
    if (!slot || slot->is_stale()) {
      slot = std::make_shared<Entry>();
      slot->sources = key.sources;
    }
    slot->last_scene = scenes_;
    entry = slot;
  }
  const std::lock_guard lock(entry->mutex);
  if (!entry->built) {
    const auto fresh = std::make_shared<Built>();
    // While `build` waits for its own tasks, this thread must not take up a scene that wants the same lock.
    tbb::this_task_arena::isolate([&] { build(*fresh); });
    entry->built = fresh;
    entry->bytes = fresh->storage.bytes();
  }
  return entry->built;
}

void TableCache::start_scene() {
  constexpr std::uint64_t most_idle_scenes = 3;
  const std::lock_guard lock(mutex_);
  std::vector<std::size_t> bytes_by_age(most_idle_scenes + 2);
  const auto age_of = [&](const Entry& entry) {
    return std::min(scenes_ - entry.last_scene, most_idle_scenes + 1);
  };
  for (const auto& [key, entry] : entries_) bytes_by_age[age_of(*entry)] += entry->bytes;
  std::uint64_t oldest_kept = 0;
  for (std::size_t idle = 0; oldest_kept < most_idle_scenes; ++oldest_kept) {
    idle += bytes_by_age[oldest_kept + 1];
    if (idle > most_idle_bytes_) break;
  }
  std::erase_if(entries_, [&](const auto& item) {
    // An entry that no `get` holds cannot change. One that a picture still uses costs nothing to keep.
    const Entry& entry = *item.second;
    if (item.second.use_count() > 1 || entry.built.use_count() > 1) return false;
    return age_of(entry) > oldest_kept || entry.is_stale();
  });
  ++scenes_;
}

std::size_t TableCache::bytes() const {
  const std::lock_guard lock(mutex_);
  std::size_t sum = 0;
  for (const auto& [key, entry] : entries_) sum += entry->bytes;
  return sum;
}

}  // namespace raytrace
