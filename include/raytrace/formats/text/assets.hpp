#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <typeindex>
#include <vector>

namespace raytrace {

/// Meshes, bitmaps and open particle files, shared by the frames and scenes of a batch. A file loads again
/// once it has changed, and what the last few scenes did not use is let go. Threads may share one.
class Assets {
 public:
  using Paths = std::vector<std::filesystem::path>;

  /// The kept T for this path and way of reading it, or else the `std::shared_ptr<T>` that `read(side_files)`
  /// returns. `read` lists in `side_files` any other files that it looks for. They and `path` are appended to
  /// `files`, also when `read` throws. Of the threads that ask for one file, one reads it and the others
  /// wait.
  template <class T, class Read>
  std::shared_ptr<T> get(const std::filesystem::path& path, const std::string& way, Paths& files,
                         const Read& read) {
    const auto held = get({typeid(T), path, way}, files, read);
    return std::const_pointer_cast<T>(std::static_pointer_cast<const T>(held));
  }

  /// Ages what is kept by one scene.
  void start_scene();

 private:
  struct Entry;
  using Key = std::tuple<std::type_index, std::string, std::string>;  ///< the type, the path and the way
  using Reader = std::function<std::shared_ptr<const void>(Paths&)>;

  std::shared_ptr<const void> get(const Key& key, Paths& files, const Reader& read);

  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Entry>> entries_;
  std::uint64_t scenes_ = 0;
};

}  // namespace raytrace
