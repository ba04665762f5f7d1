#include "cxxremap/sample_reader.h"

#include <map>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "remap/api/reader_state.h"
#include "remap/formats/sample/sample_index.h"
#include "remap/formats/sample/sample_profile.h"

namespace cxxremap {
namespace {

using Result = SampleLookup::Outcome;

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

class SampleRecords {
 public:
  explicit SampleRecords(std::unique_ptr<ResolvedProfile> resolved)
      : resolved_(std::move(resolved)) {
    const auto& profile = static_cast<const SampleProfile&>(resolved_->profile());
    for (const auto& [context, function] : profile.samples().functions) {
      const SampleName& name = context.back().first;
      SampleRecord& record = by_hash_[name.Hash()].emplace_back();
      for (size_t i = 0; i + 1 < context.size(); ++i) {
        record.context.push_back(ToCall(context[i].first, context[i].second));
      }
      FillRecord(name, function, record);
    }
  }

  SampleLookup Find(std::string_view new_name, uint64_t probe_checksum) const {
    const ResolvedProfile::Function function = resolved_->Find(new_name);
    const auto records = by_hash_.find(NameHash(function.new_name));
    if (records == by_hash_.end())
      return {function.ambiguous ? Result::kAmbiguous : Result::kMissing, {}, {}};
    for (const SampleRecord& record : records->second) {
      if (probe_checksum != 0 && record.probe_checksum != 0 &&
          !SameBody(HashKind::kPseudoProbe, record.probe_checksum, probe_checksum)) {
        return {Result::kBodyChanged, {}, function.old_name};
      }
    }
    return {function.old_name == function.new_name ? Result::kExact : Result::kRemapped,
            records->second, function.old_name};
  }

 private:
  std::unique_ptr<ResolvedProfile> resolved_;
  absl::flat_hash_map<uint64_t, std::vector<SampleRecord>> by_hash_;
};

absl::Status RefuseEmpty(const Input& input) {
  return input.bytes().empty() ? FileError(input.name(), "the file is empty") : absl::OkStatus();
}

}  // namespace

class SampleReader::State : public ReaderState<SampleRecords> {
 public:
  using ReaderState::ReaderState;

  static absl::StatusOr<SampleReader> ReadWhole(const Input& input, const Rules& rules,
                                                const std::vector<std::string_view>& new_names) {
    RETURN_IF_ERROR(RefuseEmpty(input));
    ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, SampleProfile::Open(input));
    ASSIGN_OR_RETURN(auto whole, ResolvedProfile::Of(std::move(profile), rules, new_names));
    return SampleReader(std::make_shared<State>(std::move(whole)));
  }
};

SampleReader::SampleReader(std::shared_ptr<const State> state) : state_(std::move(state)) {}

absl::StatusOr<SampleReader> SampleReader::Open(const std::string& path, const Rules& rules) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(path));
  RETURN_IF_ERROR(RefuseEmpty(input));
  ASSIGN_OR_RETURN(std::unique_ptr<ProfileIndex> index, OpenSampleIndex(input));
  return SampleReader(std::make_shared<State>(std::move(index), rules));
}

absl::StatusOr<SampleReader> SampleReader::Open(const std::string& path, const Rules& rules,
                                                const std::vector<std::string_view>& new_names) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(path));
  return State::ReadWhole(input, rules, new_names);
}

absl::StatusOr<SampleReader> SampleReader::FromBuffer(
    std::string_view profile, const Rules& rules, const std::vector<std::string_view>& new_names) {
  return State::ReadWhole(Input::FromBytes(profile, "<profile>"), rules, new_names);
}

SampleLookup SampleReader::Find(std::string_view new_name, uint64_t probe_checksum) const {
  const SampleRecords* records = state_->For(new_name);
  return records != nullptr ? records->Find(new_name, probe_checksum)
                            : SampleLookup{Result::kDamaged, {}, {}};
}

}  // namespace cxxremap
