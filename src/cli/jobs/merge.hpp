#pragma once

#include "cli/command/plan.hpp"
#include "cli/report/console.hpp"

namespace raytrace::cli {

/// Joins the parts that the options name, and writes the plan's one job.
ExitStatus merge(const Options& options, const Plan& plan, Console& console);

}  // namespace raytrace::cli
