// libFuzzer's way in. The variable RAYTRACE_FUZZ_TARGET names the target.
#include <tbb/global_control.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "raytrace/base/error.hpp"
#include "targets.hpp"

namespace {

using raytrace::fuzz::Target;

const Target& chosen_target() {
  const char* name = std::getenv("RAYTRACE_FUZZ_TARGET");
  const auto& all = raytrace::fuzz::targets;
  const auto* found = std::find_if(
      all.begin(), all.end(), [&](const Target& target) { return name != nullptr && target.name == name; });
  if (found == all.end()) throw std::invalid_argument("RAYTRACE_FUZZ_TARGET names no target");
  return *found;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  static const Target& target = chosen_target();
  try {
    target.run({reinterpret_cast<const char*>(data), size});
  } catch (const raytrace::Error&) {  // NOLINT(bugprone-empty-catch): a clear refusal is a right answer
  }
  return 0;
}
