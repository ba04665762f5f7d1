#include "remap/job/strict.h"

#include <algorithm>
#include <array>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/names/itanium/spelling.h"

namespace cxxremap {
namespace {

struct Difference {
  enum Kind : uint8_t { kChanged, kOnlyInProfile, kOnlyInBinary };

  bool operator<(const Difference& other) const {
    return std::tie(kind, other.weight, name, cause) <
           std::tie(other.kind, weight, other.name, other.cause);
  }

  Kind kind;
  uint64_t weight;
  std::string_view name;
  std::string cause;
};

std::string Unlike(const char* what, uint64_t in_profile, uint64_t in_binary) {
  return std::string(what) + ": " + std::to_string(in_profile) + " in the profile, " +
         std::to_string(in_binary) + " in the binary";
}

// Empty if they have the same shape.
std::string CompareShapes(const InstrRecord& record, const InstrumentedRecord& built,
                          size_t timestamp_counters) {
  const auto& [calls, sizes, vtables] = record.value_sites;
  const uint64_t counters = built.counters - std::min<uint64_t>(built.counters, timestamp_counters);
  const std::array<std::tuple<const char*, uint64_t, uint64_t>, 5> parts = {{
      {"counters", record.counters.size(), counters},
      {"indirect-call sites", calls.size(), built.value_sites[InstrRecord::kCallTargets]},
      {"memory-operation sites", sizes.size(), built.value_sites[InstrRecord::kMemOpSizes]},
      {"vtable sites", vtables.size(), built.value_sites[InstrRecord::kVTables]},
      {"MC/DC bitmap bytes", record.bitmap.size(), built.bitmap_bytes},
  }};
  for (const auto& [what, in_profile, in_binary] : parts) {
    if (in_profile != in_binary) return Unlike(what, in_profile, in_binary);
  }
  return "";
}

// A temporal build keeps the time of each function's first call among its counters.
size_t TimestampCounters(const instr::Data& data) {
  if ((data.flags & instr::kTemporal) == 0) return 0;
  return (data.flags & instr::kByteCoverage) != 0 ? sizeof(uint64_t) : 1;
}

std::vector<Difference> Differences(const instr::Data& data, const Resolution& resolution,
                                    const std::vector<InstrumentedRecord>& build) {
  using Key = std::pair<std::string_view, uint64_t>;
  absl::flat_hash_map<Key, const InstrumentedRecord*> unclaimed;
  NameSet built_names;
  for (const InstrumentedRecord& built : build) {
    unclaimed[{built.name, built.hash}] = &built;
    built_names.insert(built.name);
  }

  std::vector<Difference> differences;
  std::vector<std::pair<std::string_view, const InstrRecord*>> other_bodies;
  const std::vector<Finding> findings = resolution.RecordFindings();
  for (size_t i = 0; i < data.records.size(); ++i) {
    const InstrRecord& record = data.records[i];
    const Finding& finding = findings[i];
    const std::string_view name = finding.new_name;
    const bool body_changed = finding.outcome == RecordOutcome::kBodyChanged;
    if (!body_changed && !built_names.contains(name)) {
      differences.push_back({Difference::kOnlyInProfile, instr::Weight(record), record.name,
                             finding.outcome == RecordOutcome::kAmbiguous
                                 ? "could be one of several functions in the binary"
                                 : "only in the profile"});
    } else if (!body_changed && unclaimed.contains(Key(name, record.body_hash))) {
      const auto built = unclaimed.extract(Key(name, record.body_hash));
      std::string cause = CompareShapes(record, *built.mapped(), TimestampCounters(data));
      if (cause.empty()) continue;
      differences.push_back({Difference::kChanged, instr::Weight(record), name, std::move(cause)});
    } else {
      // The binary cannot write this record: its body changed, or is instrumented in another way.
      other_bodies.emplace_back(name, &record);
    }
  }

  // If a function has one hash only in the profile and another only in the binary, that is reported
  // as one change, and not as two missing records.
  absl::flat_hash_map<std::string_view, std::vector<uint64_t>> left;
  for (const InstrumentedRecord& built : build) {
    if (unclaimed.erase(Key(built.name, built.hash)) != 0) left[built.name].push_back(built.hash);
  }
  for (const auto& [name, record] : other_bodies) {
    std::vector<uint64_t>& hashes = left[name];
    differences.push_back({Difference::kChanged, instr::Weight(*record), name,
                           hashes.empty()
                               ? "the profile has a further body"
                               : Unlike("control-flow hash", record->body_hash, hashes.back())});
    if (!hashes.empty()) hashes.pop_back();
  }
  for (const auto& [name, hashes] : left) {
    differences.insert(differences.end(), hashes.size(),
                       {Difference::kOnlyInBinary, 0, name, "only in the binary"});
  }
  return differences;
}

}  // namespace

InstrComparison CompareWithRecords(const Profile& profile, const Resolution& resolution,
                                   absl::Span<const Symbols> build, size_t max_described) {
  std::vector<InstrumentedRecord> records;
  for (const Symbols& file : build)
    records.insert(records.end(), file.records.begin(), file.records.end());
  std::vector<Difference> differences = Differences(InstrData(profile), resolution, records);
  InstrComparison comparison;
  comparison.differences = differences.size();
  const auto end =
      differences.begin() + static_cast<ptrdiff_t>(std::min(max_described, differences.size()));
  std::partial_sort(differences.begin(), end, differences.end());
  for (auto next = differences.begin(); next != end; ++next) {
    comparison.first_differences.push_back(CxxSpelling(next->name) + ": " + next->cause);
  }
  return comparison;
}

}  // namespace cxxremap
