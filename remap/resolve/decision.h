#ifndef REMAP_RESOLVE_DECISION_H_
#define REMAP_RESOLVE_DECISION_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "remap/names/convention.h"
#include "remap/resolve/finding.h"

namespace cxxremap {

// What is to become of one old name.
struct Decision {
  static constexpr uint32_t kNone = ~uint32_t{0};

  bool moves() const { return new_name != old_name; }
  bool in_new_build() const { return position != kNone; }

  std::string_view old_name;
  std::string_view new_name;
  RecordOutcome outcome = RecordOutcome::kNotFound;

  // Of its match in the new build, which gives it the first claim on `new_name`.
  uint32_t position = kNone;

  // The decision for the same function under its other name, if the profile has both. The two
  // records add up.
  uint32_t joins = kNone;

  bool verbatim = false;        // `new_name` is its match as it stands, and so no other's match.
  bool set_aside = false;       // It was given kUnmatchedSuffix.
  bool one_of_several = false;  // `new_name` is only one of several that the rules allow.
};

// Decisions about distinct names, and the copies of their records that are to be offered too.
struct Decisions {
  std::vector<Decision> list;
  std::vector<std::pair<uint32_t, std::string_view>> aliases;  // By position in `list`.
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_DECISION_H_
