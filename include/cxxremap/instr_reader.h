#ifndef CXXREMAP_INSTR_READER_H_
#define CXXREMAP_INSTR_READER_H_

// Looks up a new build's functions in an old instrumentation profile, without converting it.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/export.h"
#include "cxxremap/instr_record.h"
#include "cxxremap/rules.h"

namespace cxxremap {

struct InstrLookup {
  enum class Outcome : uint8_t {
    kExact,        // The profile has the function under the same name.
    kRemapped,     // The profile has it under `old_name`.
    kBodyChanged,  // The profile has it, but not with this control-flow hash.
    kAmbiguous,    // The profile may have it, but the rules do not say which record is its own.
    kMissing,
    kDamaged,  // A reader without `new_names` came upon damage in the profile.
  };

  Outcome outcome = Outcome::kMissing;

  // Null unless kExact or kRemapped. It has the new name, and the hashes of its targets' new names.
  // A target that the new build lacks never has the hash of a function that it has.
  const InstrRecord* record = nullptr;

  // What the profile calls the function. Empty if kAmbiguous or kMissing.
  std::string_view old_name;
};

// An instrumentation profile (raw, indexed or text) as a new build sees it.
//
//   absl::StatusOr<InstrReader> reader = InstrReader::Open("old.profdata", rules);
//   InstrLookup found = reader->Find("_ZN4shop4Cart3addEi", body_hash);  // shop::Cart::add(int)
//   if (found.record != nullptr) Annotate(found.record->counters);
//
// File-local functions are spelled "file;symbol". An error reads "FILE: cause".
//
// A reader keeps no reference to its arguments. It is immutable, cheap to copy, and safe to share
// between threads. What Find() returns is valid while any copy lives.
class CXXREMAP_EXPORT InstrReader {
 public:
  // Maps an indexed profile, in time that does not depend on its number of functions. Each Find()
  // then reads only the records that may be the function's, or scans the names once if the rules
  // leave too many spellings open. docs/plugin.md lists what it cannot know without the other
  // names.
  static absl::StatusOr<InstrReader> Open(const std::string& path, const Rules& rules);

  // Reads, checks and matches the whole profile, in linear time, as `convert --to` does.
  // `new_names` are the functions and vtables of the whole new build.
  static absl::StatusOr<InstrReader> Open(const std::string& path, const Rules& rules,
                                          const std::vector<std::string_view>& new_names);
  static absl::StatusOr<InstrReader> FromBuffer(std::string_view profile, const Rules& rules,
                                                const std::vector<std::string_view>& new_names);

  // Looks up one function. If the reader was opened with `new_names`, `new_name` must be one of
  // them, and the call costs one probe of a hash table.
  InstrLookup Find(std::string_view new_name, uint64_t body_hash) const;

 private:
  class CXXREMAP_PRIVATE State;
  explicit InstrReader(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace cxxremap

#endif  // CXXREMAP_INSTR_READER_H_
