#pragma once

#include "cli/loading/loader.hpp"
#include "cli/report/console.hpp"
#include "cli/report/outcome.hpp"

namespace raytrace::cli {

/// Renders one image, or this shard's part of it, and writes its files. It goes on from a checkpoint, and
/// keeps one if it takes long. The outcome's status stays `stopped` if the stop flag cuts it short.
void draw(const Options& options, const std::optional<Shard>& tile_shard, const Job& job, Loaded loaded,
          Console& console, Outcome& outcome);

}  // namespace raytrace::cli
