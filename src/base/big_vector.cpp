#include "raytrace/base/big_vector.hpp"

#include <sys/mman.h>

#include <cstdint>

namespace raytrace {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t smallest_mapped = 2 * huge_page;
constexpr std::align_val_t cache_line{64};

std::size_t whole_pages(std::size_t bytes) { return (bytes + huge_page - 1) / huge_page * huge_page; }

}  // namespace

void* allocate_big(std::size_t bytes) {
  if (bytes < smallest_mapped) return ::operator new(bytes, cache_line);
  // Only aligned ranges get huge pages, so map one page too many and trim both ends.
  const std::size_t size = whole_pages(bytes);
  void* mapped = mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t lead = whole_pages(address) - address;
  char* block = static_cast<char*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(block + size, huge_page - lead);
#ifdef MADV_HUGEPAGE
  madvise(block, size, MADV_HUGEPAGE);
#endif
  return block;
}

void free_big(void* block, std::size_t bytes) noexcept {
  if (bytes < smallest_mapped) {
    ::operator delete(block, cache_line);
  } else {
    munmap(block, whole_pages(bytes));
  }
}

}  // namespace raytrace
