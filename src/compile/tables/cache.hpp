// Tables that outlive one picture, so that the frames and scenes of a batch build each model and image once.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <typeinfo>

#include "base/hash.hpp"
#include "storage.hpp"

namespace raytrace {

/// Everything that some tables depend on.
struct CacheKey : Hash {
  std::vector<std::weak_ptr<const void>> sources;

  /// A mesh or a bitmap is constant, so its address stands for its content while it lives.
  void add_source(const std::shared_ptr<const void>& source) {
    add(source.get());
    sources.push_back(source);
  }
};

/// Threads may share one.
class TableCache {
 public:
  struct Built {
    Storage storage;
    std::shared_ptr<const void> value;
  };

  /// Tables that the last two scenes did not use take at most this much memory.
  explicit TableCache(std::size_t most_idle_bytes) : most_idle_bytes_(most_idle_bytes) {}

  /// Of the threads that ask for one key, one builds and the others wait.
  std::shared_ptr<const Built> get(const CacheKey& key, const std::function<void(Built&)>& build);

  /// Lets go of what the last few scenes did not use.
  void start_scene();

  std::size_t bytes() const;

 private:
  struct Entry;

  std::size_t most_idle_bytes_;
  mutable std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<Entry>> entries_;
  std::uint64_t scenes_ = 0;
};

/// Where one scene's tables go.
struct TableStore {
  Storage& storage;
  TableCache* cache;  ///< may be null
  int tree_width;

  /// What `build(store)` returns, now or earlier. `describe(key)` adds all that it depends on.
  template <class Describe, class Build>
  auto reuse(const Describe& describe, const Build& build) const {
    if (cache == nullptr) return build(*this);
    using Value = decltype(build(*this));
    CacheKey key;
    key.add_text(typeid(Build).name());
    key.add(tree_width);
    describe(key);
    const auto built = cache->get(key, [&](TableCache::Built& fresh) {
      fresh.value = std::make_shared<Value>(build(TableStore{fresh.storage, nullptr, tree_width}));
    });
    storage.hold(built);
    return Value(*static_cast<const Value*>(built->value.get()));
  }
};

}  // namespace raytrace
