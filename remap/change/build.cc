#include "remap/change/build.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap::change {
namespace {

// Keeps the time linear, however deeply a file claims that calls were inlined.
constexpr size_t kDeepestStack = 32;

}  // namespace

Build::Build(const Outline& outline)
    : outline(outline),
      lines(outline.lines.size()),
      symbols(outline.strings.size()),
      symbol_is_shared(outline.strings.size()),
      line_is_intact(outline.lines.size()),
      file_is_edited(outline.files.size()),
      file_is_foreign(outline.files.size()) {
  std::iota(lines.begin(), lines.end(), 0);
  std::iota(symbols.begin(), symbols.end(), 0);
  for (const outline::Unit& unit : outline.units)
    clang_version = std::max(clang_version, unit.clang_version);
  for (const Function& function : llvm::drop_begin(outline.functions)) {
    if (positions.try_emplace({function.name, function.hash}, functions.size()).second) {
      functions.push_back(&function);
    }
  }
}

bool Build::IsForeign(const Block& block) const {
  return llvm::any_of(block.instructions, [&](const outline::Instruction& each) {
    return IsForeign(outline.locations[each.location].line);
  });
}

Hash Build::ShapeOf(const Block& block) const {
  Hash shape = 0;
  for (const outline::Instruction& each : block.instructions) {
    shape = HashOf(shape, each.opcode, each.operands, symbols[each.callee]);
  }
  return shape;
}

InlineStack::InlineStack(const Build& build, Id location) {
  Hash inwards = 0;
  while (location != 0 && frames.size() < kDeepestStack) {
    const outline::Location& at = build.outline.locations[location];
    location = at.inlined_at;
    if (at.line == 0 && frames.empty()) {
      complete = false;
      continue;
    }
    intact &= build.line_is_intact[at.line];
    const Hash place = HashOf(build.lines[at.line], at.token);
    inwards = HashOf(place, inwards, complete);
    const uint32_t symbol = build.symbols[build.outline.subprograms[at.subprogram].symbol];
    frames.push_back({place, 0, inwards, HashOf(symbol, inwards), build.IsForeign(at.line)});
  }
  std::reverse(frames.begin(), frames.end());
  Hash outwards = 0;
  for (Frame& frame : frames) frame.outwards = outwards = HashOf(outwards, frame.place);
}

}  // namespace cxxremap::change
