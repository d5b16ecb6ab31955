#include "destination.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/text.hpp"
#include "failure.hpp"

namespace raytrace::cli {
namespace {

namespace fs = std::filesystem;

constexpr int max_links = 40;

std::optional<int> descriptor_named_by(const Destination& link) {
  const auto number = parse_number(link.path.filename().native());
  if (!number || stamp_of(link.folder()).id != stamp_of("/dev/fd").id) return std::nullopt;
  return static_cast<int>(*number);
}

/// The last link may lead to a file that is yet to be made.
void follow_links(Destination& destination) {
  for (int links = 0; links < max_links; ++links) {
    std::error_code problem;
    const fs::path target = fs::read_symlink(destination.path, problem);
    if (problem == std::errc::invalid_argument || problem == std::errc::no_such_file_or_directory) return;
    if (problem) fail_to("write", destination.name, problem.value());
    destination.descriptor = descriptor_named_by(destination);
    if (destination.descriptor) return;
    destination.path = destination.path.parent_path() / target;
  }
  fail_to("write", destination.name, ELOOP);
}

}  // namespace

Destination find_destination(const std::string& name) {
  if (name == standard_stream) return {"standard output", {}, STDOUT_FILENO, stamp_of(STDOUT_FILENO)};
  Destination destination{name, name, std::nullopt, stamp_of(name)};
  if (destination.stamp.kind == FileStamp::Kind::folder) fail_to("write", name, EISDIR);
  follow_links(destination);
  return destination;
}

Descriptor open_stream(const Destination& destination) {
  return {
      destination.descriptor ? ::dup(*destination.descriptor) : ::open(destination.path.c_str(), O_WRONLY),
      destination.name};
}

}  // namespace raytrace::cli
