#include "run.hpp"

#include <malloc.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "cli/jobs/batch.hpp"
#include "cli/jobs/merge.hpp"
#include "cli/jobs/watch.hpp"
#include "cli/system/exhaustion.hpp"
#include "cli/system/signals.hpp"

namespace raytrace::cli {
namespace {

[[noreturn]] void end_with_failure(Console& console) {
  const Failure failure = current_failure();
  console.error(failure);
  end_process(failure.status);
}

/// Ends the process while the batch's memory and the threads are still in place.
[[noreturn]] void work(const Options& options, Console& console) {
  // Worker threads start on the first task, so this one has them ready by the time that the scene is read.
  tbb::task_group alarm;
  try {
    alarm.run([] {});
    const Plan plan(options);
    if (options.merge) end_process(merge(options, plan, console));
    if (options.watch) watch(options, plan, console);
    Batch batch(options, plan, console);
    end_process(batch.run(plan.share()));
  } catch (const std::exception&) {
    end_with_failure(console);
  }
}

}  // namespace

void run(int argc, const char* const* argv) {
  try {
#ifdef M_TOP_PAD
    ::mallopt(M_TOP_PAD, 4 << 20);  // a small picture's heap then grows in one step, not a dozen
#endif
    prepare_for_exhaustion();
    handle_signals();
    const Options options = parse_options(argc, argv);
    Console console(options.quiet);
    if (!options.answer.empty()) {
      console.answer(options.answer);
      end_process(ExitStatus::success);
    }
    require_room_for_tbb();
    if (options.threads) {
      const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, *options.threads);
      tbb::task_arena(*options.threads).execute([&] { work(options, console); });
    }
    work(options, console);  // on one thread for each core in the process's affinity mask
  } catch (const std::exception&) {
    Console console(true);
    end_with_failure(console);
  }
}

}  // namespace raytrace::cli
