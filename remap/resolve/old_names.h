#ifndef REMAP_RESOLVE_OLD_NAMES_H_
#define REMAP_RESOLVE_OLD_NAMES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "cxxremap/rewriter.h"
#include "cxxremap/rules.h"
#include "remap/formats/profile.h"
#include "remap/names/name_map.h"
#include "remap/resolve/finding.h"
#include "remap/resolve/name_store.h"

namespace cxxremap {

// The name without its file and ".llvm.N". Sample profiles and MemProf store the hash of this.
std::string BareName(std::string_view name);

// The distinct names of one profile, and how it uses each. Where the profile has only a hash, the
// name joins the others once Recognize() comes across it.
class OldNames {
 public:
  // All the uses of one name in one role, with one body hash.
  struct Use {
    Role role;
    bool hashed;  // `name` is a position in hashes(), not in names().
    uint32_t name;
    std::optional<uint64_t> body_hash;
    Weight weight;
  };

  struct Hash {
    uint64_t value = 0;
    bool may_be_bare = true;  // Not so for an instrumentation profile's targets.
    bool bare = false;        // It is the hash of BareName(), which several names may share.
    absl::InlinedVector<uint32_t, 1> bearers;  // Positions in names(). Empty until recognised.
  };

  // Recognises the hashes of the profile's own names. The profile must outlive this.
  explicit OldNames(const Profile& profile);

  // Looks for the other hashes among the names of the old and the new build, either of which may be
  // empty, and among what the rules make of them.
  void Recognize(const Rules& rules, const std::vector<std::string_view>& old_build,
                 const std::vector<std::string_view>& new_build);

  const std::vector<std::string_view>& names() const { return names_; }
  const std::vector<Hash>& hashes() const { return hashes_; }
  const std::vector<Use>& uses() const { return uses_; }

  std::optional<uint32_t> PositionOf(std::string_view name) const;

 private:
  uint32_t AddName(std::string_view name);
  uint32_t AddCopy(std::string_view name);
  uint32_t AddHash(uint64_t value, bool may_be_bare);
  void TryAll(const std::vector<std::string_view>& candidates, const Rewriter* rewriter = nullptr);
  void TryEachConvention(std::string_view name);
  void TryWhole(std::string_view name);
  void TryBare(std::string_view name);

  std::vector<std::string_view> names_;
  std::vector<Hash> hashes_;
  std::vector<Use> uses_;
  NameMap<uint32_t> positions_;
  absl::flat_hash_map<uint64_t, uint32_t> unknown_;  // Positions in `hashes_`.
  NameStore store_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_OLD_NAMES_H_
