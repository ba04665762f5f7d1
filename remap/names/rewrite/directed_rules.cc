#include "remap/names/rewrite/directed_rules.h"

#include <algorithm>

#include "remap/names/rules/equation_terms.h"

namespace cxxremap {
namespace {

bool IsInside(const Term* name, const Term& scope) {
  while (name->kind == Kind::kScoped) {
    name = name->left;
    if (name->key == scope.key) return true;
  }
  return false;
}

}  // namespace

DirectedRules::DirectedRules(const RuleSet& rules, Direction direction, Subset subset) {
  const bool forward = direction == Direction::kOldToNew;
  for (const Rule& rule : rules.rules()) {
    if (rule.kind == Rule::Kind::kPath) continue;
    if (subset == Subset::kRenames && rule.kind != Rule::Kind::kRename) continue;
    for (const Equation& equation : rule.equations) AddEquation(rule, equation, direction);
    if (rule.kind == Rule::Kind::kIgnore) constraints_ = &rule;
    if (rule.kind == Rule::Kind::kTag) {
      AddTagRule(rule, forward ? rule.old_side : rule.new_side,
                 forward ? rule.new_side : rule.old_side);
    }
  }
  for (const auto& [key, target] : already_moved_) targets_.try_emplace(key, target);
}

void DirectedRules::AddEquation(const Rule& rule, const Equation& equation, Direction direction) {
  auto [from, to] = TermsOf(equation, terms_);
  if (direction == Direction::kNewToOld) std::swap(from, to);
  kinds_ |= uint32_t{1} << static_cast<int>(from->kind) | uint32_t{1} << static_cast<int>(to->kind);
  const bool is_rename = rule.kind == Rule::Kind::kRename;

  // A preset says which namespaces may correspond, not which one each name is in.
  if (rule.used_by != nullptr) {
    AddTarget(from->key, {nullptr, &rule, is_rename, false});
    AddTarget(to->key, {nullptr, &rule, is_rename, false});
    return;
  }
  AddTarget(from->key, {to, &rule, is_rename, IsInside(to, *from) || IsInside(from, *to)});
  // After `rename shop shop::v2`, what is in shop::v2 must not go on to shop::v2::v2.
  if (IsInside(to, *from)) already_moved_.push_back({to->key, {to, &rule, is_rename, false}});
  if (from->kind == Kind::kScoped) endings_.try_emplace(Unwrapped(from->right)->key, &rule);
}

void DirectedRules::AddTarget(Fingerprint key, const Target& target) {
  const auto [entry, added] = targets_.try_emplace(key, target);
  Target& known = entry->second;
  known.is_rename |= target.is_rename;
  if (added || known.term == nullptr || KeyOf(known.term) == KeyOf(target.term)) return;
  known.term = nullptr;
  known.rule = target.rule;
}

void DirectedRules::AddTagRule(const Rule& rule, std::string_view from, std::string_view to) {
  if (from == kNoTag) {
    if (to == kNoTag) return;
    if (rule.scopes.empty()) tag_adders_.try_emplace("", &rule);
    for (const std::string& scope : rule.scopes) tag_adders_.try_emplace(scope, &rule);
    return;
  }
  const bool wildcard = TagPattern::HasWildcard(from);
  (wildcard ? wildcard_tags_ : literal_tags_[from])
      .push_back({TagPattern::Parse(from).value_or(TagPattern()),
                  TagPattern::HasWildcard(to) ? "" : to, &rule});
}

DirectedRules::TagTarget DirectedRules::FindTag(std::string_view tag,
                                                std::string_view scope) const {
  TagTarget target = {tag, nullptr};
  const auto consider = [&](const std::vector<TagRule>& rules) {
    for (const TagRule& candidate : rules) {
      const std::vector<std::string>& scopes = candidate.rule->scopes;
      if (!scopes.empty() && std::count(scopes.begin(), scopes.end(), scope) == 0) continue;
      if (target.tag.empty() || !candidate.from.Matches(tag)) continue;
      const bool conflicts = target.rule != nullptr && target.tag != candidate.to;
      target = {conflicts ? "" : candidate.to, candidate.rule};
    }
  };
  if (const auto literal = literal_tags_.find(tag); literal != literal_tags_.end()) {
    consider(literal->second);
  }
  consider(wildcard_tags_);
  return target;
}

const Rule* DirectedRules::TagAdder(std::string_view scope) const {
  if (tag_adders_.empty()) return nullptr;
  const auto adder = tag_adders_.find(scope);
  return adder != tag_adders_.end() ? adder->second : nullptr;
}

const Rule* DirectedRules::EndingIn(const Term& identifier) const {
  if (endings_.empty()) return nullptr;
  const auto ending = endings_.find(identifier.key);
  return ending != endings_.end() ? ending->second : nullptr;
}

}  // namespace cxxremap
