#ifndef REMAP_MACHINE_FOR_EACH_RANGE_H_
#define REMAP_MACHINE_FOR_EACH_RANGE_H_

#include <algorithm>
#include <cstddef>

#include "cxxremap/index.h"
#include "llvm/Support/Parallel.h"

namespace cxxremap {

// Calls work(begin, end) for ranges that cover [0, size). A short list starts no thread.
template <typename Work>
void ForEachRange(size_t size, Threads threads, Work work) {
  constexpr size_t kBatch = 4096;
  if (threads == Threads::kOne || size <= kBatch) return work(0, size);
  llvm::parallelFor(0, (size + kBatch - 1) / kBatch, [&](size_t batch) {
    work(batch * kBatch, std::min(size, (batch + 1) * kBatch));
  });
}

// Calls work(position) for each in [0, size), in no order.
template <typename Work>
void ForEachPosition(size_t size, Work work) {
  ForEachRange(size, Threads::kAll, [&](size_t begin, size_t end) {
    for (size_t position = begin; position < end; ++position) work(position);
  });
}

}  // namespace cxxremap

#endif  // REMAP_MACHINE_FOR_EACH_RANGE_H_
