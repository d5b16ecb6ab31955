#include "file_stamp.hpp"

#include <sys/stat.h>

namespace raytrace {
namespace {

FileStamp stamp_from(const struct stat& status) {
  using enum FileStamp::Kind;
  const auto kind = S_ISREG(status.st_mode) ? file : S_ISDIR(status.st_mode) ? folder : other;
  return {kind,
          {status.st_dev, status.st_ino},
          status.st_size,
          status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

}  // namespace

FileStamp stamp_of(const std::filesystem::path& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? stamp_from(status) : FileStamp{};
}

FileStamp stamp_of(int descriptor) {
  struct stat status {};
  return ::fstat(descriptor, &status) == 0 ? stamp_from(status) : FileStamp{};
}

}  // namespace raytrace
