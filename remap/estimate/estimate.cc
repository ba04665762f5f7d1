#include "remap/estimate/estimate.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/change/bodies.h"
#include "remap/change/change.h"
#include "remap/estimate/evidence/measure.h"
#include "remap/estimate/functions.h"
#include "remap/estimate/solve/record.h"
#include "remap/names/profile_name.h"
#include "remap/outline/builder.h"
#include "remap/support/status.h"

namespace cxxremap::estimate {
namespace {

using change::Change;

class Estimator {
 public:
  Estimator(const instr::Data& profile, const Matches& matches, const Measurement& measurement,
            Estimates& out)
      : profile_(profile),
        matches_(matches),
        measurement_(measurement),
        old_(*out.old_build),
        new_(*out.new_build),
        new_names_(new_),
        out_(out) {}

  void Run(const Rules& rules, const OneModule* module) {
    const OtherRecords others = FindOtherRecords();
    const Change change(old_, new_, rules, ExactMatchesOf(others));
    if (module == nullptr) WarnOfWrongOutlines(change);
    const Evidence evidence(change, measurement_);
    const std::vector<Plan> plans = PlanFunctions(evidence, measurement_, others,
                                                  module != nullptr ? module->exported : NameSet());
    ListPartners(change, plans);
    MakeRecords(evidence, plans);
    LeaveOutContextSensitiveRecords(change, plans);
    ListTreatments(change, plans);
    for (const Treatment& each : out_.treatments)
      out_.trust.Add(new_.NameOf(*each.function), each.work);
    out_.trust.Sort();
  }

 private:
  // The new name that the rules give one of the profile's names, or nothing.
  std::string_view MatchOf(std::string_view name) const {
    const auto found = matches_.names.find(name);
    return found != matches_.names.end() ? found->second : "";
  }

  OtherRecords FindOtherRecords() const {
    OtherRecords others;
    for (const InstrRecord* record : measurement_.others) {
      if (const Id name = new_names_.Find(MatchOf(record->name))) others[name].push_back(record);
    }
    return others;
  }

  change::ExactMatches ExactMatchesOf(const OtherRecords& others) const {
    change::ExactMatches exact;
    for (const auto& [name, id] : measurement_.names) {
      if (!MatchOf(name).empty()) exact.names.emplace_back(id, new_names_.Find(MatchOf(name)));
      if (matches_.ambiguous.contains(name)) exact.ambiguous.insert(id);
    }
    llvm::sort(exact.names);
    llvm::append_range(exact.taken, llvm::make_first_range(others));
    return exact;
  }

  // The profile can tell whether --from is right. These are the signs that --to is not.
  void WarnOfWrongOutlines(const Change& change) {
    for (const pairing::Pair& pair : change.units().pairs()) {
      const outline::Unit& before = old_.units[pair.old_id];
      const outline::Unit& now = new_.units[pair.new_id];
      if (before.clang_version != now.clang_version || before.command == now.command ||
          DigestOfInputs(old_, before) != DigestOfInputs(new_, now)) {
        continue;
      }
      const auto changed = llvm::find_if(now.functions, [&](Id id) {
        const auto bodies = change.OldBodiesOf(new_.functions[id]);
        return bodies.size() == 1 && bodies[0]->hash != new_.functions[id].hash;
      });
      if (changed == now.functions.end()) continue;
      out_.warnings.push_back(absl::StrFormat(
          "%s has the same text in --from and --to, but other flags change its functions, such "
          "as "
          "%s; --to must have the flags of the build that will use the profile",
          new_.strings[now.source], std::string(new_.NameOf(new_.functions[*changed]))));
      break;
    }

    const CallGraph calls(change.new_build());
    absl::flat_hash_set<uint32_t> only_declared;
    for (const Function* function : change.new_build().functions) {
      for (const Block& block : function->blocks) {
        for (const outline::Instruction& each : block.instructions) {
          if (calls.BodiesOf(each.callee).empty())
            only_declared.insert(change.new_build().symbols[each.callee]);
        }
      }
    }
    only_declared.erase(0);
    for (const auto [position, unit] : llvm::enumerate(old_.units)) {
      const auto is_missed = [&](Id id) {
        const Function& function = old_.functions[id];
        const Measured* measured = measurement_.Of(function);
        return measured != nullptr && measured->ran && MatchOf(measured->record->name).empty() &&
               only_declared.contains(old_.SymbolOf(function));
      };
      if (change.units().OfOld(position) != nullptr || llvm::none_of(unit.functions, is_missed))
        continue;
      out_.warnings.push_back("the outline of --to calls functions of " +
                              old_.strings[unit.source] +
                              " but lacks that source, so it may be of only a part of the build");
      break;
    }
  }

