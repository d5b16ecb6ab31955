#include "failure.hpp"

#include <fmt/core.h>

#include <new>
#include <system_error>

namespace raytrace::cli {

const char* current_message() noexcept {
  constexpr const char* no_thread =
      "cannot start a thread: out of memory, or past the limit on processes; a lower --threads needs less";
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::system_error& error) {
    return error.code() == std::errc::resource_unavailable_try_again ? no_thread : error.what();
  } catch (const std::exception& error) {
    return std::string_view(error.what()).starts_with("pthread_create") ? no_thread : error.what();  // TBB's
  } catch (...) {
    return "an unknown failure";
  }
}

Failure current_failure() {
  try {
    throw;
  } catch (const InputError& error) {
    return {.message = error.what(), .has_place = true};
  } catch (const UsageError& error) {
    return {.message = error.what(), .status = ExitStatus::usage};
  } catch (const std::exception&) {
    return {.message = current_message()};
  }
}

void fail_to(std::string_view action, const std::filesystem::path& path, int cause) {
  throw Error(
      fmt::format("cannot {} '{}': {}", action, path.string(), std::generic_category().message(cause)));
}

}  // namespace raytrace::cli
