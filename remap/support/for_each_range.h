#ifndef REMAP_SUPPORT_FOR_EACH_RANGE_H_
#define REMAP_SUPPORT_FOR_EACH_RANGE_H_

// Parallel loops over a range of positions.

#include <algorithm>
#include <cstddef>

#include "llvm/Support/Parallel.h"

namespace cxxremap {

// A list this short starts no thread.
inline constexpr size_t kBatch = 4096;

// Calls work(begin, end) for ranges that cover [0, size).
template <typename Work>
void ForEachRange(size_t size, bool parallel, Work work) {
  if (!parallel || size <= kBatch) return work(0, size);
  llvm::parallelFor(0, (size + kBatch - 1) / kBatch, [&](size_t batch) {
    work(batch * kBatch, std::min(size, (batch + 1) * kBatch));
  });
}

// The same with one range for each thread, for work that is slow to set up.
template <typename Work>
void ForEachShare(size_t size, Work work) {
  if (size <= kBatch) return work(0, size);
  const size_t shares = llvm::parallel::strategy.compute_thread_count();
  llvm::parallelFor(
      0, shares, [&](size_t share) { work(size * share / shares, size * (share + 1) / shares); });
}

// Calls work(position) for each in [0, size), in no order.
template <typename Work>
void ForEachPosition(size_t size, Work work) {
  ForEachRange(size, /*parallel=*/true, [&](size_t begin, size_t end) {
    for (size_t position = begin; position < end; ++position) work(position);
  });
}

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_FOR_EACH_RANGE_H_