  // Tells the resolver where the outlines pair functions otherwise than the rules do.
  void ListPartners(const Change& change, const std::vector<Plan>& plans) {
    absl::flat_hash_set<Id> in_use;
    for (const Plan& plan : plans) {
      if (plan.old_one != nullptr) in_use.insert(plan.old_one->function->name);
    }
    for (const auto& [name, id] : measurement_.names) {
      const pairing::Pair* pair = change.functions().OfOld(id);
      const std::string_view match = MatchOf(name);
      if (pair != nullptr ? pair->exact : !match.empty() && new_names_.Find(match) == 0) continue;
      const std::string_view partner = pair != nullptr && in_use.contains(id)
                                           ? std::string_view(new_.strings[pair->new_id])
                                           : "";
      if (!partner.empty() || !match.empty() || matches_.ambiguous.contains(name))
        out_.verdicts.partners.emplace(name, partner);
      new_targets_[NameHash(name)] =
          partner.empty() ? std::nullopt : std::optional(NameHash(partner));
    }
  }

  std::optional<uint64_t> NewTarget(uint64_t old_hash) const {
    if (const auto paired = new_targets_.find(old_hash); paired != new_targets_.end())
      return paired->second;
    const auto matched = matches_.targets.find(old_hash);
    return matched != matches_.targets.end() ? matched->second : old_hash;
  }

  void MakeRecords(const Evidence& evidence, const std::vector<Plan>& plans) {
    const auto has_vtables = [](const InstrRecord& record) {
      return !record.value_sites[InstrRecord::kVTables].empty();
    };
    const TargetOptions targets = {[this](uint64_t hash) { return NewTarget(hash); },
                                   llvm::any_of(profile_.records, has_vtables)};
    // One record may be kept for one body of a function, and be the source of another's estimate.
    absl::flat_hash_set<const InstrRecord*> kept;
    std::vector<const InstrRecord*> replaced;
    for (const auto [function, plan] : llvm::zip(evidence.change.new_build().functions, plans)) {
      const Measured* old_one = plan.old_one;
      if (plan.keeps_record && out_.verdicts.partners.count(old_one->record->name) == 0) {
        kept.insert(old_one->record);
        continue;
      }
      if (!plan.keeps_record && !plan.estimate) continue;
      if (old_one != nullptr) replaced.push_back(old_one->record);
      if (plan.needs_no_record) continue;
      Estimate& added = out_.added.emplace_back();
      added.record = plan.keeps_record ? CopyRecord(new_, *function, *old_one->record, targets)
                                       : MakeRecord(evidence, *function, Graph(*function),
                                                    *plan.estimate, old_one, targets);
      added.after = {function, (plan.keeps_record ? old_one->flow : plan.estimate->flow).blocks};
      if (old_one != nullptr) added.before = {old_one->function, old_one->flow.blocks};
    }
    for (const InstrRecord* record : replaced) {
      if (!kept.contains(record))
        out_.verdicts.left_out[{record->name, record->body_hash}] = RecordOutcome::kEstimated;
    }
  }

