#pragma once

#include <cstdint>
#include <optional>

#include "loading/loader.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace::cli {

/// Tells films apart by all that goes into them: the program's version, the contents of the scene and its
/// files, and the options. Names of files, threads and the shard do not count.
class Fingerprint {
 public:
  Fingerprint(const Options& options, const Job& job, const Loaded& loaded, const RenderOptions& render);

  /// The files are hashed on the first call. There is no value if they are no longer as they were loaded.
  std::optional<std::uint64_t> value();

 private:
  std::uint64_t settings_;
  Sources sources_;
  std::optional<std::uint64_t> value_;
};

}  // namespace raytrace::cli
