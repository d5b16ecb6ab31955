#pragma once

#include <string_view>
#include <vector>

#include "kernel.hpp"

namespace raytrace::kernel {

/// The kernels that this build has and this machine runs, fastest first. The last has one lane.
std::vector<const Kernel*> usable_kernels();

/// The one for this instruction set, or the fastest for an empty name. Throws Error if it is not usable.
const Kernel& named(std::string_view name);

}  // namespace raytrace::kernel
