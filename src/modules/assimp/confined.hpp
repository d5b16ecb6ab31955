#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace raytrace {

/// Returns what `work` returns, having run it in a child process that may take this much more memory and
/// processor time. Throws Error if the work throws, crashes or runs out of either.
std::string run_confined(std::size_t bytes, std::size_t seconds, const std::function<std::string()>& work);

}  // namespace raytrace
