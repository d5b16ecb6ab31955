#include "dispatch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "raytrace/base/error.hpp"

// Highway's own dispatch needs its shared library, which takes as long to load as a thumbnail takes to draw.
namespace raytrace {
namespace avx512 {
extern const kernel::Kernel entry;
}
namespace avx2 {
extern const kernel::Kernel entry;
}
namespace sse4 {
extern const kernel::Kernel entry;
}
namespace neon {
extern const kernel::Kernel entry;
}
namespace scalar {
extern const kernel::Kernel entry;
}

std::vector<const kernel::Kernel*> kernel::usable_kernels() {
  std::vector<const Kernel*> kernels;
#if defined(__x86_64__)
  const bool has_sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
  const bool has_avx2 = has_sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi2");
  [[maybe_unused]] const bool has_avx512 =
      has_avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd");
#endif
#ifdef RAYTRACE_HAS_AVX512
  if (has_avx512) kernels.push_back(&avx512::entry);
#endif
#ifdef RAYTRACE_HAS_AVX2
  if (has_avx2) kernels.push_back(&avx2::entry);
#endif
#ifdef RAYTRACE_HAS_SSE4
  if (has_sse4) kernels.push_back(&sse4::entry);
#endif
#ifdef RAYTRACE_HAS_NEON
  kernels.push_back(&neon::entry);
#endif
  kernels.push_back(&scalar::entry);
  return kernels;
}

const kernel::Kernel& kernel::named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Kernel* usable : usable_kernels()) {
    if (name.empty() || name == usable->name) return *usable;
    names.emplace_back(usable->name);
  }
  throw Error(fmt::format("this machine cannot run the instruction set '{}'; it has {}", name,
                          fmt::join(names, ", ")));
}

}  // namespace raytrace
