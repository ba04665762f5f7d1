#include "remap/formats/gcda/placement.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cxxremap::gcov {
namespace {

using Copy = NewObjects::Copy;

bool Fits(const Record& record, const Copy& copy) {
  return record.id.cfg_checksum == copy.function->id.cfg_checksum &&
         (record.counted_arcs == 0 || record.counted_arcs == copy.function->counted_arcs);
}

class Placer {
 public:
  Placer(const std::vector<Counts>& profile, const Renaming& renaming, const NewObjects& build)
      : profile_(profile),
        renaming_(renaming),
        build_(build),
        successors_(build.Successors(profile, renaming)),
        targets_(profile) {}

  Placement Run() && {
    std::map<std::string_view, std::vector<Source>> functions;
    for (size_t i = 0; i < profile_.size(); ++i) {
      if (successors_[i]) {
        Include(*successors_[i], profile_[i]);
        placement_.superseded.push_back(profile_[i].path.object);
      }
      for (const Record& record : profile_[i].records) {
        if (!record.name.empty()) functions[renaming_.NewName(record.name)].push_back({i, &record});
      }
    }
    // A function that has moved to a new file makes that a part of the program.
    for (const auto& [name, sources] : functions) {
      const absl::Span<const Copy> copies = build_.CopiesOf(name);
      if (!copies.empty() && llvm::none_of(copies, [&](auto& copy) { return IsIncluded(copy); })) {
        Include(copies.front().object, profile_[sources.front().object]);
      }
    }
    for (const auto& [name, sources] : functions) PlaceFunction(name, sources);
    return std::move(placement_);
  }

 private:
  using Source = CallTargets::Target;

  void Include(size_t object, const Counts& from) {
    PlacedObject& placed = placement_.objects[object];
    placed.order = from.header.order;
    placed.runs = std::max(placed.runs, from.runs);
    placed.sum_max = std::max(placed.sum_max, from.sum_max);
  }

  bool IsIncluded(const Copy& copy) const { return placement_.objects.count(copy.object) != 0; }

  // Each object's copy of an inline function counts the calls that were inlined there. The copy
  // that the linker kept counts all the others too.
  void PlaceFunction(std::string_view name, const std::vector<Source>& sources) {
    std::vector<Source> strays;
    uint64_t weight_in_place = 0;
    for (const Source& source : sources) {
      if (const Copy* own = build_.CopyIn(successors_[source.object], name)) {
        if (Give(source, *own)) weight_in_place |= WeightOf(source.record->counters);
      } else {
        strays.push_back(source);
      }
    }
    std::vector<Copy> included;
    std::vector<Copy> lacking;
    for (const Copy& copy : build_.CopiesOf(name)) {
      if (!IsIncluded(copy)) continue;
      included.push_back(copy);
      if (!HasCounts(copy)) lacking.push_back(copy);
    }

    // An object without a successor may only be missing from the notes that were given, so its
    // counts are a last resort.
    const std::vector<Copy>& takers = lacking.empty() ? included : lacking;
    for (const Source& stray : strays) {
      if (takers.empty() || (!successors_[stray.object] && weight_in_place != 0)) continue;
      Give(stray, takers.front());
    }
    if (lacking.empty()) return;
    const Source& heaviest =
        *std::max_element(sources.begin(), sources.end(), [](const Source& a, const Source& b) {
          return WeightOf(a.record->counters) < WeightOf(b.record->counters);
        });
    for (const Copy& copy : lacking) {
      if (!HasCounts(copy)) Give(heaviest, copy);
    }
  }

  bool HasCounts(const Copy& copy) const {
    return placement_.objects.at(copy.object).functions.count(copy.function) != 0;
  }

  bool Give(const Source& source, const Copy& copy) {
    if (!Fits(*source.record, copy)) return false;
    CountersByKind counters;
    // Another version of GCC may profile values at other places, and the notes do not show them.
    const bool same_gcc =
        profile_[source.object].header.gcc() == build_.objects()[copy.object]->header.gcc();
    for (const auto& [kind, each] : source.record->counters) {
      if (!same_gcc && kind != CounterKind::kArcs && kind != CounterKind::kFirstRun) continue;
      Counters& kept = counters[kind] = each;
      if (kind != CounterKind::kCallTargets) continue;
      for (ValueSite& site : kept.sites) RenameTargets(site);
    }
    Add(counters, placement_.objects.at(copy.object).functions[copy.function]);
    return true;
  }

  void RenameTargets(ValueSite& site) const {
    for (const auto& [ident, count] : std::exchange(site.counts, {})) {
      if (const std::optional<uint64_t> now = NewIdent(ident))
        site.counts.emplace_back(*now, count);
    }
  }

  // A target that has no match keeps its ident, unless that is now another function's.
  std::optional<uint64_t> NewIdent(uint64_t ident) const {
    if (const Source* target = targets_.Find(ident)) {
      const std::string_view name = renaming_.NewName(target->record->name);
      const Copy* own = build_.CopyIn(successors_[target->object], name);
      if (own != nullptr) return own->function->id.ident;
      if (!build_.CopiesOf(name).empty()) return build_.CopiesOf(name).front().function->id.ident;
    }
    return build_.HasIdent(ident) ? std::nullopt : std::optional(ident);
  }

  const std::vector<Counts>& profile_;
  const Renaming& renaming_;
  const NewObjects& build_;
  const std::vector<std::optional<size_t>> successors_;
  const CallTargets targets_;
  Placement placement_;
};

}  // namespace

CallTargets::CallTargets(const std::vector<Counts>& profile) {
  std::vector<uint32_t> shared;
  for (size_t i = 0; i < profile.size(); ++i) {
    for (const Record& record : profile[i].records) {
      const Target& first = targets_.try_emplace(record.id.ident, Target{i, &record}).first->second;
      if (record.name.empty() || record.name != first.record->name) {
        shared.push_back(record.id.ident);
      }
    }
  }
  for (const uint32_t ident : shared) targets_.erase(ident);
}

const CallTargets::Target* CallTargets::Find(uint64_t ident) const {
  const auto found = targets_.find(ident);
  return found != targets_.end() ? &found->second : nullptr;
}

void Placement::Add(const Placement& other) {
  for (const auto& [position, added] : other.objects) {
    PlacedObject& sum = objects[position];
    sum.order = added.order;
    sum.runs = llvm::SaturatingAdd(sum.runs, added.runs);
    sum.sum_max = llvm::SaturatingAdd(sum.sum_max, added.sum_max);
    for (const auto& [function, counters] : added.functions) {
      gcov::Add(counters, sum.functions[function]);
    }
  }
}

Placement Place(const std::vector<Counts>& profile, const Renaming& renaming,
                const NewObjects& build) {
  return Placer(profile, renaming, build).Run();
}

}  // namespace cxxremap::gcov
