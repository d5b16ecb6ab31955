#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "base/file_stamp.hpp"
#include "plan.hpp"

namespace raytrace::cli {

/// Finds what is wrong with a command's outputs before any work is done.
class Preflight {
 public:
  /// Makes the plan's folders. Throws UsageError for outputs that collide or would overwrite a file on the
  /// command line, and Error for one that cannot be written or that cannot hold what is asked of it.
  Preflight(const Options& options, const Plan& plan);

  /// Throws UsageError if an output would overwrite this file.
  void protect(const std::filesystem::path& input, const FileStamp& stamp) const;

  /// Whether this shard would replace any file.
  bool overwrites_files() const { return overwrites_files_; }

 private:
  void note_output(const std::string& name, const FileStamp& stamp, bool is_ours);

  std::map<FileId, std::string> existing_;  ///< the files that would be replaced, each with the output's name
  bool overwrites_files_ = false;
};

/// Whether `--skip-existing` passes over it.
bool is_drawn_already(const Job& job);

}  // namespace raytrace::cli
