#ifndef REMAP_ADVISE_INFER_SURROUNDINGS_H_
#define REMAP_ADVISE_INFER_SURROUNDINGS_H_

#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/advise/infer/build.h"
#include "remap/names/itanium/equivalences.h"

namespace cxxremap {

// What the names that match say about those that do not. Two functions with one qualified name are
// the same in two versions of a program or library, and need not be in two programs that share one.
class Surroundings {
 public:
  Surroundings() = default;

  // `namesakes` are the pairs of unmatched names that have one qualified name.
  Surroundings(const std::vector<FunctionPair>& matched, const Functions& vanished,
               const std::vector<FunctionPair>& namesakes, const Equivalences& rules);

  // Most of the other functions that are no templates match, and have the same bodies.
  bool is_same_program() const { return is_same_program_; }

  // Whether a term mentions a top-level namespace or class in which several functions match, but
  // under another name or with another body.
  bool MentionsNewVersion(const Term& term) const;

 private:
  bool is_same_program_ = false;
  absl::flat_hash_map<Fingerprint, size_t> changes_;  // By top-level name.
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_SURROUNDINGS_H_
