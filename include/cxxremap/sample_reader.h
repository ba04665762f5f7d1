#ifndef CXXREMAP_SAMPLE_READER_H_
#define CXXREMAP_SAMPLE_READER_H_

// Looks up a new build's functions in an old sample profile, without converting it.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "cxxremap/export.h"
#include "cxxremap/rules.h"

namespace cxxremap {

// What a sample profile knows about a function, in one calling context or inlined at one place.
struct SampleRecord {
  // A function or vtable, spelled as in the new build. A symbol that the new build lacks is never
  // given the name of one that it has.
  struct Symbol {
    std::string_view name;  // Empty if the profile has only hashes.
    uint64_t hash = 0;      // NameHash() of the name.
  };

  struct Place {
    uint32_t line = 0;  // Counted from the function's first, or the number of a pseudo-probe.
    uint32_t discriminator = 0;
  };

  struct Target {
    Symbol symbol;
    uint64_t count = 0;
  };

  struct Line {
    Place place;
    uint64_t count = 0;
    std::vector<Target> call_targets;  // The most frequent first.
    std::vector<Target> vtables;       // Likewise.
  };

  struct Call {
    Symbol caller;
    Place place;
  };

  Symbol function;
  // For an inlined record, the call that it replaces. In a context-sensitive profile, the calls
  // that lead to it, outermost first. Otherwise empty.
  std::vector<Call> context;
  uint64_t total_samples = 0;  // Includes `inlined`.
  uint64_t head_samples = 0;
  uint64_t probe_checksum = 0;  // 0 without pseudo-probes.
  uint32_t attributes = 0;      // LLVM's ContextAttributeMask.
  std::vector<Line> lines;      // In order of place.
  std::vector<SampleRecord> inlined;
};

struct SampleLookup {
  enum class Outcome : uint8_t {
    kExact,        // The profile has the function under the same name.
    kRemapped,     // The profile has it under `old_name`.
    kBodyChanged,  // The profile has it, but with another probe checksum.
    kAmbiguous,    // The profile may have it, but the rules do not say which record is its own.
    kMissing,      // The profile lacks it, or has it only where it was inlined.
    kDamaged,      // A reader without `new_names` came upon damage in the profile.
  };

  Outcome outcome = Outcome::kMissing;

  // Empty unless kExact or kRemapped. Then one record, or one for each calling context.
  absl::Span<const SampleRecord> records;

  // What the profile calls the function. Empty if kAmbiguous or kMissing.
  std::string_view old_name;
};

// A sample profile (text, binary, extended binary or GCC's) as a new build sees it.
//
//   absl::StatusOr<SampleReader> reader = SampleReader::Open("old.prof", rules);
//   SampleLookup found = reader->Find("_ZN4shop4Cart3addEi");  // shop::Cart::add(int)
//   for (const SampleRecord& record : found.records) Annotate(record.lines);
//
// An error reads "FILE: cause". Unlike LLVM's reader, it sets no global variable.
//
// A reader keeps no reference to its arguments. It is immutable, cheap to copy, and safe to share
// between threads. What Find() returns is valid while any copy lives.
class CXXREMAP_EXPORT SampleReader {
 public:
  // Reads only the tables of an extended binary profile, and each Find() only the records that may
  // be the function's. docs/plugin.md lists what it cannot know without the other names.
  static absl::StatusOr<SampleReader> Open(const std::string& path, const Rules& rules);

  // Reads, checks and matches the whole profile, as `convert --to` does. `new_names` are the
  // functions and vtables of the whole new build, inlined ones included.
  static absl::StatusOr<SampleReader> Open(const std::string& path, const Rules& rules,
                                           const std::vector<std::string_view>& new_names);
  static absl::StatusOr<SampleReader> FromBuffer(std::string_view profile, const Rules& rules,
                                                 const std::vector<std::string_view>& new_names);

  // Looks up one function. If the reader was opened with `new_names`, `new_name` must be one of
  // them. Checksums are compared only if neither is 0.
  SampleLookup Find(std::string_view new_name, uint64_t probe_checksum = 0) const;

 private:
  class CXXREMAP_PRIVATE State;
  explicit SampleReader(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace cxxremap

#endif  // CXXREMAP_SAMPLE_READER_H_
