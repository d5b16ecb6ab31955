#include "failure.hpp"

#include <fmt/core.h>

#include <new>
#include <system_error>

namespace raytrace::cli {

Failure current_failure() {
  try {
    throw;
  } catch (const InputError& error) {
    return {.message = error.what(), .has_place = true};
  } catch (const UsageError& error) {
    return {.message = error.what(), .status = ExitStatus::usage};
  } catch (const std::bad_alloc&) {
    return {.message = "out of memory"};
  } catch (const std::exception& error) {
    return {.message = error.what()};
  }
}

void fail_to(std::string_view action, const std::filesystem::path& path, int cause) {
  throw Error(
      fmt::format("cannot {} '{}': {}", action, path.string(), std::generic_category().message(cause)));
}

}  // namespace raytrace::cli
