#pragma once

#include <cerrno>
#include <exception>
#include <filesystem>
#include <string>
#include <string_view>

#include "raytrace/base/error.hpp"

namespace raytrace::cli {

enum class ExitStatus { success = 0, failure = 1, usage = 2 };

/// The command line asks for something that cannot be done. It ends a batch.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A caught exception, as the user is to see it.
struct Failure {
  std::string message;
  bool has_place = false;  ///< the message starts with a file and line
  ExitStatus status = ExitStatus::failure;
};

/// Describes the exception that is being handled.
Failure current_failure();
/// Only its message, which takes no memory and lasts while it is being handled.
const char* current_message() noexcept;

/// Throws an Error that reads "cannot ACTION 'PATH': CAUSE".
[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path, int cause = errno);

}  // namespace raytrace::cli
