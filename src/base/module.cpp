#include "module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sched.h>

#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

void* open_library(const std::string& name) {
#ifdef __GLIBC__
  // The same as dlopen, which GCC's sanitizers replace with one that ignores the program's run path.
  return dlmopen(LM_ID_BASE, name.c_str(), RTLD_NOW);
#else
  return dlopen(name.c_str(), RTLD_NOW);
#endif
}

/// A library may bring in OpenMP. Where OMP_PROC_BIND is set, as on many clusters, that pins this thread, and
/// all that it starts, to one core.
void* open_unpinned(const std::string& name) {
  cpu_set_t cores;
  const bool cores_known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  void* library = open_library(name);
  if (cores_known) sched_setaffinity(0, sizeof cores, &cores);
  return library;
}

}  // namespace

const void* find_in_module(const char* module, const char* symbol) {
  void* library = open_unpinned(fmt::format("{}{}.so", RAYTRACE_MODULE_PREFIX, module));
  const void* found = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (found == nullptr) {
    throw Error(
        fmt::format("cannot load {}; raytrace needs its {} module where the build or the installation "
                    "put it, and the libraries that the module uses",
                    dlerror(), module));
  }
  return found;
}

}  // namespace raytrace
