#ifndef REMAP_SUPPORT_LARGE_PAGES_H_
#define REMAP_SUPPORT_LARGE_PAGES_H_

// Asks the kernel for large pages behind a big table.

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace cxxremap {

// Large pages are quicker to fill, and random access to them misses the TLB less often.
template <typename Items>
void ReserveOnLargePages(Items& items, size_t size) {
  items.reserve(size);
#ifdef MADV_HUGEPAGE
  constexpr size_t kLargePage = size_t{2} << 20;
  void* start = items.data();
  size_t bytes = size * sizeof(typename Items::value_type);
  if (std::align(kLargePage, kLargePage, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

template <typename T>
std::vector<T> OnLargePages(size_t size) {
  std::vector<T> items;
  ReserveOnLargePages(items, size);
  items.resize(size);
  return items;
}

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_LARGE_PAGES_H_
