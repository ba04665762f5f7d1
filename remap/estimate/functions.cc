#include "remap/estimate/functions.h"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/change/bodies.h"
#include "remap/estimate/solve/floors.h"
#include "remap/estimate/tuning.h"

namespace cxxremap::estimate {
namespace {

// A round may find calls to a function that it has planned already: by recursion, or through a
// pointer. The next one counts them.
constexpr int kMostRounds = 3;

bool HasReferences(const Outline& outline) {
  return llvm::all_of(outline.units, [](auto& unit) { return unit.has_references || unit.failed; });
}

// The calls that reach one new function.
struct Arrivals {
  double count = 0;
  double guessed = 0;  // Those of them whose own count is a guess.
  bool from_hot_code = false;

  // Once it has been planned: its old calls, the calls that it was planned with, and `count` then.
  double old_calls = 0;
  double planned_calls = 0;
  double in_time = 0;
};

class Planner {
 public:
  Planner(const Evidence& evidence, const Measurement& measurement, const OtherRecords& others,
          const NameSet& exported)
      : evidence_(evidence),
        measurement_(measurement),
        others_(others),
        change_(evidence.change),
        new_(change_.new_build()),
        calls_(new_),
        warm_(WarmCount(evidence.thresholds)),
        old_direct_calls_(change_.old_build().functions.size()),
        old_references_(change_.old_build().symbols.size()),
        has_new_pointer_(new_.functions.size()) {
    const Build& old_build = change_.old_build();
    const CallGraph old_calls(old_build);
    for (const Measured& old_one : measurement.functions) {
      old_calls.ForEachCall(old_build.PositionOf(*old_one.function), [&](const auto& call) {
        old_direct_calls_[call.callee] += call.share * old_one.flow.blocks[call.block];
      });
      for (const auto [block, count] : llvm::zip(old_one.function->blocks, old_one.flow.blocks)) {
        if (count > 0) old_calls.MarkReferences(block, old_references_);
      }
    }
    // Another module is like a pointer: it may call a new function, and nobody knows how often.
    // That goes for an inline function too, since the linker may choose this module's copy.
    for (const auto [position, function] : llvm::enumerate(new_.functions)) {
      has_new_pointer_[position] = change_.OldBodiesOf(*function).empty() &&
                                   exported.contains(new_.outline.NameOf(*function));
    }
  }

  std::vector<Plan> Run() && {
    const std::vector<uint32_t> order = calls_.CallersFirst();
    late_calls_.resize(order.size());
    for (int round = 0; round < kMostRounds; ++round) {
      plans_.assign(order.size(), {});
      arrivals_.assign(order.size(), {});
      references_.assign(new_.symbols.size(), false);
      for (const uint32_t position : order) PlanFunction(position);
      const bool more_pointers = FindNewPointers();
      if (!FindLateCalls() && !more_pointers) break;
    }
    return std::move(plans_);
  }

 private:
  // Notes the calls that reached each function after it was planned. Returns whether they matter.
  // An estimate may have a function call itself more than once for each call, which would multiply
  // its count in every round. So these calls can add to the old ones only enough to make it warm.
  bool FindLateCalls() {
    bool matter = false;
    for (const auto [position, arrivals] : llvm::enumerate(arrivals_)) {
      double& late = late_calls_[position];
      late = std::min(arrivals.count - arrivals.in_time, OldDirectCallsOf(position) + warm_);
      const double calls = CallsOf(position, arrivals.old_calls, arrivals.in_time + late).count;
      matter |= calls > 0 && calls >= kGrowth * arrivals.planned_calls;
    }
    return matter;
  }

  // Whether running code has a new call through a pointer, for which the old profile has no target.
  bool HasNewIndirectCall() const {
    for (const auto [function, plan] : llvm::zip(new_.functions, plans_)) {
      if (!plan.estimate) continue;
      for (const auto [index, site] : llvm::enumerate(function->sites[InstrRecord::kCallTargets])) {
        if (plan.estimate->expected[site.block] > 0 && !InlineStack(new_, site.location).intact &&
            evidence_.values.At(*function, plan.old_one, InstrRecord::kCallTargets, index)
                .empty()) {
          return true;
        }
      }
    }
    return false;
  }

  bool NeverRanAndHasLoop(uint32_t position) const {
    const Measured* old_one = plans_[position].old_one;
    if (old_one == nullptr || old_one->ran) return false;
    const Graph graph(*new_.functions[position]);
    const Loops loops(graph);
    return llvm::any_of(graph.order, [&](uint32_t block) { return loops.LoopOf(block) == block; });
  }

