#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "options.hpp"

namespace raytrace::cli {

struct Target {
  std::string name;
  Pass pass = Pass::picture;
  std::optional<ImageFormat> format;  ///< unset for a part
};

/// One image to draw.
struct Job {
  std::size_t scene = 0;  ///< index into `Options::inputs`
  int frame = 0;
  double time = 0;
  std::vector<Target> targets;  ///< the passes, then the picture, so that a picture means that all are there

  const Target& picture() const { return targets.back(); }
};

/// Which images a command draws, and what they are called. Jobs are made on demand, so a long film takes
/// no memory.
class Plan {
 public:
  /// Throws UsageError.
  explicit Plan(const Options& options);

  /// Counts the jobs of every shard: each frame of the first scene, then of the next.
  std::size_t size() const { return scenes_ * frames_; }
  Job operator[](std::size_t index) const;

  std::size_t frames() const { return frames_; }

  /// Whether this shard takes the job.
  bool takes(std::size_t index) const;
  /// The indices of all that it takes.
  std::vector<std::size_t> share() const;

  /// Set if this shard takes a share of one image's tiles, and writes a part.
  const std::optional<Shard>& tile_shard() const { return tile_shard_; }

  /// The folders that were named with a final slash, which are made if they are missing.
  const std::set<std::string>& folders() const { return folders_; }

 private:
  Target pattern_for(std::string name, Pass pass);
  std::string pattern_in(const std::string& folder, Pass pass);

  const Options& options_;
  std::size_t scenes_;
  std::size_t frames_;
  std::optional<Shard> tile_shard_;
  std::vector<Target> patterns_;
  std::set<std::string> folders_;
};

}  // namespace raytrace::cli
