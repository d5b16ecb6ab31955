#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace raytrace {

/// Memory aligned to a cache line. Large blocks come straight from the system and go straight back, so that
/// one step's leavings do not add to the next step's peak.
void* allocate_big(std::size_t bytes);
void free_big(void* block, std::size_t bytes) noexcept;

/// Gets the pages of a block that is about to be filled, which is much quicker than faulting them in one by
/// one.
void claim_pages(void* block, std::size_t bytes);

template <class T>
struct BigAllocator {
  using value_type = T;

  BigAllocator() = default;
  template <class U>
  BigAllocator(const BigAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_big(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { free_big(block, count * sizeof(T)); }
  /// Leaves plain values unset, so that the threads that fill them are the first to touch their pages.
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  friend bool operator==(const BigAllocator& /*a*/, const BigAllocator& /*b*/) { return true; }
};

/// A vector for millions of values. `resize(n)` does not zero them.
template <class T>
using BigVector = std::vector<T, BigAllocator<T>>;

/// `count` unset values, all of which the caller will write.
template <class T>
BigVector<T> room_for(std::size_t count) {
  BigVector<T> values(count);
  claim_pages(values.data(), count * sizeof(T));
  return values;
}

}  // namespace raytrace
