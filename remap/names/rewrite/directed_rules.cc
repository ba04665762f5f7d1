#include "remap/names/rewrite/directed_rules.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/rules/equation_terms.h"

namespace cxxremap {
namespace {

using Target = DirectedRules::Target;
using Keys = absl::flat_hash_set<Fingerprint>;

// The most right sides that are kept for one left side.
constexpr size_t kMaxTerms = 64;

void AddOnce(llvm::SmallVectorImpl<const Term*>& terms, const Term* term) {
  const auto same = [&](const Term* known) { return known->key == term->key; };
  if (terms.size() < kMaxTerms && llvm::none_of(terms, same)) terms.push_back(term);
}

// Applies the other rules to the parts of one rule's right side, so that `rename shop store` takes
// `shop::Cart` in `rename shop::Basket shop::Cart` on to `store::Cart`.
class Composer {
 public:
  Composer(const DirectedRules& rules, const Keys& right_sides, TermFactory& make)
      : rules_(rules), right_sides_(right_sides), make_(make) {}

  const Term* RightSide(const Target& target, const Term* term) {
    if (term->key == target.source->key || llvm::is_contained(active_, &target)) return term;
    if (const auto known = done_.find(term); known != done_.end()) return known->second;
    Keys left_parts;
    ForEachTerm(*target.source, [&](const Term& part) { left_parts.insert(part.key); });
    active_.push_back(&target);
    const Term* result = Parts(term, left_parts);
    active_.pop_back();
    return done_[term] = result;
  }

 private:
  const Term* Parts(const Term* term, const Keys& left_parts) {
    if (term->IsLeaf() || term->kind == Kind::kTagged || depth_ > kMaxNesting) return term;
    ++depth_;
    const Term* left = Part(term->left, left_parts);
    const Term* right = Part(term->right, left_parts);
    --depth_;
    if (left == term->left && right == term->right) return term;
    return make_.AsOccurrence(make_.Pair(term->kind, left, right), term->occurrence);
  }

  const Term* Part(const Term* term, const Keys& left_parts) {
    if (term == nullptr) return term;
    if (const auto known = done_.find(term); known != done_.end()) return known->second;
    const Target* target = rules_.Find(*term);
    // What some rule leads to is a new name already, unless the left side has it too.
    const bool is_new = right_sides_.contains(term->key) && !left_parts.contains(term->key);
    if (target == nullptr) {
      const Term* result = is_new ? term : Parts(term, left_parts);
      return term->MayBeShared() && term->kind != Kind::kScoped ? done_[term] = result : result;
    }
    const bool applies = !is_new && target->terms.size() == 1 && !target->of_preset() &&
                         !llvm::is_contained(active_, target);
    return applies ? RightSide(*target, target->terms[0]) : term;
  }

