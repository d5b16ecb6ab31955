#pragma once

namespace raytrace::cli {

/// The whole program. It takes over the process's signals and ends the process, with status 0 when every
/// image was written, 1 when a scene, file or device failed, and 2 for wrong usage.
[[noreturn]] void run(int argc, const char* const* argv);

}  // namespace raytrace::cli
