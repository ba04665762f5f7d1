#include "remap/change/bodies.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "cxxremap/instr_record.h"
#include "llvm/ADT/STLExtras.h"

namespace cxxremap::change {
namespace {

using outline::Condition;

// Visits each instruction that has a place in the source, as a hash, with the number of its block.
template <typename Visit>
void ForEachPlace(const Build& build, const Function& function, Visit visit) {
  for (const auto [number, block] : llvm::enumerate(function.blocks)) {
    for (const outline::Instruction& each : block.instructions) {
      if (const Hash place = InlineStack(build, each.location).Whole())
        visit(HashOf(place, each.opcode), number);
    }
  }
}

bool CodeMovedBetweenBlocks(const Change& change, const Function& old_one,
                            const Function& new_one) {
  absl::flat_hash_set<Hash> anywhere;
  absl::flat_hash_set<Hash> in_block;
  ForEachPlace(change.old_build(), old_one, [&](Hash place, size_t block) {
    anywhere.insert(place);
    in_block.insert(HashOf(place, block));
  });
  bool moved = false;
  ForEachPlace(change.new_build(), new_one, [&](Hash place, size_t block) {
    moved |= anywhere.contains(place) && !in_block.contains(HashOf(place, block));
  });
  return moved;
}

// A function's blocks in the order in which clang laid them out, which follows the source. Those
// that have no instructions or are foreign are left out.
struct Layout {
  Layout(const Build& build, const Function& function) {
    for (const auto [number, block] : llvm::enumerate(function.blocks)) {
      if (block.instructions.empty() || build.IsForeign(block)) continue;
      numbers.push_back(number);
      shapes.push_back(build.ShapeOf(block));
    }
  }

  // Each block, grouped by its own shape and those of `reach` blocks on either side.
  std::vector<pairing::Candidate> Windows(uint32_t reach) const {
    std::vector<pairing::Candidate> windows;
    for (uint32_t i = 0; i < shapes.size(); ++i) {
      Hash group = 0;
      for (uint32_t at = i - reach; at != i + reach + 1; ++at)
        group = HashOf(group, at < shapes.size() ? shapes[at] : 0);
      windows.push_back({i, group});
    }
    return windows;
  }

  std::vector<uint32_t> numbers;
  std::vector<Hash> shapes;
};

}  // namespace

bool SameGraph(const Function& old_one, const Function& new_one) {
  const auto same_edge = [](const auto& a, const auto& b) { return a.target == b.target; };
  const auto same_block = [&](const Block& a, const Block& b) {
    return a.counter == b.counter &&
           std::equal(a.edges.begin(), a.edges.end(), b.edges.begin(), b.edges.end(), same_edge);
  };
  const auto same_sites = [&](size_t kind) {
    return old_one.sites[kind].size() == new_one.sites[kind].size();
  };
  return old_one.hash == new_one.hash && old_one.counters == new_one.counters &&
         same_sites(InstrRecord::kCallTargets) && same_sites(InstrRecord::kMemOpSizes) &&
         std::equal(old_one.blocks.begin(), old_one.blocks.end(), new_one.blocks.begin(),
                    new_one.blocks.end(), same_block);
}

bool SameCases(const Block& old_one, const Block& new_one) {
  const auto same = [](const auto& a, const auto& b) { return a.case_value == b.case_value; };
  return old_one.terminator == new_one.terminator &&
         std::equal(old_one.edges.begin(), old_one.edges.end(), new_one.edges.begin(),
                    new_one.edges.end(), same);
}

bool SameQuestion(const Change& change, const Condition& old_one, const Condition& new_one) {
  const Build& before = change.old_build();
  const Build& now = change.new_build();
  const InlineStack stack(now, new_one.location);
  const bool same_source = stack.intact && stack.Whole() != 0 &&
                           stack.Whole() == InlineStack(before, old_one.location).Whole();
  // Two releases of clang compute one condition with other instructions.
  if (same_source && before.clang_version != now.clang_version) return true;
  if (old_one.test != new_one.test) return false;
  if (old_one.expression == 0 || new_one.expression == 0) return true;
  // A macro, or a statement further up, may change the question. A new member of a class does not.
  if (same_source) return old_one.expression == new_one.expression;
  // If each build alone has its symbol, that was most likely renamed.
  const bool same_symbol =
      now.symbols[new_one.symbol] == old_one.symbol ||
      (!before.symbol_is_shared[old_one.symbol] && !now.symbol_is_shared[new_one.symbol]);
  return old_one.expression == new_one.expression && old_one.fields == new_one.fields &&
         same_symbol;
}

bool CountersStillApply(const Change& change, const Function& old_one, const Function& new_one) {
  if (!SameGraph(old_one, new_one)) return false;
  bool same_code = true;
  for (const auto [before, now] : llvm::zip(old_one.blocks, new_one.blocks)) {
    if (before.condition.negated != now.condition.negated || !SameCases(before, now) ||
        !SameQuestion(change, before.condition, now.condition)) {
      return false;
    }
    same_code &= change.old_build().ShapeOf(before) == change.new_build().ShapeOf(now);
  }
  return same_code || !CodeMovedBetweenBlocks(change, old_one, new_one);
}

// As in a diff, long runs that are equal on both sides anchor the rest, and matches grow from them.
std::vector<uint32_t> AlignBlocks(const Change& change, const Function& old_one,
                                  const Function& new_one) {
  const Layout before(change.old_build(), old_one);
  const Layout now(change.new_build(), new_one);
  pairing::Pairing pairs(before.shapes.size(), now.shapes.size());
  const auto extend = [&](uint32_t i, uint32_t j) {
    if (i < before.shapes.size() && j < now.shapes.size() && before.shapes[i] == now.shapes[j])
      pairs.Add({i, j});
  };
  size_t grown = 0;
  for (const uint32_t reach : {2, 1, 0}) {
    // Nothing but its neighbours tells one bare comparison from the next.
    const auto on_tie = reach > 0 ? pairing::OnTie::kInOrder : pairing::OnTie::kNoPair;
    pairs.Run({pairing::Reason::kBodyHash, false, on_tie}, before.Windows(reach),
              now.Windows(reach));
    for (; grown < pairs.pairs().size(); ++grown) {
      const pairing::Pair pair = pairs.pairs()[grown];
      extend(pair.old_id + 1, pair.new_id + 1);
      extend(pair.old_id - 1, pair.new_id - 1);
    }
  }
  std::vector<uint32_t> aligned(new_one.blocks.size(), kNoBlock);
  for (const pairing::Pair& pair : pairs.pairs())
    aligned[now.numbers[pair.new_id]] = before.numbers[pair.old_id];
  return aligned;
}

}  // namespace cxxremap::change