  // Marks the functions that may now be called through a pointer, and nobody has measured how
  // often. Those are the ones whose addresses running code could not get at before. A new indirect
  // call may also lead to any other whose address it can get at, and zeros would harm those with
  // loops. Returns whether there are any more than last time.
  bool FindNewPointers() {
    if (!HasReferences(change_.old_build().outline)) return false;
    const bool has_new_call = HasNewIndirectCall();
    bool found = false;
    for (Id symbol = 1; symbol < references_.size(); ++symbol) {
      if (!references_[symbol]) continue;
      const bool is_new = !new_.symbol_is_shared[symbol] || !old_references_[new_.symbols[symbol]];
      for (const uint32_t position : calls_.BodiesOf(symbol)) {
        if (has_new_pointer_[position]) continue;
        has_new_pointer_[position] = is_new || (has_new_call && NeverRanAndHasLoop(position));
        found |= has_new_pointer_[position];
      }
    }
    return found;
  }

  // Of a function's old bodies, the one with its hash, or else the hottest.
  const Measured* CounterpartOf(const Function& function) const {
    const auto rank = [&](const Measured* each) {
      return std::pair(each->function->hash == function.hash, instr::Weight(*each->record));
    };
    const Measured* best = nullptr;
    for (const Function* body : change_.OldBodiesOf(function)) {
      const Measured* each = measurement_.Of(*body);
      if (each != nullptr && (best == nullptr || rank(best) < rank(each))) best = each;
    }
    if (best == nullptr || best->ran) return best;
    // Zeros would mark it as cold, which takes more than a likeness to some function that never
    // ran.
    const pairing::Pair& pair = *change_.functions().OfNew(function.name);
    return pair.exact || pair.reason == pairing::Reason::kSymbol ? best : nullptr;
  }

  double OldDirectCallsOf(uint32_t position) const {
    double calls = 0;
    for (const Function* body : change_.OldBodiesOf(*new_.functions[position]))
      calls += old_direct_calls_[change_.old_build().PositionOf(*body)];
    return calls;
  }

  // How often it is called now. Calls through pointers and from outside the outline are taken to be
  // as they were.
  Calls CallsOf(uint32_t position, double before, double direct) const {
    const Arrivals& arrivals = arrivals_[position];
    const double by_pointer = has_new_pointer_[position] ? warm_ : 0;
    // Only the difference counts. A direct call need not show in the callee's old record, since the
    // linker may have taken another unit's copy of it.
    const double gained = direct + by_pointer - OldDirectCallsOf(position);
    if (gained < 0.5) return {before};
    return {before + gained, 2 * (arrivals.guessed + by_pointer) > before + gained};
  }

  // Whether a record that is all but cold must give way to an estimate, because the function has
  // gained many calls. Those may be warm themselves, or pass arguments that make its loops long.
  bool HasOutgrown(const Flow& flow, Calls calls) const {
    const double before = flow.blocks[0];
    if (before == 0) return calls.count > 0;
    if (before >= warm_ || calls.count < kGrowth * before) return false;
    const double hottest = *std::max_element(flow.blocks.begin(), flow.blocks.end());
    return calls.count > evidence_.thresholds.cold || (hottest > before && hottest < warm_);
  }

  bool CountersApply(const Measured& old_one, const Function& function) const {
    // The hash does not show that a virtual call has become a call through a plain pointer.
    const size_t vtable_sites = old_one.record->value_sites[InstrRecord::kVTables].size();
    const bool same_sites = vtable_sites == 0 ||
                            new_.clang_version < outline::kFirstClangWithVTables ||
                            vtable_sites == function.sites[InstrRecord::kVTables].size();
    return same_sites &&
           (old_one.ran ? change::CountersStillApply(change_, *old_one.function, function)
                        : change::SameGraph(*old_one.function, function));
  }

  void PlanFunction(uint32_t position) {
    const Function& function = *new_.functions[position];
    const Graph graph(function);
    Plan& plan = plans_[position];
    plan.old_one = CounterpartOf(function);
    const Measured* const counterpart =
        plan.old_one != nullptr && plan.old_one->ran ? plan.old_one : nullptr;
    const double before = counterpart != nullptr ? counterpart->flow.blocks[0] : 0;
    Arrivals& arrivals = arrivals_[position];
    Calls calls = CallsOf(position, before, arrivals.count + late_calls_[position]);
    arrivals.old_calls = before;
    arrivals.planned_calls = calls.count;
    arrivals.in_time = arrivals.count;

    if (const auto others = others_.find(function.name); others != others_.end()) {
      if (!TakeOtherRecords(position, graph, others->second, calls)) return;
    }
    if (plan.old_one != nullptr && !HasOutgrown(plan.old_one->flow, calls) &&
        CountersApply(*plan.old_one, function)) {
      plan.keeps_record = true;
      const bool is_exact = change_.functions().OfNew(function.name)->exact;
      return Propagate(position, plan.old_one->flow.blocks,
                       is_exact ? &Work::measured : &Work::carried);
    }
    if (counterpart == nullptr && calls.count == 0 && !change_.OldBodiesOf(function).empty()) {
      // It did not run, and nothing new calls it. If it had a record, it needs one with its new
      // hash.
      if (plan.old_one != nullptr) plan.estimate = NeverRuns(graph);
      return;
    }
    if (calls.count < kGrowth * before) calls = {before};
    plan.estimate = EstimateBody(evidence_, function, graph, counterpart, calls);
    plan.needs_no_record = plan.estimate && IsBetterWithoutRecord(position, *plan.estimate, calls);
    if (plan.estimate) return Propagate(position, *plan.estimate);
    Propagate(position, std::vector(graph.size(), calls.count), &Work::guessed);
  }

