#include "remap/index/table.h"

#include <utility>

namespace cxxremap {
namespace {

Outcome WhyMissing(Parsed::Status status) {
  if (status == Parsed::Status::kOk) return Outcome::kMissing;
  return status == Parsed::Status::kTooComplex ? Outcome::kTooComplex : Outcome::kUnparseable;
}

}  // namespace

Index::Table::Table(Rules rules, const std::vector<std::string_view>& names)
    : rules_(std::move(rules)),
      equivalences_(RuleSet::Of(rules_).equivalences()),
      by_name_(0, By<std::string_view>{&entries_}, By<std::string_view>{&entries_}),
      by_key_(0, By<Fingerprint>{&entries_}, By<Fingerprint>{&entries_}) {
  entries_.reserve(names.size());
  by_name_.reserve(names.size());
  by_key_.reserve(names.size());
  for (const std::string_view name : names) {
    const FamilyKey family = FamilyKey::Of(name, equivalences_);
    const auto position = static_cast<uint32_t>(entries_.size());
    entries_.push_back({family.key, name.data(), static_cast<uint32_t>(name.size()), position,
                        family.bare, false});
    by_name_.insert(position);
  }

  // In a loop of its own, the cache misses of successive insertions overlap.
  absl::flat_hash_map<uint32_t, std::vector<Bearer>> crowded;
  for (uint32_t position = 0; position < entries_.size(); ++position) {
    const auto [first, added] = by_key_.insert(position);
    Entry& entry = entries_[position];
    if (added || *by_name_.find(entry.name()) != position) continue;
    std::vector<Bearer>& members = crowded[*first];
    if (members.empty()) members.emplace_back(entries_[*first].name(), *first, equivalences_);
    members.emplace_back(entry.name(), position, equivalences_);
    entry.family = *first;
    entry.crowded = entries_[*first].crowded = true;
  }
  for (auto& [first, members] : crowded) crowded_.try_emplace(first, std::move(members));
}

Index::Table::Probe Index::Table::Look(std::string_view old_name) const {
  if (const auto same = by_name_.find(old_name); same != by_name_.end()) {
    const Entry& entry = entries_[*same];
    return {{*same, Outcome::kExact}, entry.family, entry.crowded};
  }
  const FamilyKey family = FamilyKey::Of(old_name, equivalences_);
  const auto first = by_key_.find(family.key);
  if (first == by_key_.end()) return {{0, WhyMissing(family.status)}, kNoFamily, false};
  const Entry& entry = entries_[*first];
  return {{*first, Outcome::kRemapped}, *first, entry.crowded || !entry.bare || !family.bare};
}

std::vector<Verdict> Index::Table::Decide(const std::vector<std::string_view>& old_names,
                                          uint32_t family) const {
  if (entries_[family].crowded) return arbiter().Decide(old_names, crowded_.at(family));
  return arbiter().Decide(old_names,
                          Family({Bearer(entries_[family].name(), family, equivalences_)}));
}

std::vector<std::string_view> Index::Table::MembersOf(uint32_t family) const {
  if (!entries_[family].crowded) return {entries_[family].name()};
  std::vector<std::string_view> names;
  for (const Bearer& member : crowded_.at(family).members()) names.push_back(member.name);
  return names;
}

const Arbiter& Index::Table::arbiter() const {
  std::call_once(arbiter_made_, [this] {
    arbiter_ = std::make_unique<Arbiter>(RuleSet::Of(rules_));
    for (const Entry& entry : entries_) {
      if (entry.bare || entry.name().find(kUniqMarker) == std::string_view::npos) continue;
      arbiter_->AddKnownFile(ProfileName::Split(entry.name()).file);
    }
  });
  return *arbiter_;
}

}  // namespace cxxremap
