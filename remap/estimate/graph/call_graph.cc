#include "remap/estimate/graph/call_graph.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

// A static function of a header may have a body in thousands of files. A call from one of those
// goes to its own, and a call from elsewhere to none of them.
constexpr size_t kMostBodies = 16;

}  // namespace

CallGraph::CallGraph(const Build& build)
    : build_(build),
      bodies_(build.symbols.size()),
      contents_(build.symbols.size()),
      units_(build.functions.size()) {
  const Outline& outline = build.outline;
  for (uint32_t i = 0; i < build.functions.size(); ++i) {
    if (const Id symbol = outline.SymbolOf(*build.functions[i])) bodies_[symbol].push_back(i);
  }
  for (uint32_t unit = outline.units.size(); unit-- > 0;) {
    for (const Id id : outline.units[unit].functions) {
      const Id symbol = outline.SymbolOf(outline.functions[id]);
      const uint32_t position = build.PositionOf(outline.functions[id]);
      units_[position] = unit;
      if (bodies_[symbol].size() > 1) in_unit_[{unit, symbol}] = position;
    }
    for (const outline::Variable& variable : outline.units[unit].variables) {
      llvm::append_range(contents_[variable.symbol], variable.references);
    }
  }
}

void CallGraph::ForEachCall(uint32_t caller, absl::FunctionRef<void(const Call&)> visit) const {
  for (const auto [number, block] : llvm::enumerate(build_.functions[caller]->blocks)) {
    for (const outline::Instruction& instruction : block.instructions) {
      // Only a function can be called, so a symbol with contents is an alias, as the symbol of a
      // complete-object constructor often is.
      const std::vector<Id>& aliased = contents_[instruction.callee];
      const Id symbol = aliased.empty() ? instruction.callee : aliased.front();
      llvm::ArrayRef<uint32_t> bodies = bodies_[symbol];
      if (bodies.size() > 1) {
        const auto own = in_unit_.find({units_[caller], symbol});
        if (own != in_unit_.end()) bodies = own->second;
      }
      if (bodies.size() > kMostBodies) continue;
      for (const uint32_t callee : bodies) {
        visit({static_cast<uint32_t>(number), instruction.location, callee,
               1.0 / static_cast<double>(bodies.size())});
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
    ForEachCall(function, [&](const Call& call) {
      if (!seen[call.callee]) pending.emplace_back(call.callee, false);
    });
  }
  std::reverse(order.begin(), order.end());
  return order;
}

void CallGraph::MarkReferences(const Block& block, std::vector<bool>& marked) const {
  for (std::vector<Id> pending = block.references; !pending.empty();) {
    const Id symbol = pending.back();
    pending.pop_back();
    if (!marked[symbol]) llvm::append_range(pending, contents_[symbol]);
    marked[symbol] = true;
  }
}

}  // namespace cxxremap::estimate