  const DirectedRules& rules_;
  const Keys& right_sides_;
  TermFactory& make_;
  std::vector<const Target*> active_;
  absl::flat_hash_map<const Term*, const Term*> done_;
  int depth_ = 0;
};

}  // namespace

bool IsInside(const Term* name, const Term& scope) {
  while (name->kind == Kind::kScoped) {
    name = name->left;
    if (name->key == scope.key) return true;
  }
  return false;
}

DirectedRules::DirectedRules(const RuleSet& rules, Direction direction)
    : has_edits_(rules.equivalences().omissions() != nullptr),
      has_scoped_tags_(rules.equivalences().tags().HasScopes()) {
  const bool forward = direction == Direction::kOldToNew;
  std::vector<std::pair<const Term*, const Rule*>> inner_scopes;
  for (const Rule& rule : rules.rules()) {
    if (rule.kind == Rule::Kind::kPath) continue;
    for (const Equation& equation : rule.equations) {
      auto [from, to] = TermsOf(equation, terms_);
      if (!forward) std::swap(from, to);
      AddTarget(from, to, rule);
      if (rule.used_by != nullptr) AddTarget(to, from, rule);
      if (IsInside(to, *from)) inner_scopes.emplace_back(to, &rule);
    }
    // Like a new tag, a module may be on any part of any name.
    if (rule.kind == Rule::Kind::kModule && rule.subjects[forward ? 0 : 1].empty()) {
      tag_adders_.try_emplace("", &rule);
    }
    if (rule.kind == Rule::Kind::kIgnore) constraints_ = &rule;
    if (rule.kind == Rule::Kind::kTag) {
      AddTagRule(rule, forward ? rule.old_side : rule.new_side,
                 forward ? rule.new_side : rule.old_side);
    }
  }
  // After `rename shop shop::v2`, what is in shop::v2 must not go on to shop::v2::v2.
  for (const auto& [scope, rule] : inner_scopes) {
    if (Find(*scope) == nullptr) AddTarget(scope, scope, *rule);
  }
  Compose();
}

void DirectedRules::AddTarget(const Term* from, const Term* to, const Rule& rule) {
  kinds_ |= uint32_t{1} << static_cast<int>(from->kind);
  Target& target = targets_.try_emplace(from->key, Target{{}, from, &rule, false}).first->second;
  target.is_rename |= rule.kind == Rule::Kind::kRename || rule.kind == Rule::Kind::kTemplate;
  AddOnce(target.terms, to);
  if (!target.of_preset() && (target.terms.back() == to || rule.used_by != nullptr)) {
    target.rule = &rule;
  }

  if (from->kind != Kind::kScoped || rule.used_by != nullptr) return;
  const Term* identifier = Unwrapped(from->right);
  Ending& ending = endings_[identifier->key];
  if (ending.identifiers.empty()) ending.rule = &rule;
  if (to->kind == Kind::kScoped && Unwrapped(to->right)->key != identifier->key &&
      !IsInside(to, *from)) {
    AddOnce(ending.identifiers, Unwrapped(to->right));
  }
}

void DirectedRules::Compose() {
  if (targets_.size() < 2) return;
  Keys right_sides;
  for (const auto& [key, target] : targets_) {
    for (const Term* term : target.terms) right_sides.insert(term->key);
  }
  std::vector<std::pair<Target*, decltype(Target::terms)>> composed;
  for (auto& [key, target] : targets_) {
    if (target.of_preset()) continue;
    Composer composer(*this, right_sides, terms_.factory());
    auto& terms = composed.emplace_back(&target, decltype(Target::terms)()).second;
    for (const Term* term : target.terms) AddOnce(terms, composer.RightSide(target, term));
  }
  for (auto& [target, terms] : composed) target->terms = std::move(terms);
}

const Target* DirectedRules::FindRewritten(const Term& term) const {
  const Target* found = Find(term);
  if (found == nullptr) return nullptr;
  // If a rule changes a part of that left side, it is in the old spelling and means something else.
  llvm::SmallVector<const Term*> parts = {found->source->left, found->source->right};
  for (size_t steps = 0; !parts.empty(); ++steps) {
    const Term* part = parts.pop_back_val();
    if (part == nullptr) continue;
    const Target* target = Find(*part);
    if (steps == kMaxWalkSteps || (target != nullptr && target->terms[0]->key != part->key)) {
      return nullptr;
    }
    if (target == nullptr && !part->IsLeaf()) parts.append({part->left, part->right});
  }
  return found;
}

bool DirectedRules::MayTouch(const Term& term) const {
  if (term.kind == Kind::kTag) return HasTagRules();
  if (term.kind == Kind::kTemplated && constraints_ != nullptr) return true;
  if (Find(term) != nullptr) return true;
  const bool is_name = term.kind == Kind::kIdentifier || term.kind == Kind::kOperator;
  return is_name && (EndingIn(term) != nullptr || TagAdder(term.text()) != nullptr);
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

const DirectedRules::Ending* DirectedRules::EndingIn(const Term& identifier) const {
  if (endings_.empty()) return nullptr;
  const auto ending = endings_.find(identifier.key);
  return ending != endings_.end() ? &ending->second : nullptr;
}

}  // namespace cxxremap
