// Carries an instrumentation profile's counts across changed bodies. docs/estimating.md has the
// method, and estimate.cc its steps in order.

#ifndef REMAP_ESTIMATE_ESTIMATE_H_
#define REMAP_ESTIMATE_ESTIMATE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "cxxremap/instr_record.h"
#include "cxxremap/rules.h"
#include "remap/estimate/trust.h"
#include "remap/formats/instr/data.h"
#include "remap/names/name_map.h"
#include "remap/outline/outline.h"
#include "remap/resolve/outline_verdicts.h"

namespace cxxremap::estimate {

// What the rules alone make of a profile's names.
struct Matches {
  NameMap<std::string_view> names;  // The new name of each old one that has a match.
  NameSet ambiguous;

  // The new hash of each call target and vtable that gets another.
  absl::flat_hash_map<uint64_t, uint64_t> targets;
};

struct BlockCounts {
  const outline::Function* function = nullptr;
  std::vector<double> counts;
};

struct Estimate {
  InstrRecord record;  // With the new build's names throughout.
  BlockCounts before;  // Has no function if the old profile has no counterpart.
  BlockCounts after;
};

// What one function of the new build gets.
struct Treatment {
  enum Kind : uint8_t {
    kMeasured,   // The record that the rules give it.
    kPaired,     // The record of a function that only the outlines pair it with.
    kEstimated,  // An estimate.
    kNeverRan,   // A record of zeros for its new body.
    kNoRecord,
  };

  const outline::Function* function = nullptr;
  Kind kind = kNoRecord;
  std::string_view old_name;  // Of its old body, if that has a record.
  double calls = 0;           // How often it is expected to be entered.
  Work work;
};

// It points into the profile's names and both outlines.
struct Estimates {
  const outline::Outline* old_build = nullptr;
  const outline::Outline* new_build = nullptr;

  OutlineVerdicts verdicts;  // What is to become of the old records.
  std::vector<Estimate> added;
  size_t context_sensitive_left_out = 0;
  std::vector<Treatment> treatments;
  Trust trust;

  // How often the new build calls each function that it only declares, and the old one did not.
  NameMap<double> new_calls;

  std::vector<std::string> warnings;
};

// Says that the new outline is of one module, and that the old outline and the profile are
// excerpts.
struct OneModule {
  NameSet exported;  // Its functions that other modules may have begun to call.
};

// `profile` has each name and hash once. Fails if it is not of the old outline's build. The result
// is the same in every run, and takes about linear time.
absl::StatusOr<Estimates> EstimateProfile(const instr::Data& profile, const Rules& rules,
                                          const Matches& matches,
                                          const outline::Outline& old_outline,
                                          const outline::Outline& new_outline,
                                          const OneModule* module = nullptr);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_ESTIMATE_H_
