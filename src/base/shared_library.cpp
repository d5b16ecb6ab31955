#include "shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sched.h>

#include "raytrace/base/error.hpp"

namespace raytrace {

SharedLibrary::SharedLibrary(const char* path, std::string remedy) : remedy_(std::move(remedy)) {
  // A library may bring in OpenMP. Where OMP_PROC_BIND is set, as on many clusters, that pins this thread,
  // and all that it starts, to one core.
  cpu_set_t cores;
  const bool cores_known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  handle_ = checked(dlopen(path, RTLD_NOW | RTLD_LOCAL));
  if (cores_known) sched_setaffinity(0, sizeof cores, &cores);
}

void* SharedLibrary::find(const char* name) const { return checked(dlsym(handle_, name)); }

void* SharedLibrary::checked(void* loaded) const {
  if (loaded == nullptr) throw Error(fmt::format("cannot load {}; {}", dlerror(), remedy_));
  return loaded;
}

}  // namespace raytrace
