// Carries an instrumentation profile's counts across changed bodies. docs/estimating.md has the
// method, and estimate.cc its steps in order.

#ifndef REMAP_ESTIMATE_ESTIMATE_H_
#define REMAP_ESTIMATE_ESTIMATE_H_

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "cxxremap/rules.h"
#include "remap/estimate/estimates.h"
#include "remap/formats/instr/data.h"

namespace cxxremap::estimate {

// What the rules make of a profile's names.
struct Matches {
  absl::FunctionRef<std::string_view(std::string_view old_name)> name;  // Empty without a match.
  absl::FunctionRef<uint64_t(uint64_t old_hash)> target;
};

// `profile` has each name and hash once. Fails if it is not of the old outline's build. The result
// is the same in every run, and takes about linear time.
absl::StatusOr<Estimates> EstimateProfile(const instr::Data& profile, const Rules& rules,
                                          const Matches& matches,
                                          const outline::Outline& old_outline,
                                          const outline::Outline& new_outline);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_ESTIMATE_H_
