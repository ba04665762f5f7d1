#include "cxxremap/instr_reader.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "cxxremap/index.h"
#include "cxxremap/rewriter.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/support/status.h"

namespace cxxremap {

class InstrReader::State {
 public:
  static absl::StatusOr<InstrReader> Open(const Input& input, const Rules& rules,
                                          const std::vector<std::string_view>& new_names) {
    ASSIGN_OR_RETURN(instr::Data data, ReadInstrData(input));
    return InstrReader(std::make_shared<State>(std::move(data), rules, new_names));
  }

  State(instr::Data data, const Rules& rules, std::vector<std::string_view> new_names)
      : data_(std::move(data)) {
    for (std::string_view& name : new_names) name = saver_.save(llvm::StringRef(name));
    RecogniseBareHashes(rules, new_names);
    std::vector<std::string_view> old_names;
    old_names.reserve(data_.names.size());
    for (const auto& [hash, name] : data_.names) old_names.push_back(name);
    const Mapping mapping(Index(rules, std::move(new_names)), std::move(old_names));

    AddRecords(mapping);
    RenameTargets(mapping);
    std::vector<std::string_view> ambiguous;
    for (size_t i = 0; i < mapping.size(); ++i) {
      if (mapping.match(i).outcome == Outcome::kAmbiguous) ambiguous.push_back(mapping.old_name(i));
    }
    if (!ambiguous.empty()) ambiguous_.emplace(rules, std::move(ambiguous));
  }

  InstrLookup Find(std::string_view new_name, uint64_t body_hash) const {
    using Result = InstrLookup::Outcome;
    const auto found = functions_.find(new_name);
    if (found == functions_.end()) {
      const Match rival = ambiguous_ ? ambiguous_->Find(new_name) : Match();
      const bool ambiguous = rival.found() || rival.outcome == Outcome::kAmbiguous;
      return {ambiguous ? Result::kAmbiguous : Result::kMissing, nullptr, {}};
    }
    const auto& [old_name, bodies] = found->second;
    for (const InstrRecord* record : bodies) {
      if (record->body_hash != body_hash) continue;
      return {old_name == new_name ? Result::kExact : Result::kRemapped, record, old_name};
    }
    return {Result::kBodyChanged, nullptr, old_name};
  }

 private:
  struct Function {
    std::string_view old_name;
    absl::InlinedVector<const InstrRecord*, 1> bodies;
  };

  // llvm-profdata drops the names of vtables by default, and keeps only their hashes.
  void RecogniseBareHashes(const Rules& rules, const std::vector<std::string_view>& new_names) {
    absl::flat_hash_set<uint64_t> bare;
    for (const InstrRecord& record : data_.records) {
      instr::ForEachTarget(record, [&](size_t, const ValueCount& target) {
        if (!data_.names.contains(target.value)) bare.insert(target.value);
      });
    }
    if (bare.empty()) return;
    const Rewriter backward(rules, Direction::kNewToOld);
    for (const std::string_view name : new_names) {
      for (const std::string& spelling : {std::string(name), backward.Apply(name).name}) {
        if (bare.erase(NameHash(spelling)) != 0) data_.AddName(saver_.save(spelling));
      }
    }
  }

  void AddRecords(const Mapping& mapping) {
    functions_.reserve(data_.records.size());
    for (InstrRecord& record : data_.records) {
      const std::optional<size_t> position = mapping.PositionOf(record.name_hash);
      if (!position || !mapping.match(*position).found()) continue;
      const std::string_view new_name = mapping.match(*position).name;
      Function& function = functions_[new_name];
      function.old_name = record.name;
      function.bodies.push_back(&record);
      const std::string profile_name = mapping.ProfileName(*position);
      record.name = new_name;
      if (profile_name != new_name) record.name = saver_.save(profile_name);
      record.name_hash = mapping.NewHash(record.name_hash).value_or(0);
    }
  }

  void RenameTargets(const Mapping& mapping) {
    absl::flat_hash_set<uint64_t> taken;
    for (const auto& [hash, name] : data_.names) taken.insert(mapping.NewHash(hash).value_or(0));
    for (InstrRecord& record : data_.records) {
      instr::ForEachTarget(record, [&](size_t, ValueCount& target) {
        const uint64_t stale = taken.contains(target.value) ? instr::kUnknownTarget : target.value;
        target.value = mapping.NewHash(target.value).value_or(stale);
      });
    }
  }

  instr::Data data_;
  llvm::BumpPtrAllocator arena_;
  llvm::StringSaver saver_{arena_};
  absl::flat_hash_map<std::string_view, Function> functions_;  // By new name.
  std::optional<Index> ambiguous_;                             // Of old names.
};

InstrReader::InstrReader(std::shared_ptr<const State> state) : state_(std::move(state)) {}

absl::StatusOr<InstrReader> InstrReader::Open(const std::string& path, const Rules& rules,
                                              const std::vector<std::string_view>& new_names) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(path));
  return State::Open(input, rules, new_names);
}

absl::StatusOr<InstrReader> InstrReader::FromBuffer(
    std::string_view profile, const Rules& rules, const std::vector<std::string_view>& new_names) {
  return State::Open(Input::FromBytes(profile, "<profile>"), rules, new_names);
}

InstrLookup InstrReader::Find(std::string_view new_name, uint64_t body_hash) const {
  return state_->Find(new_name, body_hash);
}

}  // namespace cxxremap
