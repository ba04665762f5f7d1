#include "remap/resolve/old_names.h"

#include <tuple>

#include "cxxremap/index.h"
#include "remap/names/profile_name.h"
#include "remap/support/large_pages.h"

namespace cxxremap {

std::string BareName(std::string_view name) {
  const ProfileName parts = ProfileName::Split(name);
  return std::string(parts.symbol) + WithNumber(parts.suffixes, kLlvmMarker, "");
}

OldNames::OldNames(const Profile& profile) {
  const bool is_instrumentation = profile.kind() == ProfileKind::kInstrumentation;
  names_.reserve(profile.ExpectedNames());
  positions_.reserve(profile.ExpectedNames());
  ReserveOnLargePages(uses_, 2 * profile.ExpectedNames());
  absl::flat_hash_map<std::tuple<uint64_t, uint64_t>, uint32_t> later_uses;
  std::vector<uint32_t> first_uses;  // By position in `names_`. Most names have no other.
  profile.ForEachUse([&](const NameUse& use) {
    const bool hashed = use.name.empty();
    const bool is_target = use.role == Role::kCallTarget || use.role == Role::kVTable;
    const uint32_t name =
        hashed ? AddHash(use.hash, !(is_instrumentation && is_target)) : AddName(use.name);
    const uint64_t body_hash = use.body_hash.value_or(0);
    first_uses.resize(names_.size(), uses_.size());
    uint32_t position = hashed ? 0 : first_uses[name];
    if (hashed ||
        (position < uses_.size() && (uses_[position].role != use.role ||
                                     uses_[position].body_hash.value_or(0) != body_hash))) {
      const uint64_t key = uint64_t{name} << 8 | static_cast<unsigned>(use.role) << 1 | hashed;
      position = later_uses.try_emplace({key, body_hash}, uses_.size()).first->second;
    }
    if (position == uses_.size()) uses_.push_back({use.role, hashed, name, use.body_hash, 0});
    uses_[position].weight += use.weight;
  });
  TryAll(names_);
}

// A hash that agrees proves the name, so any source of guesses is safe. The cheap ones go first.
void OldNames::Recognize(const Rules& rules, const std::vector<std::string_view>& old_build,
                         const std::vector<std::string_view>& new_build) {
  TryAll(old_build);
  TryAll(new_build);
  if (unknown_.empty()) return;
  const Rewriter backwards(rules, Direction::kNewToOld);
  TryAll(new_build, &backwards);
  // No name may be rewritten into one that the profile has, unnoticed, as a hash.
  const Rewriter forwards(rules);
  TryAll(names_, &forwards);
}

void OldNames::TryAll(const std::vector<std::string_view>& candidates, const Rewriter* rewriter) {
  // By position, because `candidates` may be `names_`, which grows.
  for (size_t i = 0, count = candidates.size(); i < count && !unknown_.empty(); ++i) {
    if (rewriter == nullptr) {
      TryEachConvention(candidates[i]);
    } else if (const Rewrite rewrite = rewriter->Apply(candidates[i]);
               rewrite.outcome == Rewrite::Outcome::kRewritten) {
      TryEachConvention(rewrite.name);
    }
  }
  absl::erase_if(unknown_, [&](const auto& entry) { return hashes_[entry.second].bare; });
}

std::optional<uint32_t> OldNames::PositionOf(std::string_view name) const {
  const auto found = positions_.find(name);
  if (found == positions_.end()) return std::nullopt;
  return found->second;
}

uint32_t OldNames::AddName(std::string_view name) {
  const auto [entry, is_new] = positions_.try_emplace(name, names_.size());
  if (is_new) names_.push_back(name);
  return entry->second;
}

uint32_t OldNames::AddCopy(std::string_view name) {
  const std::optional<uint32_t> position = PositionOf(name);
  return position ? *position : AddName(store_.Keep(std::string(name)));
}

uint32_t OldNames::AddHash(uint64_t value, bool may_be_bare) {
  const auto [entry, is_new] = unknown_.try_emplace(value, hashes_.size());
  if (is_new) hashes_.emplace_back().value = value;
  hashes_[entry->second].may_be_bare &= may_be_bare;
  return entry->second;
}

void OldNames::TryEachConvention(std::string_view name) {
  TryWhole(name);
  ProfileName parts = ProfileName::Split(name);
  const std::string suffixes = WithNumber(parts.suffixes, kLlvmMarker, "");
  if (parts.underscore || suffixes != parts.suffixes) {
    parts.underscore = false;
    parts.suffixes = suffixes;
    TryWhole(parts.Join());
  }
  if (parts.separator == '\0') return;
  TryBare(name);
  parts.separator = ':';  // As before LLVM 18.
  TryWhole(parts.Join());
  parts.file = BaseName(parts.file);  // As in a front-end profile.
  TryWhole(parts.Join());
}

void OldNames::TryWhole(std::string_view name) {
  const auto found = unknown_.find(NameHash(name));
  if (found == unknown_.end()) return;
  Hash& hash = hashes_[found->second];
  hash.bearers = {AddCopy(name)};
  hash.bare = false;
  unknown_.erase(found);
}

// The hash stays unknown to the end of this search, which may turn up more bearers.
void OldNames::TryBare(std::string_view name) {
  const auto found = unknown_.find(NameHash(BareName(name)));
  if (found == unknown_.end() || !hashes_[found->second].may_be_bare) return;
  Hash& hash = hashes_[found->second];
  hash.bearers.push_back(AddCopy(name));
  hash.bare = true;
}

}  // namespace cxxremap
