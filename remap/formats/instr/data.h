// Everything that an instrumentation profile holds, whichever way it was encoded.

#ifndef REMAP_FORMATS_INSTR_DATA_H_
#define REMAP_FORMATS_INSTR_DATA_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "cxxremap/instr_record.h"
#include "remap/formats/instr/memprof.h"
#include "remap/formats/instr/sections.h"
#include "remap/names/index/hash_numbers.h"

namespace cxxremap::instr {

// Set in the body hash of a context-sensitive record.
inline constexpr uint64_t kContextSensitiveHash = uint64_t{1} << 60;

// A first counter above this is no count: it marks a function as hot or warm.
inline constexpr uint64_t kMaxCount = ~uint64_t{0} - 2;

// The value of a call target or vtable that was not instrumented.
inline constexpr uint64_t kUnknownTarget = 0;

inline constexpr std::string_view kUniformityLeftOut =
    "left out which blocks ran uniformly on a GPU; the counts are kept";

// Functions in the order of their first calls in one run.
struct Trace {
  uint64_t weight = 1;
  std::vector<uint64_t> functions;
};

struct Data {
  bool front_end() const { return (flags & kIrLevel) == 0 && !records.empty(); }

  // Returns the name's hash.
  uint64_t AddName(std::string_view name);

  // Puts the names of the records from `first` on into `names`. Fails if one has another hash than
  // the file gave it.
  absl::Status CheckNames(size_t first, std::string_view read_from);

  // Moves the other profile's content into this one, or says why the two cannot be added. Records
  // of one function are not added up until Combine(). A record for which `absorb` returns true is
  // left out, as the caller has dealt with it.
  absl::Status Append(
      Data other, absl::FunctionRef<bool(InstrRecord&)> absorb = [](auto&) { return false; });

  // Sorts the records by their hashes, and adds up those with the same name and body hash, since a
  // file can hold only one.
  void Combine();

  // Multiplies every count, saturating.
  void Scale(uint64_t weight);

  // Adds "FILE: text" to the warnings.
  void Warn(std::string_view text);

  std::string file;  // What messages call the profile.
  uint64_t flags = 0;

  // The indexed version of each input. A raw one counts as the oldest that its compiler may read,
  // and a text one as 12.
  std::set<unsigned> versions;
  // How strongly the hashes of a raw or text front-end profile suggest clang 22, which shortens
  // them. Zero if they do not.
  size_t short_digests = 0;

  std::vector<InstrRecord> records;
  std::vector<std::string_view> vtables;
  std::vector<std::string_view> binary_ids;
  std::vector<Trace> traces;
  uint64_t traces_seen = 0;  // `traces` may be a sample of these.
  std::optional<MemProf> memprof;

  // Encoded summaries to write in place of those of `records`. They are set when `records` are only
  // part of a profile, or include copies.
  std::optional<std::string> summaries;

  // The names of the records and vtables, and any others that the file spelled out, by hash.
  absl::flat_hash_map<uint64_t, std::string_view> names;
  bool names_unchecked = false;  // The records' names are not in `names` until CheckNames().

  std::vector<std::string> warnings;
  Storage storage;
};

// Adds any number of profiles to one, each in time linear in its own size.
class RunningSum {
 public:
  using Keep = absl::FunctionRef<std::string_view(std::string_view)>;

  // Only this may change the records of `sum` from now on.
  explicit RunningSum(Data& sum) : sum_(sum) {}

  // `keep` copies each text that the sum takes over.
  absl::Status Add(Data addend, Keep keep);

 private:
  // For each record, the position of the one in the sum that it most likely adds up with, or
  // HashNumbers::kAbsent.
  std::vector<uint32_t> Locate(const std::vector<InstrRecord>& records);

  Data& sum_;
  HashNumbers keys_;  // For each record of the sum, a hash of what two must share to add up.
  std::vector<uint32_t> positions_;  // In the sum, by the number of a key.
  size_t indexed_ = 0;               // How many records that covers.
};

inline bool IsMarker(const InstrRecord& record) { return record.counters.front() > kMaxCount; }

// No run counts this far, and llvm-profdata refuses a raw counter that has.
inline constexpr uint64_t kMaxPlausibleCount = uint64_t{1} << 56;

// Fails if a counter is above both kMaxPlausibleCount and `known_max`. One such counter would make
// all other code cold, since the compiler judges each count by its share of the total.
absl::Status CheckCounters(const InstrRecord& record, uint64_t known_max, std::string_view file);

// The sum of a record's counters.
uint64_t Weight(const InstrRecord& record);

// Calls `visit(kind, value_count)` for each call target and vtable that has a hash.
template <typename Record, typename Visitor>
void ForEachTarget(Record& record, const Visitor& visit) {
  for (const size_t kind : {InstrRecord::kCallTargets, InstrRecord::kVTables}) {
    for (auto& site : record.value_sites[kind]) {
      for (auto& target : site) {
        if (target.value != kUnknownTarget) visit(kind, target);
      }
    }
  }
}

// Keeps the order of equally frequent values, which decides the compiler's choice among them.
void SortByCount(ValueSite& site);

// Breaks ties by value, so that a sum does not depend on the order of its inputs.
void SortByCountThenValue(ValueSite& site);

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_DATA_H_
