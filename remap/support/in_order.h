#ifndef REMAP_SUPPORT_IN_ORDER_H_
#define REMAP_SUPPORT_IN_ORDER_H_

// A parallel loop whose results are consumed in order.

#include <cstddef>
#include <deque>
#include <future>
#include <utility>

#include "absl/status/status.h"
#include "llvm/Support/Parallel.h"
#include "remap/support/status.h"

namespace cxxremap {

// Calls make(i) for each i below `count` on all cores, and take(i, result) on this thread, in
// order, until one of them fails. `make` returns a StatusOr, and runs only as far ahead as there
// are cores, so that few results exist at once.
template <typename Make, typename Take>
absl::Status ForEachInOrder(size_t count, Make make, Take take) {
  const size_t cores = llvm::parallel::strategy.compute_thread_count();
  const std::launch policy = cores > 1 && count > 1 ? std::launch::async : std::launch::deferred;
  std::deque<std::future<decltype(make(count))>> running;
  for (size_t i = 0; i < count; ++i) {
    while (running.size() <= cores && i + running.size() < count) {
      running.push_back(std::async(policy, make, i + running.size()));
    }
    ASSIGN_OR_RETURN(auto result, running.front().get());
    running.pop_front();
    RETURN_IF_ERROR(take(i, std::move(result)));
  }
  return absl::OkStatus();
}

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_IN_ORDER_H_
