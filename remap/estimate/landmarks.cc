#include "remap/estimate/landmarks.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

using outline::Instruction;
using outline::Location;

constexpr size_t kDeepestStack = 32;

bool InSharedFile(const Build& build, const Location& location) {
  return build.file_is_shared[build.outline.lines[location.line].file];
}

Key Shape(const Build& build, const Block& block) {
  Key shape = 0;
  for (const Instruction& each : block.instructions) {
    shape = KeyOf(shape, each.opcode, each.operands, build.symbols[each.callee]);
  }
  return shape;
}

}  // namespace

Stack::Stack(const Build& build, Id location) {
  Key inwards = 0;
  while (location != 0 && frames.size() < kDeepestStack) {
    const Location& at = build.outline.locations[location];
    location = at.inlined_at;
    if (at.line == 0 && frames.empty()) {
      complete = false;
      continue;
    }
    const Key place = KeyOf(build.lines[at.line], at.token);
    inwards = KeyOf(place, inwards, complete);
    const Key symbol = build.symbols[build.outline.subprograms[at.subprogram].symbol];
    frames.push_back({place, 0, inwards, KeyOf(symbol, inwards), InSharedFile(build, at)});
  }
  std::reverse(frames.begin(), frames.end());
  Key outwards = 0;
  for (Frame& frame : frames) frame.outwards = outwards = KeyOf(outwards, frame.place);
}

Key InFunction(const Measured* function, Key place) {
  return function != nullptr ? KeyOf(function->function->name, function->function->hash, place) : 0;
}

Keys KeysOf(const Measured* function, const Stack& stack) {
  if (stack.frames.empty() || !stack.complete) return {};
  Keys keys = {InFunction(function, stack.frames.back().outwards)};
  for (const Frame& frame : stack.frames) keys.push_back(frame.instance);
  for (const Frame& frame : stack.frames) keys.push_back(frame.inwards);
  return keys;
}

std::vector<Landmark> FindLandmarks(const Build& build, const Function& function,
                                    const Graph& graph) {
  std::vector<Landmark> landmarks;
  std::vector<Key> shapes;
  shapes.reserve(function.blocks.size());
  for (const Block& block : function.blocks) shapes.push_back(Shape(build, block));
  absl::flat_hash_set<Key> entered;
  for (const uint32_t number : graph.order) {
    const Block& block = function.blocks[number];
    const auto add = [&](Landmark::Kind kind, auto... parts) {
      landmarks.push_back({KeyOf(kind, parts...), number, kind});
    };
    const bool foreign = IsForeign(build, block);
    for (const Instruction& each : block.instructions) {
      const Stack stack(build, each.location);
      for (const Frame& frame : stack.frames) {
        if (entered.insert(frame.outwards).second) add(Landmark::kEntry, frame.outwards);
        if (!stack.complete || !frame.in_shared_file) continue;
        add(Landmark::kInner, frame.inwards, each.opcode);
        add(Landmark::kInstance, frame.instance, each.opcode);
      }
      if (stack.complete && !stack.frames.empty()) {
        add(Landmark::kPlace, stack.frames.back().outwards, each.opcode);
      }
      if (CallsFunction(build, each)) {
        add(Landmark::kCall, build.symbols[each.callee]);
      } else if (!foreign) {
        add(Landmark::kOperation, each.opcode, each.operands, build.symbols[each.callee]);
      }
    }
    if (block.instructions.empty() || foreign) continue;
    Key successors = 0;
    for (const outline::Edge& edge : block.edges) {
      successors += KeyOf(shapes[&Destination(function, edge) - function.blocks.data()]);
    }
    add(Landmark::kShape, shapes[number]);
    add(Landmark::kNeighbours, shapes[number], successors);
  }
  const auto rank = [](const Landmark& each) { return std::tie(each.key, each.block); };
  llvm::sort(landmarks, [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  const auto same = [&](const auto& a, const auto& b) { return rank(a) == rank(b); };
  landmarks.erase(std::unique(landmarks.begin(), landmarks.end(), same), landmarks.end());
  return landmarks;
}

bool CallsFunction(const Build& build, const Instruction& instruction) {
  const llvm::StringRef callee = build.outline.strings[instruction.callee];
  return !callee.empty() && !callee.starts_with("llvm.");
}

bool IsForeign(const Build& build, const Block& block) {
  return llvm::any_of(block.instructions, [&](const Instruction& each) {
    return !InSharedFile(build, build.outline.locations[each.location]);
  });
}

const Block& Destination(const Function& function, const outline::Edge& edge) {
  const Block* block = &function.blocks[edge.target];
  for (int steps = 0; steps < 3 && block->instructions.empty() && block->edges.size() == 1;
       ++steps) {
    block = &function.blocks[block->edges[0].target];
  }
  return *block;
}

}  // namespace cxxremap::estimate
