// The adapter for instrumentation profiles: raw, indexed and text.

#ifndef REMAP_FORMATS_INSTR_INSTR_PROFILE_H_
#define REMAP_FORMATS_INSTR_INSTR_PROFILE_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/instr_record.h"
#include "remap/formats/profile.h"
#include "remap/support/input.h"

namespace cxxremap {

namespace instr {
struct Data;
}

bool IsInstrProfile(const Input& input);

absl::StatusOr<std::unique_ptr<Profile>> OpenInstrProfile(const Input& input);

// See OpenAddend().
absl::StatusOr<std::unique_ptr<Profile>> OpenInstrAddend(const Input& input);

// A profile that is written indexed.
std::unique_ptr<Profile> MakeInstrProfile(instr::Data data);

// Says why a profile may have no bytes, and what to do.
absl::Status EmptyProfileError(const Input& input);

// The content of a profile of kind kInstrumentation.
const instr::Data& InstrData(const Profile& profile);

// Adds records that have their new names already. `summaries`, from EncodeSummaries(), is written
// in place of the profile's own, so that these records move none of the compiler's thresholds.
void AddEstimatedRecords(std::vector<InstrRecord> records, std::string summaries, Profile& profile);

// Its records, after those of one name and hash have been added up.
const std::vector<InstrRecord>& CombinedRecords(Profile& profile);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_INSTR_INSTR_PROFILE_H_
