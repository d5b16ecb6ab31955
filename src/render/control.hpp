// Heeding a `RunControl`.
#pragma once

#include <tbb/task_arena.h>

#include "base/parallel.hpp"
#include "kernel/data/batch.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace {

using Clock = std::chrono::steady_clock;

inline bool has_passed(const std::optional<Clock::time_point>& time) { return time && Clock::now() > *time; }
inline bool is_set(const std::atomic<bool>* flag) {
  return flag != nullptr && flag->load(std::memory_order_relaxed);
}

/// When one of this many equal parts of the time until the deadline will have passed.
inline std::optional<Clock::time_point> part_of(const std::optional<Clock::time_point>& deadline, int parts) {
  return deadline ? std::optional(Clock::now() + (*deadline - Clock::now()) / parts) : std::nullopt;
}

inline void stop_on(kernel::Batch& batch, const std::atomic<bool>* flag) {
  batch.should_stop = [](const void* context) {
    return is_set(static_cast<const std::atomic<bool>*>(context));
  };
  batch.context = flag;
}

/// Calls `work(i)` from 0 up to `count`, in order, on all threads. Returns false if the control cut that
/// short.
template <class Work>
bool take_turns(std::size_t count, const RunControl& control, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> cut_short = false;
  const auto one_thread = [&](std::size_t /*first*/, std::size_t /*last*/) {
    for (std::size_t i = next++; i < count && !cut_short; i = next++) {
      if (is_set(control.stop) || has_passed(control.deadline) || has_passed(control.pause)) {
        cut_short = true;
      } else {
        work(i);
      }
    }
  };
  in_parallel(std::min<std::size_t>(count, tbb::this_task_arena::max_concurrency()), one_thread, 1);
  return !cut_short && !is_set(control.stop);
}

}  // namespace raytrace
