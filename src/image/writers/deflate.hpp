#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace raytrace {

/// Compressed data in the format of RFC 1950. Pieces of a fixed size are compressed in parallel, so the bytes
/// do not depend on the threads.
class ZlibStream {
 public:
  /// `data` is not empty.
  explicit ZlibStream(std::span<const std::uint8_t> data);

  std::size_t size() const;
  void copy_to(void* place) const;

 private:
  std::vector<std::vector<std::uint8_t>> pieces_;
};

}  // namespace raytrace
