#include <sched.h>

#include "raytrace/cli/run.hpp"

namespace {

// Debian's muparser brings in OpenMP. Where OMP_PROC_BIND is set, as on many clusters, that pins the process
// to one core as it loads. So the cores are noted before any library starts, and taken back in `main`.
cpu_set_t given_cores;
void note_cores() { sched_getaffinity(0, sizeof given_cores, &given_cores); }
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_libraries)() = note_cores;

}  // namespace

int main(int argc, char** argv) {
  sched_setaffinity(0, sizeof given_cores, &given_cores);
  raytrace::cli::run(argc, argv);
}
