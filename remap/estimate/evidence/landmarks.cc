#include "remap/estimate/evidence/landmarks.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cxxremap::estimate {
namespace {

// Shorter blocks have the same shape by chance too often to be followed into another function.
constexpr size_t kInstructionsOfATellingBlock = 6;

}  // namespace

Hash InFunction(const Measured* function, Hash place) {
  return function != nullptr ? HashOf(function->function->name, function->function->hash, place)
                             : 0;
}

Keys KeysOf(const Measured* function, const InlineStack& stack) {
  if (stack.Whole() == 0) return {};
  Keys keys = {InFunction(function, stack.Whole())};
  for (const InlineStack::Frame& frame : stack.frames) keys.push_back(frame.instance);
  for (const InlineStack::Frame& frame : stack.frames) keys.push_back(frame.inwards);
  return keys;
}

std::vector<Landmark> FindLandmarks(const Build& build, const Function& function,
                                    const Graph& graph) {
  std::vector<Landmark> landmarks;
  for (const uint32_t number : graph.order) {
    const Block& block = function.blocks[number];
    bool is_edited = false;
    const auto add = [&](Landmark::Kind kind, auto... parts) {
      const bool can_move =
          kind == Landmark::kInner || kind == Landmark::kInstance || kind == Landmark::kCall ||
          (kind == Landmark::kShape && block.instructions.size() >= kInstructionsOfATellingBlock);
      landmarks.push_back({HashOf(kind, parts...), number, kind, can_move, is_edited});
    };
    const bool foreign = build.IsForeign(block);
    for (const outline::Instruction& each : block.instructions) {
      const InlineStack stack(build, each.location);
      is_edited = !stack.intact;
      for (const InlineStack::Frame& frame : stack.frames) {
        if (!stack.complete || frame.is_foreign) continue;
        add(Landmark::kInner, frame.inwards, each.opcode);
        add(Landmark::kInstance, frame.instance, each.opcode);
      }
      if (stack.Whole() != 0) add(Landmark::kPlace, stack.Whole(), each.opcode);
      is_edited = false;
      if (CallsFunction(build, each)) {
        add(Landmark::kCall, build.symbols[each.callee]);
      } else if (!foreign) {
        add(Landmark::kOperation, each.opcode, each.operands, build.symbols[each.callee]);
      }
    }
    if (!block.instructions.empty() && !foreign) add(Landmark::kShape, build.ShapeOf(block));
  }
  const auto rank = [](const Landmark& each) { return std::tie(each.key, each.block); };
  llvm::sort(landmarks, [&](const auto& a, const auto& b) {
    return std::pair(rank(a), a.is_edited) < std::pair(rank(b), b.is_edited);
  });
  const auto same = [&](const auto& a, const auto& b) { return rank(a) == rank(b); };
  landmarks.erase(std::unique(landmarks.begin(), landmarks.end(), same), landmarks.end());
  return landmarks;
}

bool CallsFunction(const Build& build, const outline::Instruction& instruction) {
  const llvm::StringRef callee = build.outline.strings[instruction.callee];
  return !callee.empty() && !callee.starts_with("llvm.");
}

}  // namespace cxxremap::estimate
