#ifndef REMAP_RESOLVE_OLD_NAMES_H_
#define REMAP_RESOLVE_OLD_NAMES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "llvm/Support/Allocator.h"
#include "remap/formats/profile.h"
#include "remap/names/name_map.h"

namespace cxxremap {

// The name without its file and ".llvm.N". Sample profiles and MemProf store the hash of this.
std::string BareName(std::string_view name);

// Names in the order in which they were first added.
class NameList {
 public:
  uint32_t Add(std::string_view name) {
    const auto [entry, is_new] = positions_.try_emplace(name, names_.size());
    if (is_new) names_.push_back(name);
    return entry->second;
  }

  std::optional<uint32_t> PositionOf(std::string_view name) const {
    const auto found = positions_.find(name);
    return found != positions_.end() ? std::optional(found->second) : std::nullopt;
  }

  void Reserve(size_t size) {
    names_.reserve(size);
    positions_.reserve(size);
  }

  const std::vector<std::string_view>& names() const { return names_; }

 private:
  std::vector<std::string_view> names_;
  NameMap<uint32_t> positions_;
};

inline bool IsTarget(NameUse::Role role) {
  return role == NameUse::Role::kCallTarget || role == NameUse::Role::kVTable;
}

// The distinct names of one profile, and how it uses each. Where the profile has only a hash, the
// name joins the others once Recognize() comes across it.
class OldNames {
 public:
  // A NameUse whose name is given as a `position` in the list that `in` names.
  struct Use {
    enum class In : uint8_t { kNames, kContextSensitive, kHashes };

    uint64_t weight;
    uint64_t body_hash;
    uint32_t position;
    uint32_t caller;  // In uses().
    In in;
    NameUse::Role role;
    bool has_body_hash;
  };

  struct Hash {
    uint64_t value = 0;
    bool may_be_bare = true;  // Not so for an instrumentation profile's targets.
    bool bare = false;        // It is the hash of BareName(), which several names may share.
    absl::InlinedVector<uint32_t, 1> names;  // Positions in ordinary(). Empty until recognised.
  };

  // Recognises the hashes of the profile's own names. The profile must outlive this.
  explicit OldNames(const Profile& profile);

  // The same for the uses that `list_uses` visits, which are of about `expected_names` names.
  using Visitor = absl::FunctionRef<void(const NameUse&)>;
  OldNames(ProfileKind kind, Convention convention, size_t expected_names,
           absl::FunctionRef<void(Visitor)> list_uses);

  // Recognize() hashes a guess in each way that a profile may spell it, and keeps the name if the
  // profile has such a hash. A wrong guess matches nothing, so any guess is safe.
  bool has_unknown_hashes() const { return !unknown_.empty(); }
  void Recognize(std::string_view guess);
  void FinishRoundOfGuesses();

  // Adds a copy of a name that the profile has in a part which was not read.
  uint32_t AddCopy(std::string_view name);

  ProfileKind kind() const { return kind_; }
  Convention convention() const { return convention_; }
  const NameList& ordinary() const { return ordinary_; }
  const NameList& context_sensitive() const { return context_sensitive_; }
  const std::vector<Hash>& hashes() const { return hashes_; }
  const std::vector<Use>& uses() const { return uses_; }

  // The use's position in ordinary(), if it has one.
  std::optional<uint32_t> OrdinaryPosition(const Use& use) const {
    if (use.in == Use::In::kNames) return use.position;
    if (use.in != Use::In::kHashes || hashes_[use.position].names.empty()) return std::nullopt;
    return hashes_[use.position].names.front();
  }

  // A mention counts only if nothing else uses its name. This takes positions in uses(), and leaves
  // out the mentions that do not count among those.
  void DropRedundantMentions(std::vector<uint32_t>& some_uses) const;

 private:
  uint32_t AddHash(uint64_t value, bool may_be_bare);
  void TryWhole(std::string_view name);
  void TryBare(std::string_view name);

  ProfileKind kind_;
  Convention convention_;
  NameList ordinary_;
  NameList context_sensitive_;
  std::vector<Hash> hashes_;
  std::vector<Use> uses_;
  absl::flat_hash_map<uint64_t, uint32_t> unknown_;  // Positions in `hashes_`.
  llvm::BumpPtrAllocator arena_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_OLD_NAMES_H_
