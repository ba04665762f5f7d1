#ifndef REMAP_RESOLVE_NEW_BUILD_H_
#define REMAP_RESOLVE_NEW_BUILD_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "cxxremap/index.h"
#include "cxxremap/rules.h"
#include "remap/formats/profile.h"
#include "remap/names/index/exact_position.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// Whether the profile says which file a local symbol is in. Sample profiles and linkers never do.
bool SpellsFiles(const Profile& profile);

// All the names of these files, spelled as such a profile would look for them.
std::vector<std::string_view> AllNames(absl::Span<const Symbols> files, bool with_files);

// What the files of a new build say, as far as it concerns profiles of one kind.
class NewBuild {
 public:
  // `files` must outlive it.
  NewBuild(const Rules& rules, absl::Span<const Symbols> files, ProfileKind kind, bool with_files);

  const std::vector<std::string_view>& names() const { return names_; }
  const Index& index() const { return index_; }

  bool HasSpelling(std::string_view name) const { return ExactPosition(index_, name).has_value(); }

  // Whether the function at this position of names() is known not to have this control-flow hash.
  bool BodyDiffers(uint32_t position, uint64_t body_hash) const;

 private:
  // Only hashes of one pass of instrumentation can be compared. Returns 1 or 2.
  uint8_t PassBit(uint64_t body_hash) const;

  ProfileKind kind_;
  std::vector<std::string_view> names_;
  Index index_;
  absl::flat_hash_set<std::pair<uint32_t, uint64_t>> bodies_;
  std::vector<bool> has_body_;
  uint8_t passes_ = 0;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_NEW_BUILD_H_
