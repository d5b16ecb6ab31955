// SIGINT, SIGTERM and SIGHUP end the process by that same signal, as soon as its work is saved.
#pragma once

#include <atomic>

#include "failure.hpp"

namespace raytrace::cli {

/// Call it before any other thread starts. It also turns a closed pipe and a file size limit into failed
/// writes. A signal that the parent ignores, as `nohup` does, stays ignored.
void handle_signals();

/// Tells renders to stop. A signal sets it, and so does `--watch` when a file changes.
std::atomic<bool>& stop_flag();

/// While one exists, a signal waits for its owner to save its work, however long that takes. Only a further
/// signal cuts that short.
class Grace {
 public:
  Grace();
  ~Grace();
  Grace(const Grace&) = delete;
  Grace& operator=(const Grace&) = delete;
};

/// Ends the process with this status, or by a signal that has come. Temporary files are removed, but
/// nothing is torn down: the system takes back memory and threads faster.
[[noreturn]] void end_process(ExitStatus status);

}  // namespace raytrace::cli
