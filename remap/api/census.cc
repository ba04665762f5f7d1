#include "remap/api/census.h"

#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "cxxremap/index.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/instr_profile.h"

namespace cxxremap {
namespace {

using Role = NameUse::Role;

// Takes each name as a hash.
class CensusTaker {
 public:
  CensusTaker(Convention convention, size_t expected_names) : sum_(absl::HashOf(convention)) {
    counted_.reserve(expected_names);
  }

  // Returns a hash of the function and of all that it is inlined into.
  uint64_t AddFunction(uint64_t name, uint64_t body, uint64_t caller) {
    const uint64_t function = absl::HashOf(name, body, caller);
    sum_ += function;
    counted_.insert(name);
    return function;
  }

  void AddTarget(Role role, uint64_t name, uint64_t caller) {
    census_.calls.push_back(absl::HashOf(role, name, caller));
    AddMention(name);
  }

  void AddMention(uint64_t name) { others_.push_back(name); }

  Census Finish() && {
    for (const uint64_t name : others_) {
      if (counted_.insert(name).second) sum_ += absl::HashOf(name);
    }
    census_.names = sum_;
    return std::move(census_);
  }

 private:
  Census census_;
  uint64_t sum_;
  absl::flat_hash_set<uint64_t> counted_;
  std::vector<uint64_t> others_;
};

// From the hashes that it stores, which spares a pass over the names.
Census CensusOfCounters(const Profile& profile) {
  const instr::Data& data = InstrData(profile);
  if (data.memprof) return {};  // Its functions are not all among the records.
  CensusTaker taker(profile.convention(), data.records.size());
  for (const InstrRecord& record : data.records) {
    const uint64_t body = absl::HashOf(record.body_hash, record.counters.size());
    const uint64_t caller = taker.AddFunction(record.name_hash, body, 0);
    instr::ForEachTarget(record, [&](size_t kind, const ValueCount& target) {
      const Role role = kind == InstrRecord::kVTables ? Role::kVTable : Role::kCallTarget;
      taker.AddTarget(role, target.value, caller);
    });
  }
  for (const std::string_view vtable : data.vtables) taker.AddMention(NameHash(vtable));
  for (const instr::Trace& trace : data.traces) {
    for (const uint64_t function : trace.functions) taker.AddMention(function);
  }
  return std::move(taker).Finish();
}

Census CensusOfSamples(const Profile& profile) {
  CensusTaker taker(profile.convention(), profile.ExpectedNames());
  std::vector<uint64_t> functions;
  profile.ForEachUse([&](const NameUse& use) {
    // A name that is spelled out may be matched where its hash alone is not.
    const uint64_t name = use.name.empty() ? use.hash : absl::HashOf(use.name);
    const uint64_t caller = use.caller == NameUse::kNoCaller ? 0 : functions[use.caller];
    if (use.role == Role::kFunction) {
      functions.push_back(taker.AddFunction(name, use.body_hash.value_or(0), caller));
    } else if (use.role == Role::kMention) {
      taker.AddMention(name);
    } else {
      taker.AddTarget(use.role, name, caller);
    }
  });
  return std::move(taker).Finish();
}

}  // namespace

Census Census::Of(const Profile& profile) {
  if (profile.kind() == ProfileKind::kInstrumentation) return CensusOfCounters(profile);
  return profile.kind() == ProfileKind::kSample ? CensusOfSamples(profile) : Census();
}

}  // namespace cxxremap
