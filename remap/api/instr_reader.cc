#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "cxxremap/instr_reader.h"
#include "remap/api/reader_state.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/instr_index.h"
#include "remap/formats/instr/instr_profile.h"

namespace cxxremap {
namespace {

using Result = InstrLookup::Outcome;

class InstrRecords {
 public:
  explicit InstrRecords(std::unique_ptr<ResolvedProfile> resolved)
      : resolved_(std::move(resolved)),
        kind_(*HashKindOf(resolved_->profile().convention(), false)) {
    for (const InstrRecord& record : CombinedRecords(resolved_->profile()))
      by_name_[record.name].push_back(&record);
  }

  InstrLookup Find(std::string_view new_name, uint64_t body_hash) const {
    const ResolvedProfile::Function function = resolved_->Find(new_name);
    const auto records = by_name_.find(function.new_name);
    if (records == by_name_.end()) {
      return {function.ambiguous ? Result::kAmbiguous : Result::kMissing, nullptr, {}};
    }
    for (const InstrRecord* record : records->second) {
      if (!SameBody(kind_, record->body_hash, body_hash)) continue;
      return {function.old_name == new_name ? Result::kExact : Result::kRemapped, record,
              function.old_name};
    }
    return {Result::kBodyChanged, nullptr, function.old_name};
  }

 private:
  std::unique_ptr<ResolvedProfile> resolved_;
  HashKind kind_;
  NameMap<absl::InlinedVector<const InstrRecord*, 1>> by_name_;
};

}  // namespace

class InstrReader::State : public ReaderState<InstrRecords> {
 public:
  using ReaderState::ReaderState;

  static absl::StatusOr<InstrReader> ReadWhole(const Input& input, const Rules& rules,
                                               const std::vector<std::string_view>& new_names) {
    ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, OpenInstrProfile(input));
    ASSIGN_OR_RETURN(auto whole, ResolvedProfile::Of(std::move(profile), rules, new_names));
    return InstrReader(std::make_shared<State>(std::move(whole)));
  }
};

InstrReader::InstrReader(std::shared_ptr<const State> state) : state_(std::move(state)) {}

absl::StatusOr<InstrReader> InstrReader::Open(const std::string& path, const Rules& rules) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(path));
  ASSIGN_OR_RETURN(std::unique_ptr<ProfileIndex> index, OpenInstrIndex(input));
  return InstrReader(std::make_shared<State>(std::move(index), rules));
}

absl::StatusOr<InstrReader> InstrReader::Open(const std::string& path, const Rules& rules,
                                              const std::vector<std::string_view>& new_names) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(path));
  return State::ReadWhole(input, rules, new_names);
}

absl::StatusOr<InstrReader> InstrReader::FromBuffer(
    std::string_view profile, const Rules& rules, const std::vector<std::string_view>& new_names) {
  return State::ReadWhole(Input::FromBytes(profile, "<profile>"), rules, new_names);
}

InstrLookup InstrReader::Find(std::string_view new_name, uint64_t body_hash) const {
  const InstrRecords* records = state_->For(new_name);
  return records != nullptr ? records->Find(new_name, body_hash)
                            : InstrLookup{Result::kDamaged, nullptr, {}};
}

}  // namespace cxxremap
