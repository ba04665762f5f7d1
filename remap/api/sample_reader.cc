#include "cxxremap/sample_reader.h"

#include <map>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/index.h"
#include "remap/formats/sample/encodings.h"
#include "remap/formats/sample/sample_profile.h"
#include "remap/resolve/plan.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

SampleRecord::Symbol ToSymbol(const SampleName& name) { return {name.text, name.Hash()}; }

SampleRecord::Call ToCall(const SampleName& caller, Location place) {
  return {ToSymbol(caller), {place.line, place.discriminator}};
}

std::vector<SampleRecord::Target> ToTargets(const NamedCounts& counts) {
  std::vector<SampleRecord::Target> targets;
  for (const auto& [name, count] : HottestFirst(counts)) targets.push_back({ToSymbol(name), count});
  return targets;
}

std::vector<SampleRecord::Line> ToLines(const FunctionSamples& function) {
  std::map<Location, SampleRecord::Line> by_place;
  for (const auto& [place, line] : function.lines) {
    by_place[place] = {{}, line.count, ToTargets(line.targets), {}};
  }
  for (const auto& [place, counts] : function.vtables) by_place[place].vtables = ToTargets(counts);
  std::vector<SampleRecord::Line> lines;
  lines.reserve(by_place.size());
  for (auto& [place, line] : by_place) {
    lines.emplace_back(std::move(line)).place = {place.line, place.discriminator};
  }
  return lines;
}

void FillRecord(const SampleName& name, const FunctionSamples& function, SampleRecord& record) {
  record.function = ToSymbol(name);
  record.total_samples = function.total;
  record.head_samples = function.head;
  record.probe_checksum = function.checksum;
  record.attributes = function.attributes;
  record.lines = ToLines(function);
  for (const auto& [site, callee] : function.inlined) {
    record.inlined.emplace_back().context.push_back(ToCall(name, site.first));
    FillRecord(site.second, callee, record.inlined.back());
  }
}

std::vector<Symbols> CopyAsFile(const std::vector<std::string_view>& names, NameStore& store) {
  std::vector<Symbols> files(1);
  for (const std::string_view name : names) files[0].names.push_back(store.Keep(std::string(name)));
  return files;
}

}  // namespace

class SampleReader::State {
 public:
  static absl::StatusOr<SampleReader> Open(const Input& input, const Rules& rules,
                                           const std::vector<std::string_view>& new_names) {
    if (input.bytes().empty()) return FileError(input.name(), "the file is empty");
    ASSIGN_OR_RETURN(Samples samples, ReadSamples(input));
    auto state =
        std::make_shared<State>(SampleProfile(std::move(samples), input.name()), rules, new_names);
    RETURN_IF_ERROR(state->profile_.Rename(state->plan_));
    state->AddRecords();
    state->AddOutcomes(rules);
    return SampleReader(std::move(state));
  }

  State(SampleProfile profile, const Rules& rules, const std::vector<std::string_view>& new_names)
      : profile_(std::move(profile)),
        files_(CopyAsFile(new_names, store_)),
        new_build_(rules, files_, ProfileKind::kSample, SpellsFiles(profile_)),
        plan_(OldNames(profile_), rules, &new_build_, {}) {}

  SampleLookup Find(std::string_view new_name, uint64_t probe_checksum) const {
    using Result = SampleLookup::Outcome;
    auto found = matched_.find(new_name);
    if (found == matched_.end()) found = matched_.find(BareName(new_name));
    if (found == matched_.end()) {
      const Match rival = ambiguous_ ? ambiguous_->Find(BareName(new_name)) : Match();
      const bool ambiguous = rival.found() || rival.outcome == Outcome::kAmbiguous;
      return {ambiguous ? Result::kAmbiguous : Result::kMissing, {}, {}};
    }
    const SampleLookup& lookup = found->second;
    for (const SampleRecord& record : lookup.records) {
      if (probe_checksum != 0 && record.probe_checksum != 0 &&
          record.probe_checksum != probe_checksum) {
        return {Result::kBodyChanged, {}, lookup.old_name};
      }
    }
    return lookup;
  }

 private:
  void AddRecords() {
    for (const auto& [context, function] : profile_.samples().functions) {
      const SampleName& name = context.back().first;
      SampleRecord& record = records_[name.Hash()].emplace_back();
      for (size_t i = 0; i + 1 < context.size(); ++i) {
        record.context.push_back(ToCall(context[i].first, context[i].second));
      }
      FillRecord(name, function, record);
    }
  }

  void AddOutcomes(const Rules& rules) {
    using Result = SampleLookup::Outcome;
    std::vector<std::string_view> ambiguous;
    plan_.ForEachFinding([&](const Finding& finding) {
      const auto records = records_.find(NameHash(finding.new_name));
      if (finding.role != Role::kFunction || records == records_.end()) return;
      if (finding.fate == Fate::kAmbiguous) ambiguous.push_back(finding.old_name);
      if (!Fits(finding.fate)) return;
      matched_[finding.new_name] = {
          finding.fate == Fate::kUnchanged ? Result::kExact : Result::kRemapped, records->second,
          finding.old_name};
    });
    if (!ambiguous.empty()) ambiguous_.emplace(rules, std::move(ambiguous));
  }

  NameStore store_;
  SampleProfile profile_;
  std::vector<Symbols> files_;
  NewBuild new_build_;
  Plan plan_;
  absl::flat_hash_map<uint64_t, std::vector<SampleRecord>> records_;  // By the new name's hash.
  absl::flat_hash_map<std::string_view, SampleLookup> matched_;       // By new name.
  std::optional<Index> ambiguous_;                                    // Of old names.
};

SampleReader::SampleReader(std::shared_ptr<const State> state) : state_(std::move(state)) {}

absl::StatusOr<SampleReader> SampleReader::Open(const std::string& path, const Rules& rules,
                                                const std::vector<std::string_view>& new_names) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(path));
  return State::Open(input, rules, new_names);
}

absl::StatusOr<SampleReader> SampleReader::FromBuffer(
    std::string_view profile, const Rules& rules, const std::vector<std::string_view>& new_names) {
  return State::Open(Input::FromBytes(profile, "<profile>"), rules, new_names);
}

SampleLookup SampleReader::Find(std::string_view new_name, uint64_t probe_checksum) const {
  return state_->Find(new_name, probe_checksum);
}

}  // namespace cxxremap
