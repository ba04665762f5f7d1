#include "remap/estimate/settle.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/estimate/body.h"
#include "remap/estimate/call_graph.h"
#include "remap/estimate/record.h"
#include "remap/estimate/same_body.h"

namespace cxxremap::estimate {
namespace {

bool HasVTables(const InstrRecord& record) {
  return !record.value_sites[InstrRecord::kVTables].empty();
}

class Settler {
 public:
  Settler(const instr::Data& profile, const Change& change, const Counterparts& counterparts,
          Estimates& out)
      : profile_(profile),
        change_(change),
        counterparts_(counterparts),
        with_vtables_(llvm::any_of(profile.records, HasVTables)),
        out_(out) {}

  // Callers go first, since their counts say how often a callee runs.
  void Run() {
    const CallGraph graph(change_.new_build);
    const std::vector<const Function*>& functions = change_.new_build.functions;
    std::vector<Calls> calls(functions.size());
    std::vector<size_t> uncounted(functions.size());
    for (const Function* function : functions) {
      graph.ForEachCall(*function, [&](const CallGraph::Call& call) { ++uncounted[call.callee]; });
    }
    for (const uint32_t i : graph.CallersFirst()) {
      const std::optional<Flow> flow = Settle(*functions[i], calls[i]);
      if (!flow) continue;
      graph.ForEachCall(*functions[i], [&](const CallGraph::Call& call) {
        calls[call.callee].count += call.share * flow->blocks[call.block];
        calls[call.callee].complete = --uncounted[call.callee] == 0;
      });
    }
    ListSuperseded();
  }

 private:
  // Returns the function's counts, if it now has any.
  std::optional<Flow> Settle(const Function& function, Calls calls) {
    const Graph graph(function);
    if (const InstrRecord* record = counterparts_.ReadyMade(function)) {
      return FlowFromCounters(function, graph, record->counters);
    }
    const auto rename = [&](uint64_t hash) { return counterparts_.NewTarget(hash); };
    const TargetOptions targets = {rename, with_vtables_};
    const Measured* const old_one = counterparts_.Of(function);

    // If it never ran and is called now, perhaps because it used to be inlined, its zeros would
    // mark hot code as cold.
    const bool comes_to_life = old_one != nullptr && !old_one->ran && calls.count >= 1;
    const Measured* const counterpart = comes_to_life ? nullptr : old_one;
    if (counterpart != nullptr && CountersStillApply(change_, *counterpart, function, graph)) {
      if (out_.new_names.contains(old_one->record->name)) {
        Add(CopyRecord(change_, function, *old_one->record, targets), function, old_one->flow,
            old_one);
      } else {
        kept_.insert(old_one->record);
      }
      return old_one->flow;
    }

    if (counterpart != nullptr) calls.in_old_build = counterparts_.DirectCallsOf(*counterpart);
    std::optional<Flow> flow =
        counterpart != nullptr && !counterpart->ran
            ? FlowFromCounters(function, graph, std::vector<uint64_t>(function.counters))
            : EstimateBody(change_, function, graph, counterpart, calls);
    if (flow)
      Add(MakeRecord(change_, function, *flow, counterpart, targets), function, *flow, old_one);
    return flow;
  }

  void Add(InstrRecord record, const Function& function, const Flow& flow,
           const Measured* old_one) {
    Estimate& estimate = out_.added.emplace_back();
    estimate.record = std::move(record);
    estimate.after = {&function, flow.blocks};
    if (old_one == nullptr) return;
    estimate.before = {old_one->function, old_one->flow.blocks};
    sources_.push_back(old_one->record);
  }

  // One record may be kept for one body of a function, and be the source of another's estimate.
  void ListSuperseded() {
    absl::flat_hash_set<std::string_view> changed;
    for (const InstrRecord* record : sources_) {
      if (kept_.contains(record)) continue;
      out_.superseded[{record->name, record->body_hash}] = Superseded::kByEstimate;
      changed.insert(record->name);
    }
    for (const InstrRecord& record : profile_.records) {
      if (!IsContextSensitive(record)) continue;
      if (changed.contains(record.name) || out_.new_names.contains(record.name)) {
        out_.superseded[{record.name, record.body_hash}] = Superseded::kContextSensitive;
      }
    }
  }

  const instr::Data& profile_;
  const Change& change_;
  const Counterparts& counterparts_;
  const bool with_vtables_;
  Estimates& out_;
  absl::flat_hash_set<const InstrRecord*> kept_;
  std::vector<const InstrRecord*> sources_;
};

}  // namespace

void SettleFunctions(const instr::Data& profile, const Change& change,
                     const Counterparts& counterparts, Estimates& out) {
  Settler(profile, change, counterparts, out).Run();
}

}  // namespace cxxremap::estimate
