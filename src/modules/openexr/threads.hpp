#pragma once

#include <ImfThreading.h>
#include <tbb/task_arena.h>

#include <mutex>

namespace raytrace {

/// How many threads to give a file; 0 leaves the work to the caller's. OpenEXR has one pool for the process,
/// which the first caller that may use several threads sizes.
inline int exr_threads() {
  const int allowed = tbb::this_task_arena::max_concurrency();
  if (allowed == 1) return 0;
  static std::mutex sizing;
  const std::scoped_lock lock(sizing);
  if (Imf::globalThreadCount() == 0) Imf::setGlobalThreadCount(allowed);
  return allowed;
}

}  // namespace raytrace
