// What the outlines of both builds show, and names and hashes alone do not.

#ifndef REMAP_RESOLVE_OUTLINE_VERDICTS_H_
#define REMAP_RESOLVE_OUTLINE_VERDICTS_H_

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "remap/names/name_map.h"
#include "remap/resolve/finding.h"

namespace cxxremap {

struct OutlineVerdicts {
  // The new name of each old function that is paired otherwise than by the rules. An empty name
  // says that it has no partner, and that any match by the rules is another function.
  NameMap<std::string_view> partners;

  // The records whose counters no longer apply, by old name and body hash. The outcome is
  // kEstimated if an estimate takes the place of one, and otherwise kBodyChanged.
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, RecordOutcome> left_out;
};

// What became of the samples of one use of a name.
struct Carried {
  enum How : uint8_t {
    kAsMatched,   // The outlines do not cover it, so its name decides.
    kInPlace,     // They are on the lines that they were on.
    kMoved,       // They are on other lines, under another call, or with another function.
    kByCompiler,  // Its body changed, and clang matches its pseudo-probes by itself.
    kLost,
  };

  How how = kAsMatched;
  uint64_t lost = 0;  // The part of its weight that found no place.
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_OUTLINE_VERDICTS_H_
