#pragma once

#include "cli/command/plan.hpp"
#include "cli/report/console.hpp"

namespace raytrace::cli {

/// Draws the plan, then each scene again whenever one of its files changes, until a signal ends the process.
/// A change drops the render that is under way.
[[noreturn]] void watch(const Options& options, const Plan& plan, Console& console);

}  // namespace raytrace::cli