  // Returns whether the function needs an estimate besides these records. It does if they are from
  // a run of the new build that was much shorter than the old one.
  bool TakeOtherRecords(uint32_t position, const Graph& graph,
                        llvm::ArrayRef<const InstrRecord*> records, Calls& calls) {
    const Function& function = *new_.functions[position];
    const Measured* old_one = plans_[position].old_one;
    const auto* fitting = llvm::find_if(records, [&](const InstrRecord* each) {
      return each->body_hash == function.hash && each->counters.size() == function.counters;
    });
    if (fitting == records.end()) {
      // Its old body was measured but not outlined. A guess would be worse than no record.
      if (old_one == nullptr) plans_[position].work.guessed = instr::Weight(*records.front());
      return old_one != nullptr;
    }
    plans_[position].has_own_record = true;
    const Flow flow = FlowFromCounters(new_.outline, function, graph, (*fitting)->counters);
    Propagate(position, flow.blocks, &Work::measured);
    if (old_one != nullptr) return instr::Weight(*old_one->record) / 2 > instr::Weight(**fitting);
    // The calls of the new build's own run are among those that reach it.
    calls.count -= flow.blocks[0];
    return HasOutgrown(flow, calls);
  }

  // clang trusts a record's branch weights, so guessed ones can make worse code than none. But
  // without a record its loops are cold where it is inlined into a cold call, and in a large
  // program all of it is optimised for size. In a foreign library our guesses, which know the
  // allocator, do better.
  bool IsBetterWithoutRecord(uint32_t position, const BodyEstimate& estimate, Calls calls) const {
    return estimate.is_all_guessed && calls.count >= warm_ && evidence_.thresholds.for_speed == 0 &&
           !new_.IsForeign(*new_.functions[position]);
  }

  static BodyEstimate NeverRuns(const Graph& graph) {
    const std::vector<double> zeros(graph.size());
    return {{zeros, std::vector<double>(graph.source.size())},
            std::vector<bool>(graph.source.size()),
            zeros,
            std::vector<bool>(graph.size(), true)};
  }

  // Hands a function's counts on to its callees, and adds them to the work that it does.
  template <typename KindOf>
  void PropagateBlocks(uint32_t position, const std::vector<double>& counts,
                       const std::vector<double>& work_counts, KindOf kind_of) {
    const Thresholds& thresholds = evidence_.thresholds;
    const bool is_hot = arrivals_[position].from_hot_code ||
                        llvm::any_of(counts, [&](double count) { return count >= thresholds.hot; });
    calls_.ForEachCall(position, [&](const CallGraph::Call& call) {
      Arrivals& arrivals = arrivals_[call.callee];
      arrivals.count += call.share * counts[call.block];
      if (kind_of(call.block) == &Work::guessed)
        arrivals.guessed += call.share * counts[call.block];
      arrivals.from_hot_code |= counts[call.block] >= thresholds.hot;
    });
    Work& work = plans_[position].work;
    for (const auto [number, block] : llvm::enumerate(new_.functions[position]->blocks)) {
      if (counts[number] > 0) calls_.MarkReferences(block, references_);
      const double amount = WorkOf(block, work_counts[number], thresholds);
      work.*kind_of(number) += amount;
      if (amount > 0 && is_hot && kind_of(number) == &Work::guessed)
        work.unknown_instructions += block.instructions.size();
    }
  }

  void Propagate(uint32_t position, const std::vector<double>& counts, double Work::* kind) {
    PropagateBlocks(position, counts, counts, [&](size_t) { return kind; });
  }

  void Propagate(uint32_t position, const BodyEstimate& estimate) {
    std::vector<double> work_counts = estimate.expected;
    for (auto [count, written] : llvm::zip(work_counts, estimate.flow.blocks))
      count = CountAsWork(count, written);
    PropagateBlocks(position, estimate.expected, work_counts, [&](size_t block) {
      return estimate.is_carried[block] ? &Work::carried : &Work::guessed;
    });
  }

  const Evidence& evidence_;
  const Measurement& measurement_;
  const OtherRecords& others_;
  const change::Change& change_;
  const Build& new_;
  const CallGraph calls_;
  const double warm_;

  std::vector<double> old_direct_calls_;  // By old function.
  std::vector<bool> old_references_;      // By old symbol: code that ran could get at its address.

  std::vector<double> late_calls_;
  std::vector<bool> has_new_pointer_;  // These four are by new function.
  std::vector<Arrivals> arrivals_;
  std::vector<Plan> plans_;
  std::vector<bool> references_;  // As `old_references_`.
};

}  // namespace

std::vector<Plan> PlanFunctions(const Evidence& evidence, const Measurement& measurement,
                                const OtherRecords& others, const NameSet& exported) {
  return Planner(evidence, measurement, others, exported).Run();
}

}  // namespace cxxremap::estimate
