#ifndef REMAP_INDEX_FOR_EACH_POSITION_H_
#define REMAP_INDEX_FOR_EACH_POSITION_H_

#include <algorithm>
#include <cstddef>

#include "cxxremap/index.h"
#include "llvm/Support/Parallel.h"

namespace cxxremap {

// Calls work(position) for each position below `size`. A short list starts no thread.
template <typename Work>
void ForEachPosition(size_t size, Threads threads, Work work) {
  constexpr size_t kBatch = 4096;
  const auto run = [&](size_t begin, size_t end) {
    for (size_t position = begin; position < end; ++position) work(position);
  };
  if (threads == Threads::kOne || size <= kBatch) return run(0, size);
  llvm::parallelFor(0, (size + kBatch - 1) / kBatch, [&](size_t batch) {
    run(batch * kBatch, std::min(size, (batch + 1) * kBatch));
  });
}

}  // namespace cxxremap

#endif  // REMAP_INDEX_FOR_EACH_POSITION_H_
