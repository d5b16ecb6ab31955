#include "descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <utility>

#include "failure.hpp"

namespace raytrace::cli {
namespace {

/// After a failed read or write. An inherited pipe may be non-blocking, so this waits until it is ready.
bool may_try_again(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted{descriptor, event, 0};
  return ::poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

}  // namespace

Descriptor::Descriptor(int descriptor, const std::filesystem::path& name) : descriptor_(descriptor) {
  if (descriptor < 0) fail_to("open", name);
  name_ = name;
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::size_t Descriptor::read(std::span<char> buffer) {
  for (;;) {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) return count;
    if (!may_try_again(descriptor_, POLLIN)) fail_to("read", name_);
  }
}

void Descriptor::write(std::span<const char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes = bytes.subspan(count);
    } else if (!may_try_again(descriptor_, POLLOUT)) {
      fail_to("write", name_);
    }
  }
}

void Descriptor::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to("write", name_);
}

}  // namespace raytrace::cli
