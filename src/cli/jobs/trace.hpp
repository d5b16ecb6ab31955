#pragma once

#include <optional>

#include "cli/report/console.hpp"
#include "cli/saving/checkpoint.hpp"

namespace raytrace::cli {

/// Goes on from the checkpoint and runs the render, with pauses to save, until it is done or the time is up.
/// `progress` is the share that the console has been told of. Returns false if the stop flag cut it short.
bool trace(Render& render, std::optional<double> time_limit, Checkpoint& checkpoint, Console& console,
           double& progress);

}  // namespace raytrace::cli
