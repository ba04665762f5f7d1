#ifndef REMAP_RESOLVE_FINDING_H_
#define REMAP_RESOLVE_FINDING_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/numeric/int128.h"
#include "remap/formats/profile.h"

namespace cxxremap {

using Role = NameUse::Role;

// Wide enough that sums of saturated counters still add up.
using Weight = absl::uint128;

// What became of a function or target of a profile.
enum class RecordOutcome : uint8_t {
  kUnchanged,
  kRenamed,
  kEstimated,    // It was paired or counted anew from the outlines of both builds.
  kBodyChanged,  // The name matches, and the control-flow hash does not.
  kAmbiguous,
  kNotFound,
  kUnparseable,   // Or too complex.
  kNotRewritten,  // There is no new build to look in, and the rules give no one spelling.
};

inline constexpr std::array kOutcomes = {RecordOutcome::kUnchanged,   RecordOutcome::kRenamed,
                                         RecordOutcome::kEstimated,   RecordOutcome::kBodyChanged,
                                         RecordOutcome::kAmbiguous,   RecordOutcome::kNotFound,
                                         RecordOutcome::kUnparseable, RecordOutcome::kNotRewritten};
inline constexpr std::array kRoles = {Role::kFunction, Role::kCallTarget, Role::kVTable,
                                      Role::kMention};

// Whether the compiler will use the data as it was measured.
inline bool Fits(RecordOutcome outcome) {
  return outcome == RecordOutcome::kUnchanged || outcome == RecordOutcome::kRenamed;
}

// Whether it will use that, or an estimate.
inline bool IsUsable(RecordOutcome outcome) {
  return Fits(outcome) || outcome == RecordOutcome::kEstimated;
}

// Whether the name, at least, has its counterpart.
inline bool IsMatched(RecordOutcome outcome) {
  return IsUsable(outcome) || outcome == RecordOutcome::kBodyChanged;
}

// One function record, or all the uses of one name in one role.
struct Finding {
  Role role = Role::kFunction;
  RecordOutcome outcome = RecordOutcome::kNotFound;
  bool body_compared = false;  // Both sides have a control-flow hash of one kind.
  uint64_t hash = 0;           // Set if the profile has only the name's hash.
  std::string_view old_name;   // Empty if no name was found for that hash.
  std::string_view new_name;   // As the converted profile has it.
  Weight weight = 0;
  bool lost_with_caller = false;  // The outcome is that of the record which holds it.
  std::optional<uint32_t> position = std::nullopt;  // Of its match among the new build's names.
  bool promoted = false;  // It is context-sensitive, and has ThinLTO's ".llvm.N".
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_FINDING_H_
