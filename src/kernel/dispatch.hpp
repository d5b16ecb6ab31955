#pragma once

#include <vector>

#include "kernel.hpp"

namespace raytrace::kernel {

/// The kernels that this build has and this machine runs, fastest first. The last has one lane.
std::vector<const Kernel*> usable_kernels();

}  // namespace raytrace::kernel
