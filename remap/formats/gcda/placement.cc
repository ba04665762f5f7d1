#include "remap/formats/gcda/placement.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cxxremap::gcov {
namespace {

using Copy = NewObjects::Copy;
using Copies = absl::Span<const Copy>;

class Placer {
 public:
  Placer(const std::vector<Counts>& profile, const Renaming& renaming, const NewObjects& build)
      : profile_(profile), renaming_(renaming), build_(build), targets_(profile) {
    placement_.successors = build.SuccessorsOf(profile, renaming);
    placement_.loses_counts.resize(profile.size());
  }

  Placement Run() && {
    GroupByFunction();
    ChooseObjects();
    for (const auto& [name, function] : functions_) PlaceFunction(function);
    KeepTheRest();
    ListUses();
    return std::move(placement_);
  }

 private:
  // A function of the new build, and the records that were matched with it.
  struct Function {
    Copies copies;
    std::vector<OldRecord> records;
  };

  // What has become of a record.
  struct Fate {
    Placed placed = Placed::kNowhere;
    bool is_written = false;
    bool has_call_targets = false;
  };

  std::optional<size_t> SuccessorOf(const OldRecord& old) const {
    return placement_.successors[old.object];
  }

  bool Fits(const OldRecord& old, const Copy& copy) const {
    return build_.Fits(profile_[old.object], *old.record, copy, renaming_);
  }

  bool GetsFile(const Copy& copy) const { return placement_.objects.count(copy.object) != 0; }

  // See Counts::IsExternal(). Without the old notes, any function from a header may be so.
  static bool MayBeExternal(const OldRecord& old, Copies copies) {
    const NotedFunction& function = *copies.front().function;
    return !old.record->is_listed && function.is_in_header && !function.is_local();
  }

  void GroupByFunction() {
    for (size_t i = 0; i < profile_.size(); ++i) {
      for (const Record& record : profile_[i].records) {
        const Copies copies = build_.MatchesOf(record, renaming_);
        if (copies.empty()) continue;
        Function& function = functions_[copies.front().function->name];
        function.copies = copies;
        function.records.push_back({i, &record});
      }
    }
  }

  // An object gets a file if it has a predecessor, or if a function has moved there.
  void ChooseObjects() {
    std::map<size_t, std::set<size_t>> origins;
    for (size_t i = 0; i < profile_.size(); ++i) {
      if (placement_.successors[i]) origins[*placement_.successors[i]].insert(i);
    }
    const auto has_origin = [&](const Copy& copy) { return origins.count(copy.object) != 0; };
    for (const auto& [name, function] : functions_) {
      if (llvm::any_of(function.copies, has_origin)) continue;
      for (const OldRecord& old : function.records) {
        if (MayBeExternal(old, function.copies)) continue;
        const Copy* fitting =
            llvm::find_if(function.copies, [&](const Copy& copy) { return Fits(old, copy); });
        if (fitting != function.copies.end()) origins[fitting->object].insert(old.object);
      }
    }
    for (const auto& [object, olds] : origins) StartFile(object, olds);
  }

  // The summary is of the whole program. So the files of one object from several hosts add up, and
  // those of several objects say the same thing again.
  void StartFile(size_t object, const std::set<size_t>& olds) {
    NewCounts& file = placement_.objects[object];
    file.header = build_.objects()[object]->header;
    std::map<std::string_view, std::pair<uint32_t, uint32_t>> sums;
    for (const size_t i : olds) {
      const Counts& old = profile_[i];
      file.header.order = old.header.order;  // The target's. The notes have the host's.
      auto& [runs, sum_max] = sums[old.BaseName()];
      runs = llvm::SaturatingAdd(runs, old.runs);
      sum_max = llvm::SaturatingAdd(sum_max, old.sum_max);
      file.runs = std::max(file.runs, runs);
      file.sum_max = std::max(file.sum_max, sum_max);
    }
  }

  // Each object's copy of an inline function counts the calls that were inlined there. The copy
  // that the linker kept counts all the others too.
  void PlaceFunction(const Function& function) {
    std::vector<OldRecord> external;
    std::vector<OldRecord> moved;
    bool has_run = false;
    bool has_changed = false;
    for (const OldRecord& old : function.records) {
      if (const Copy* own = CopyIn(SuccessorOf(old), function.copies)) {
        const bool fits = Give(old, *own);
        has_run |= fits && WeightOf(old.record->counters) != 0;
        has_changed |= !fits;
      } else {
        (SuccessorOf(old) && MayBeExternal(old, function.copies) ? external : moved).push_back(old);
      }
    }
    if (!external.empty()) PlaceExternal(function, external, has_changed);

    std::vector<Copy> takers;  // Those without counts come first.
    for (const bool has_counts : {false, true}) {
      for (const Copy& copy : function.copies) {
        if (GetsFile(copy) && HasCounts(copy) == has_counts) takers.push_back(copy);
      }
    }
    for (const OldRecord& old : moved) {
      // An object without a successor may only be missing from the notes that were given, so its
      // counts are a last resort.
      if (!SuccessorOf(old) && has_run) continue;
      for (const Copy& copy : takers) {
        if (Give(old, copy)) break;
      }
    }
    GiveToNewCopies(function, takers);
  }

