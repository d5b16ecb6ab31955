#include "exhaustion.hpp"

#include <alloca.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "failure.hpp"
#include "raytrace/base/big_vector.hpp"
#include "signals.hpp"

namespace raytrace::cli {
namespace {

[[noreturn]] void end_on_uncaught_exception() {
  if (!std::current_exception()) std::abort();  // a fault of the program's own
  static std::mutex only_once;
  only_once.lock();
  std::fprintf(stderr, "raytrace: error: %s\n", current_message());
  end_process(ExitStatus::failure);
}

rlim_t limit_on(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

/// Throws if the addresses are not to be had.
void require_room(std::size_t bytes) { free_big(allocate_big(bytes), bytes); }

/// The main thread's stack grows on demand, and failing to is a crash. So it takes its addresses now, as many
/// as a TBB worker has.
[[gnu::noinline]] void reserve_stack() {
  constexpr std::size_t worker_stack = std::size_t{4} << 20;
  require_room(2 * worker_stack);
  auto* deepest =
      static_cast<volatile char*>(alloca(std::min<rlim_t>(worker_stack, limit_on(RLIMIT_STACK) / 2)));
  *deepest = 0;
}

}  // namespace

void prepare_for_exhaustion() {
  std::set_terminate(end_on_uncaught_exception);
  if (limit_on(RLIMIT_AS) == RLIM_INFINITY) return;
  reserve_stack();
#ifdef M_ARENA_MAX
  // glibc reserves 64 MiB of addresses for each thread's heap. On many cores that alone passes the limit.
  ::mallopt(M_ARENA_MAX, 1);
#endif
}

void require_room_for_tbb() {
  if (limit_on(RLIMIT_AS) != RLIM_INFINITY) require_room(std::size_t{16} << 20);
}

}  // namespace raytrace::cli
