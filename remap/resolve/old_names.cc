#include "remap/resolve/old_names.h"

#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

std::string BareName(std::string_view name) {
  const ProfileName parts = ProfileName::Split(name);
  return std::string(parts.symbol) + WithoutModuleHash(parts.suffixes);
}

OldNames::OldNames(const Profile& profile)
    : OldNames(profile.kind(), profile.convention(), profile.ExpectedNames(),
               [&](Visitor visit) { profile.ForEachUse(visit); }) {}

OldNames::OldNames(ProfileKind kind, Convention convention, size_t expected_names,
                   absl::FunctionRef<void(Visitor)> list_uses)
    : kind_(kind), convention_(convention) {
  using Role = NameUse::Role;
  ordinary_.Reserve(expected_names);
  uses_.reserve(2 * expected_names);
  std::vector<uint32_t> functions;  // Positions in `uses_`.
  list_uses([&](const NameUse& use) {
    const Use::In in = use.name.empty()        ? Use::In::kHashes
                       : use.context_sensitive ? Use::In::kContextSensitive
                                               : Use::In::kNames;
    const uint32_t position =
        in == Use::In::kHashes
            ? AddHash(use.hash, !(IsInstrumentation(convention_) && IsTarget(use.role)))
            : (use.context_sensitive ? context_sensitive_ : ordinary_).Add(use.name);
    const uint32_t caller = use.caller == NameUse::kNoCaller ? use.caller : functions[use.caller];
    if (use.role == Role::kFunction) functions.push_back(uses_.size());
    uses_.push_back({use.weight, use.body_hash.value_or(0), position, caller, in, use.role,
                     use.body_hash.has_value()});
  });
  for (size_t i = 0, count = ordinary_.names().size(); i < count && has_unknown_hashes(); ++i) {
    Recognize(ordinary_.names()[i]);
  }
  FinishRoundOfGuesses();
}

void OldNames::Recognize(std::string_view guess) {
  TryWhole(guess);
  ProfileName parts = ProfileName::Split(guess);
  const std::string suffixes = WithoutModuleHash(parts.suffixes);
  if (parts.underscore || suffixes != parts.suffixes) {
    parts.underscore = false;
    parts.suffixes = suffixes;
    TryWhole(parts.Join());
  }
  if (!parts.HasFile()) return;
  TryBare(guess);
  parts.UseColon();  // As before LLVM 18.
  TryWhole(parts.Join());
  parts.file = BaseName(parts.file);  // As in a front-end profile.
  TryWhole(parts.Join());
}

// Several names can share the hash of a BareName(), so such a hash stays open to further guesses
// until the end of the round in which it was recognised.
void OldNames::FinishRoundOfGuesses() {
  absl::erase_if(unknown_, [&](const auto& entry) { return hashes_[entry.second].bare; });
}

uint32_t OldNames::AddCopy(std::string_view name) {
  const std::optional<uint32_t> position = ordinary_.PositionOf(name);
  return position ? *position : ordinary_.Add(llvm::StringRef(name).copy(arena_));
}

void OldNames::DropRedundantMentions(std::vector<uint32_t>& some_uses) const {
  std::vector<bool> counted(ordinary_.names().size());
  for (const uint32_t at : some_uses) {
    const std::optional<uint32_t> name = OrdinaryPosition(uses_[at]);
    if (name && uses_[at].role != NameUse::Role::kMention) counted[*name] = true;
  }
  llvm::erase_if(some_uses, [&](uint32_t at) {
    const std::optional<uint32_t> name = OrdinaryPosition(uses_[at]);
    if (!name || uses_[at].role != NameUse::Role::kMention) return false;
    const bool is_redundant = counted[*name];
    counted[*name] = true;
    return is_redundant;
  });
}

uint32_t OldNames::AddHash(uint64_t value, bool may_be_bare) {
  const auto [entry, is_new] = unknown_.try_emplace(value, hashes_.size());
  if (is_new) hashes_.emplace_back().value = value;
  hashes_[entry->second].may_be_bare &= may_be_bare;
  return entry->second;
}

void OldNames::TryWhole(std::string_view name) {
  const auto found = unknown_.find(NameHash(name));
  if (found == unknown_.end()) return;
  Hash& hash = hashes_[found->second];
  hash.names = {AddCopy(name)};
  hash.bare = false;
  unknown_.erase(found);
}

void OldNames::TryBare(std::string_view name) {
  const auto found = unknown_.find(NameHash(BareName(name)));
  if (found == unknown_.end() || !hashes_[found->second].may_be_bare) return;
  Hash& hash = hashes_[found->second];
  hash.names.push_back(AddCopy(name));
  hash.bare = true;
}

}  // namespace cxxremap