  // An object that is new to an inline function gets the counts of its busiest copy.
  void GiveToNewCopies(const Function& function, const std::vector<Copy>& copies) {
    std::optional<OldRecord> busiest;
    for (const Copy& copy : copies) {
      if (HasCounts(copy)) continue;
      if (!busiest) {
        busiest = *llvm::max_element(function.records, [](const auto& a, const auto& b) {
          return WeightOf(a.record->counters) < WeightOf(b.record->counters);
        });
      }
      if (Fits(*busiest, copy)) Give(*busiest, copy);
    }
  }

  // These records' own objects do not list the function, so its numbers come from one that does.
  // The checksums may differ from object to object, and so each stays unless the function changed.
  void PlaceExternal(const Function& function, const std::vector<OldRecord>& external,
                     bool has_changed) {
    const Copy& copy = function.copies.front();
    const FunctionId& now = copy.function->id;
    const bool has_same_body =
        llvm::any_of(function.records, [&](const OldRecord& old) { return Fits(old, copy); });
    const bool has_same_line = llvm::any_of(function.records, [&](const OldRecord& old) {
      return old.record->id.lineno_checksum == now.lineno_checksum;
    });
    for (const OldRecord& old : external) {
      const Counts& counts = profile_[old.object];
      if (!has_same_body && (has_changed || !counts.has_notes)) {
        fates_[old.record].placed = Placed::kOtherBody;
        continue;
      }
      const FunctionId& own = old.record->id;
      const FunctionId id = {now.ident, has_same_line ? own.lineno_checksum : now.lineno_checksum,
                             own.cfg_checksum};
      if (Keep(old, id, copy.function->most_sites) && !counts.has_notes) {
        fates_[old.record].placed = Placed::kAsMatched;
      }
    }
  }

  // A record that no function took stays, unless its ident now belongs to one.
  void KeepTheRest() {
    for (size_t i = 0; i < profile_.size(); ++i) {
      if (!placement_.successors[i]) continue;
      absl::flat_hash_set<uint32_t> listed;
      for (const NotedFunction& function : build_.objects()[*placement_.successors[i]]->functions) {
        listed.insert(function.id.ident);
      }
      for (const Record& record : profile_[i].records) {
        if (fates_[&record].is_written) continue;
        const uint32_t ident = record.id.ident;
        const bool is_free =
            record.name.empty() ? !listed.contains(ident) : !build_.HasIdent(ident);
        const bool is_kept = is_free && Keep({i, &record}, record.id, 0);
        if (!is_kept && WeightOf(record.counters) != 0) placement_.loses_counts[i] = true;
      }
    }
  }

  // Puts a record in the file of its object's successor, whose notes do not list it.
  bool Keep(const OldRecord& old, const FunctionId& id, uint32_t most_sites) {
    const Counts& counts = profile_[old.object];
    NewCounts& file = placement_.objects.at(*SuccessorOf(old));
    // Another release of GCC has other headers, and would stop at the records of their functions.
    if (counts.header.version != file.header.version) return false;
    Record record = {id, old.record->counters};
    if (most_sites != 0) MakeRoomForSites(most_sites, record.counters);
    Write(old, std::move(record), file);
    Fate& fate = fates_[old.record];
    if (counts.IsExternal(*old.record) && fate.placed != Placed::kOtherBody) {
      fate.placed = Placed::kUnlisted;
    }
    placement_.has_unchecked_records |= most_sites == 0 && !old.record->is_listed;
    return true;
  }

  bool HasCounts(const Copy& copy) const {
    return placement_.objects.at(copy.object).Has(copy.function->id.ident);
  }

  bool Give(const OldRecord& old, const Copy& copy) {
    Fate& fate = fates_[old.record];
    if (!Fits(old, copy)) {
      if (!fate.is_written) fate.placed = Placed::kOtherBody;
      return false;
    }
    fate.placed = Placed::kAsMatched;
    const NotedFunction& function = *copy.function;
    NewCounts& file = placement_.objects.at(copy.object);
    Record record = {function.id, old.record->counters};
    bool is_whole = true;
    if (profile_[old.object].header.gcc() != file.header.gcc()) {
      is_whole = KeepOnlyArcs(record.counters);  // The other may profile values at other places.
    } else if (function.value_sizes) {
      is_whole = FitValues(*function.value_sizes, record.counters);
    } else {
      MakeRoomForSites(function.most_sites, record.counters);
      placement_.has_unchecked_records = true;
    }
    if (!is_whole) LoseCounts(old);
    Write(old, std::move(record), file);
    return true;
  }

