#include "raytrace/base/big_vector.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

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

void claim_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  constexpr std::size_t piece = std::size_t{1} << 17;
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (bytes < 8 * page || std::align(page, page, block, bytes) == nullptr) return;
  const auto claim = [&](std::size_t start) {
    madvise(static_cast<char*>(block) + start, std::min(piece, bytes - start), MADV_POPULATE_WRITE);
  };
  if (bytes <= piece) return claim(0);
  // Isolated, so that a thread does not take up another picture while this one waits.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, bytes, piece, claim); });
#endif
}

void free_big(void* block, std::size_t bytes) noexcept {
  if (bytes < smallest_mapped) {
    ::operator delete(block, cache_line);
  } else {
    munmap(block, bytes);
  }
}

}  // namespace raytrace
