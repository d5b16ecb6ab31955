#include "output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <utility>
#include <vector>

#include "failure.hpp"

namespace raytrace::cli {
namespace {

std::mutex temporaries_mutex;
std::vector<const std::filesystem::path*> temporaries;
std::uint64_t temporaries_made = 0;

}  // namespace

OutputFile::OutputFile(Destination destination)
    : destination_(std::move(destination)), file_(create_temporary(), destination_.name) {}

OutputFile::~OutputFile() {
  const std::lock_guard lock(temporaries_mutex);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
  std::erase(temporaries, &temporary_);
}

int OutputFile::create_temporary() {
  // The file that it replaces may be private.
  const mode_t mode = destination_.stamp.kind == FileStamp::Kind::file ? 0600 : 0666;
  const std::lock_guard lock(temporaries_mutex);
  temporaries.reserve(temporaries.size() + 1);
  for (;;) {
    temporary_ = destination_.folder() / fmt::format(".raytrace-{}-{}.tmp", ::getpid(), temporaries_made++);
    const int descriptor = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode);
    if (descriptor >= 0) {
      temporaries.push_back(&temporary_);
      return descriptor;
    }
    if (errno != EEXIST) fail_to("write", destination_.name);  // machines that share a folder share numbers
  }
}

/// As far as this user and the file system allow.
void OutputFile::copy_permissions() {
  struct stat old {};
  if (::stat(destination_.path.c_str(), &old) != 0) return;
  const bool same_group = ::fchown(file_.get(), old.st_uid, old.st_gid) == 0 ||
                          ::fchown(file_.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  // Another group must not gain what was given to the old one.
  ::fchmod(file_.get(), old.st_mode & (same_group ? 0777 : 0707));
}

void OutputFile::commit(Effort effort) {
  const bool replaces = destination_.stamp.kind == FileStamp::Kind::file;
  if (replaces) copy_permissions();
  file_.close();

  // Renaming over a file makes ext4 start writing to the disk, which adds a tenth to a thumbnail's time.
  // Swapping the two is as atomic and does not; the destructor then removes the old one.
  const char* from = temporary_.c_str();
  const char* to = destination_.path.c_str();
  const std::lock_guard lock(temporaries_mutex);
  if (replaces && effort == Effort::slight &&
      ::renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) == 0) {
    return;
  }
  if (std::rename(from, to) != 0) fail_to("write", destination_.name);
  temporary_.clear();
}

void write_file(Destination destination, std::span<const char> bytes, Effort effort) {
  OutputFile file(std::move(destination));
  file.write(bytes);
  file.commit(effort);
}

void abandon_output_files() {
  temporaries_mutex.lock();
  for (const auto* temporary : temporaries) ::unlink(temporary->c_str());
}

}  // namespace raytrace::cli
