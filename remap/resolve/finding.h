#ifndef REMAP_RESOLVE_FINDING_H_
#define REMAP_RESOLVE_FINDING_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/numeric/int128.h"
#include "remap/formats/profile.h"

namespace cxxremap {

using Role = NameUse::Role;

// Wide enough that sums of saturated counters still add up.
using Weight = absl::uint128;

// What became of a function or target of a profile.
enum class Fate : uint8_t {
  kUnchanged,
  kRenamed,
  kBodyChanged,  // The name matches, and the control-flow hash does not.
  kAmbiguous,
  kNotFound,
  kUnparseable,   // Or too complex.
  kNotRewritten,  // There is no new build to look in, and the rules do not settle the name.
};

inline constexpr std::array kFates = {Fate::kUnchanged,   Fate::kRenamed,  Fate::kBodyChanged,
                                      Fate::kAmbiguous,   Fate::kNotFound, Fate::kUnparseable,
                                      Fate::kNotRewritten};
inline constexpr std::array kRoles = {Role::kFunction, Role::kCallTarget, Role::kVTable,
                                      Role::kMention};

// Whether the compiler will use the data.
inline bool Fits(Fate fate) { return fate == Fate::kUnchanged || fate == Fate::kRenamed; }

// Whether the name, at least, has its counterpart.
inline bool IsMatched(Fate fate) { return Fits(fate) || fate == Fate::kBodyChanged; }

// One function record, or all the uses of one name in one role.
struct Finding {
  Role role = Role::kFunction;
  Fate fate = Fate::kNotFound;
  uint64_t hash = 0;          // All that is known of a name that nothing supplied.
  std::string_view old_name;  // Empty for such a name.
  std::string_view new_name;  // As the converted profile has it.
  Weight weight = 0;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_FINDING_H_
