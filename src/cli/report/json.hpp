#pragma once

#include <string>

#include "cli/command/plan.hpp"
#include "cli/loading/contents.hpp"
#include "outcome.hpp"

namespace raytrace::cli {

/// The line that `--json` prints for a job. `contents` is null except with `--check`.
std::string json_line(const Options& options, const Job& job, const Outcome& outcome,
                      const Contents* contents);

}  // namespace raytrace::cli