  void Write(const OldRecord& old, Record record, NewCounts& file) {
    Fate& fate = fates_[old.record];
    fate.is_written = true;
    if (const auto calls = record.counters.find(CounterKind::kCallTargets);
        calls != record.counters.end()) {
      for (ValueSite& site : calls->second.sites) {
        fate.has_call_targets |= !site.counts.empty();
        for (const auto& [ident, count] : std::exchange(site.counts, {})) {
          const std::optional<uint64_t> now = NewIdent(ident);
          now ? void(site.counts.emplace_back(*now, count)) : LoseCounts(old);
        }
      }
    }
    if (file.Add(std::move(record))) return;
    fate.has_call_targets = false;
    LoseCounts(old);
  }

  void LoseCounts(const OldRecord& old) {
    if (SuccessorOf(old)) placement_.loses_counts[old.object] = true;
  }

  // A call target that has no match keeps its ident, unless that is now another function's.
  std::optional<uint64_t> NewIdent(uint64_t ident) const {
    const OldRecord* target = targets_.Find(ident);
    if (target == nullptr || target->record->name.empty()) return ident;
    const Copies copies = build_.MatchesOf(*target->record, renaming_);
    if (copies.empty()) return build_.HasIdent(ident) ? std::nullopt : std::optional(ident);
    const Copy* own = CopyIn(SuccessorOf(*target), copies);
    return (own != nullptr ? *own : copies.front()).function->id.ident;
  }

  void ListUses() {
    for (const Counts& object : profile_) {
      for (const Record& record : object.records) {
        const Fate fate = fates_[&record];
        placement_.uses.push_back(fate.placed);
        ForEachCallTarget(record, [&](uint64_t ident, uint64_t /*count*/) {
          const OldRecord* target = targets_.Find(ident);
          const bool is_unlisted =
              target != nullptr && fates_[target->record].placed == Placed::kUnlisted;
          placement_.uses.push_back(fate.is_written && !fate.has_call_targets ? Placed::kNowhere
                                    : is_unlisted                             ? Placed::kUnlisted
                                                                              : Placed::kAsMatched);
        });
      }
    }
  }

  const std::vector<Counts>& profile_;
  const Renaming& renaming_;
  const NewObjects& build_;
  const CallTargets targets_;
  std::map<std::string_view, Function> functions_;  // By the new name.
  absl::flat_hash_map<const Record*, Fate> fates_;
  Placement placement_;
};

}  // namespace

CallTargets::CallTargets(const std::vector<Counts>& profile) {
  std::vector<uint32_t> shared;
  for (size_t i = 0; i < profile.size(); ++i) {
    for (const Record& record : profile[i].records) {
      const OldRecord& first =
          targets_.try_emplace(record.id.ident, OldRecord{i, &record}).first->second;
      if (record.name != first.record->name) shared.push_back(record.id.ident);
    }
  }
  for (const uint32_t ident : shared) targets_.erase(ident);
}

const OldRecord* CallTargets::Find(uint64_t ident) const {
  const auto found = targets_.find(ident);
  return found != targets_.end() ? &found->second : nullptr;
}

bool NewCounts::Add(Record record) {
  const auto same = records_.find(record.id.ident);
  if (same == records_.end()) {
    const uint32_t ident = record.id.ident;
    records_.emplace(ident, std::move(record));
    return true;
  }
  return same->second.id == record.id && gcov::Add(record.counters, same->second.counters);
}

bool NewCounts::AddRuns(const NewCounts& other) {
  if (records_.empty()) header = other.header;
  runs = llvm::SaturatingAdd(runs, other.runs);
  sum_max = llvm::SaturatingAdd(sum_max, other.sum_max);
  bool is_whole = true;
  for (const auto& [ident, record] : other.records_) is_whole &= Add(record);
  return is_whole;
}

Counts NewCounts::Finish(const Notes* notes) const {
  Counts counts;
  counts.header = header;
  counts.runs = runs;
  counts.sum_max = sum_max;
  std::map<uint32_t, Record> rest = records_;
  for (size_t i = 0; notes != nullptr && i < notes->functions.size(); ++i) {
    auto listed = rest.extract(notes->functions[i].id.ident);
    if (listed) counts.records.push_back(std::move(listed.mapped()));
  }
  for (auto& [ident, record] : rest) counts.records.push_back(std::move(record));
  return counts;
}

Placement Place(const std::vector<Counts>& profile, const Renaming& renaming,
                const NewObjects& build) {
  return Placer(profile, renaming, build).Run();
}

}  // namespace cxxremap::gcov
