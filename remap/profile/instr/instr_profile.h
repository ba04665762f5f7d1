// The adapter for instrumentation profiles: raw, indexed and text.

#ifndef REMAP_PROFILE_INSTR_INSTR_PROFILE_H_
#define REMAP_PROFILE_INSTR_INSTR_PROFILE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "remap/io/input.h"
#include "remap/profile/profile.h"

namespace cxxremap {

namespace instr {
struct Data;
}

bool IsInstrProfile(const Input& input);

absl::StatusOr<std::unique_ptr<Profile>> OpenInstrProfile(const Input& input);

// The same, for callers that want the records themselves.
absl::StatusOr<instr::Data> ReadInstrData(const Input& input);

// Says why a profile may have no bytes, and what to do.
absl::Status EmptyProfileError(const Input& input);

// The content of a profile of kind kInstrumentation.
const instr::Data& InstrData(const Profile& profile);

}  // namespace cxxremap

#endif  // REMAP_PROFILE_INSTR_INSTR_PROFILE_H_
