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

  // The position of its match among the new build's names. If two decisions want one `new_name`,
  // the one with a match gets it.
  uint32_t position = kNone;

  // The decision for the same function under its other name, if the profile has both. The two
  // records add up.
  uint32_t joins = kNone;

  bool verbatim = false;        // `new_name` is spelled exactly as in the new build.
  bool set_aside = false;       // It was given kUnmatchedSuffix.
  bool one_of_several = false;  // `new_name` is only one of several that the rules allow.
};

// A decision for each distinct name. An alias is a further name under which a copy of the record is
// written, where it is not known which of the two the compiler will look up.
struct Decisions {
  std::vector<Decision> list;
  std::vector<std::pair<uint32_t, std::string_view>> aliases;  // By position in `list`.
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_DECISION_H_
