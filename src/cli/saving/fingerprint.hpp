#pragma once

#include <cstdint>
#include <optional>

#include "cli/loading/loader.hpp"

namespace raytrace::cli {

/// Tells films apart by what the user put into them: the contents of the scene and its files, and the
/// options. Names of files, threads, the shard and the release of the program do not count. Stored
/// checkpoints and parts hold the value, so what is hashed, its order and its types are part of their format.
class Fingerprint {
 public:
  Fingerprint(const Options& options, const Job& job, const Loaded& loaded, float exposure);

  /// The files are hashed on the first call. There is no value if they are no longer as they were loaded.
  std::optional<std::uint64_t> value();

 private:
  std::uint64_t settings_;
  Sources sources_;
  std::optional<std::uint64_t> value_;
};

}  // namespace raytrace::cli
