#include "raytrace/base/big_vector.hpp"

#include <sys/mman.h>

namespace raytrace {
namespace {

constexpr std::size_t smallest_mapped = std::size_t{4} << 20;
constexpr std::align_val_t cache_line{64};

}  // namespace

void* allocate_big(std::size_t bytes) {
  if (bytes < smallest_mapped) return ::operator new(bytes, cache_line);
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  return block;
}

void free_big(void* block, std::size_t bytes) noexcept {
  if (bytes < smallest_mapped) {
    ::operator delete(block, cache_line);
  } else {
    munmap(block, bytes);
  }
}

}  // namespace raytrace
