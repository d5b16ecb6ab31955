#include "context.hpp"

#include <fmt/core.h>

namespace raytrace::language {

std::filesystem::path Context::read_path(Statement& s) const {
  const std::string_view path = s.text("a path");
  if (path.empty() || path.find('\0') != std::string_view::npos) s.fail_value("this is not a path");
  return folder / path;
}

void Context::note_file(const std::filesystem::path& path) {
  if (noted_.insert(path.native()).second) report.files.push_back(path);
}

Fault file_fault(std::size_t offset, const std::filesystem::path& path, const Error& error) {
  const auto* inside = dynamic_cast<const InputError*>(&error);
  const std::string cause = inside != nullptr ? inside->diagnostics().front().message : error.what();
  const bool names_path = cause.find(path.native()) != std::string::npos;
  Fault fault{offset, names_path ? cause : fmt::format("cannot use '{}': {}", path.native(), cause)};
  if (inside != nullptr && inside->diagnostics().front().line > 0) fault.causes = inside->diagnostics();
  return fault;
}

}  // namespace raytrace::language
