#ifndef REMAP_INDEX_LARGE_PAGES_H_
#define REMAP_INDEX_LARGE_PAGES_H_

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace cxxremap {

// For an array that lookups land all over: with small pages each would miss the TLB as well.
template <typename T>
std::vector<T> OnLargePages(size_t size) {
  std::vector<T> items;
  items.reserve(size);
#ifdef MADV_HUGEPAGE
  constexpr size_t kLargePage = size_t{2} << 20;
  void* start = items.data();
  size_t bytes = size * sizeof(T);
  if (std::align(kLargePage, kLargePage, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
#endif
  items.resize(size);
  return items;
}

}  // namespace cxxremap

#endif  // REMAP_INDEX_LARGE_PAGES_H_
