#include "remap/estimate/call_graph.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

// A static function of a header may have a body in thousands of files.
constexpr size_t kMostBodies = 16;

}  // namespace

CallGraph::CallGraph(const Build& build) : build_(build), bodies_(build.symbols.size()) {
  for (uint32_t i = 0; i < build.functions.size(); ++i) {
    if (const Id symbol = build.SymbolOf(*build.functions[i])) bodies_[symbol].push_back(i);
  }
  for (auto& bodies : bodies_) {
    if (bodies.size() > kMostBodies) bodies.clear();
  }
}

void CallGraph::ForEachCall(const Function& caller,
                            absl::FunctionRef<void(const Call&)> visit) const {
  for (uint32_t block = 0; block < caller.blocks.size(); ++block) {
    for (const outline::Instruction& instruction : caller.blocks[block].instructions) {
      const auto& bodies = bodies_[instruction.callee];
      for (const uint32_t callee : bodies) {
        visit({block, instruction.location, callee, 1.0 / static_cast<double>(bodies.size())});
      }
    }
  }
}

std::vector<uint32_t> CallGraph::CallersFirst() const {
  std::vector<uint32_t> order;
  std::vector<bool> seen(build_.functions.size());
  std::vector<std::pair<uint32_t, bool>> pending;  // With whether its callees are done.
  for (uint32_t i = seen.size(); i-- > 0;) pending.emplace_back(i, false);
  while (!pending.empty()) {
    const auto [function, done] = pending.back();
    pending.pop_back();
    if (done) order.push_back(function);
    if (seen[function]) continue;
    seen[function] = true;
    pending.emplace_back(function, true);
    ForEachCall(*build_.functions[function], [&](const Call& call) {
      if (!seen[call.callee]) pending.emplace_back(call.callee, false);
    });
  }
  std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace cxxremap::estimate
