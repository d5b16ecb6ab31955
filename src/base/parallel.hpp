#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <cstddef>

namespace raytrace {

/// Calls `work(first, last)` for ranges that cover 0 to `count`. A small job wakes no threads.
template <class Work>
void in_parallel(std::size_t count, const Work& work, std::size_t grain = 8192) {
  if (count <= grain) return work(std::size_t{0}, count);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain),
                    [&](const auto& range) { work(range.begin(), range.end()); });
}

}  // namespace raytrace
