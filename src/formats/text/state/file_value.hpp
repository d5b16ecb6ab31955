#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "context.hpp"

namespace raytrace::language {

/// A path in a statement, kept with its place so that the file's faults can be blamed on it.
class FileValue {
 public:
  /// Reads the path, which is relative to the file that names it.
  void read(Statement& s, const Context& context);

  /// Returns `work(path)`, and turns any Error into a Fault. So is a path that the statement did not give.
  template <class Work>
  auto use(const Statement& s, const Work& work) const {
    try {
      return work(s.required(path_, "file"));
    } catch (const Error& error) {
      throw fault_for(error);
    }
  }

 private:
  Fault fault_for(const Error& error) const;

  std::optional<std::filesystem::path> path_;
  std::size_t offset_ = 0;
};

/// Reads a path, and loads the picture that it names.
std::shared_ptr<const Bitmap> read_bitmap_file(Statement& s, Context& context);

}  // namespace raytrace::language