  // Such a record counts a body after inlining, which no outline shows. It is stale if that
  // function changed, or one that was inlined into it. A function that has no such record of its
  // own was inlined everywhere.
  void LeaveOutContextSensitiveRecords(const Change& change, const std::vector<Plan>& plans) {
    // ThinLTO makes functions local or external before this pass, so only symbols can be
    // compared.
    const auto symbol_of = [](std::string_view name) { return ProfileName::Split(name).symbol; };
    NameMap<std::vector<const InstrRecord*>> records;
    for (const InstrRecord& record : profile_.records) {
      if (IsContextSensitive(record)) records[symbol_of(record.name)].push_back(&record);
    }
    if (records.empty()) return;

    const CallGraph calls(change.new_build());
    std::vector<bool> changes_callers(plans.size());
    const std::vector<uint32_t> callers_first = calls.CallersFirst();
    for (const uint32_t position : llvm::reverse(callers_first)) {
      const Function& function = *change.new_build().functions[position];
      const Measured* old_one = plans[position].old_one;
      bool changed = old_one == nullptr ||
                     out_.verdicts.partners.count(old_one->record->name) != 0 ||
                     !change::CountersStillApply(change, *old_one->function, function);
      calls.ForEachCall(position,
                        [&](const auto& call) { changed |= changes_callers[call.callee]; });
      if (!changed || old_one == nullptr) continue;
      const ProfileName name = ProfileName::Split(old_one->record->name);
      changes_callers[position] = !records.contains(name.symbol);
      for (const InstrRecord* record : records[name.symbol]) {
        const std::string_view file = ProfileName::Split(record->name).file;
        if (!name.file.empty() && !file.empty() && file != name.file) continue;
        const auto key = std::pair(record->name, record->body_hash);
        if (out_.verdicts.left_out.try_emplace(key, RecordOutcome::kBodyChanged).second)
          ++out_.context_sensitive_left_out;
      }
    }
  }

  Treatment::Kind KindOf(const Plan& plan) const {
    if (plan.keeps_record) {
      const bool is_paired = out_.verdicts.partners.count(plan.old_one->record->name) != 0;
      return is_paired ? Treatment::kPaired : Treatment::kMeasured;
    }
    if (!plan.estimate) return plan.has_own_record ? Treatment::kMeasured : Treatment::kNoRecord;
    if (plan.needs_no_record) return Treatment::kNoRecord;
    return plan.estimate->flow.blocks[0] > 0 ? Treatment::kEstimated : Treatment::kNeverRan;
  }

  void ListTreatments(const Change& change, const std::vector<Plan>& plans) {
    const Build& build = change.new_build();
    const CallGraph calls(build);
    for (const auto [function, plan] : llvm::zip(build.functions, plans)) {
      llvm::ArrayRef<double> counts;
      if (plan.keeps_record) counts = plan.old_one->flow.blocks;
      if (plan.estimate) counts = plan.estimate->expected;
      out_.treatments.push_back({function, KindOf(plan),
                                 plan.old_one != nullptr ? plan.old_one->record->name : "",
                                 counts.empty() ? 0 : counts.front(), plan.work});
      for (const auto [block, count] : llvm::zip(function->blocks, counts)) {
        for (const outline::Instruction& each : block.instructions) {
          if (each.callee != 0 && count > 0 && !build.symbol_is_shared[each.callee] &&
              calls.BodiesOf(each.callee).empty()) {
            out_.new_calls[new_.strings[each.callee]] += count;
          }
        }
      }
    }
  }

  const instr::Data& profile_;
  const Matches& matches_;
  const Measurement& measurement_;
  const Outline& old_;
  const Outline& new_;
  const FunctionNames new_names_;
  Estimates& out_;

  // For the targets that the rules do not settle. One that the new build has lost gets nothing.
  absl::flat_hash_map<uint64_t, std::optional<uint64_t>> new_targets_;
};

}  // namespace

absl::StatusOr<Estimates> EstimateProfile(const instr::Data& profile, const Rules& rules,
                                          const Matches& matches, const Outline& old_outline,
                                          const Outline& new_outline, const OneModule* module) {
  Estimates estimates;
  estimates.old_build = &old_outline;
  estimates.new_build = &new_outline;
  ASSIGN_OR_RETURN(const Measurement measurement, Measure(profile, old_outline, new_outline));
  // One module's records are too few to tell by.
  if (module == nullptr) {
    RETURN_IF_ERROR(measurement.fit);
    estimates.warnings = measurement.warnings;
  }
  Estimator(profile, matches, measurement, estimates).Run(rules, module);
  return estimates;
}

}  // namespace cxxremap::estimate
