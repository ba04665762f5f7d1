#include "remap/names/rules/rename_operands.h"

#include <memory>
#include <mutex>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/edits.h"
#include "remap/names/rules/equation_terms.h"

namespace cxxremap {
namespace {

// A file of pairs has whole symbols as its operands.
Fingerprint WholeSymbol(std::string_view symbol) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(symbol));
  return {hash.low64, hash.high64};
}

// Takes a term of kind kScoped. Empty if it is local or dependent.
std::optional<Fingerprint> LastPartInScope(const Term& name, TermFactory& make) {
  Levels levels;
  if (Dissect(&name, levels)->kind != Kind::kRoot) return std::nullopt;
  return Mix(Kind::kText, BarePath(llvm::ArrayRef(levels).drop_back(), make)->key,
             levels.back().bare()->key);
}

// Whether the patterns can be two specialisations of one template: they have equally many
// arguments, and at least one surely differs.
bool AreOtherSpecialisations(const ArgumentPattern& a, const ArgumentPattern& b) {
  if (a.slots.size() != b.slots.size()) return false;
  return llvm::any_of(llvm::zip(a.slots, b.slots), [](const auto& slots) {
    const auto& [x, y] = slots;
    return x.value != nullptr && y.value != nullptr && x.value->key != y.value->key;
  });
}

// The end of a rule's left side: "Cart" of "shop::Cart" or "shop::Cart<T>", and "core" of the
// module "geo.core".
std::string_view LastIdentifier(const Rule& rule) {
  std::string_view name = rule.old_side;
  if (rule.kind == Rule::Kind::kTemplate) name = name.substr(0, name.find('<'));
  return name.substr(name.rfind(rule.kind == Rule::Kind::kModule ? '.' : ':') + 1);
}

}  // namespace

const RenameOperands& RuleSet::renames() const {
  std::call_once(renames_listed_, [this] { renames_ = std::make_shared<RenameOperands>(*this); });
  return *renames_;
}

RenameOperands::RenameOperands(const RuleSet& rules)
    : equivalences_(rules.equivalences()), terms_(equivalences_) {
  for (const Rule& rule : rules.rules()) {
    if (rule.used_by != nullptr) continue;
    if (rule.kind == Rule::Kind::kRename) AddRename(rule);
    if (rule.kind == Rule::Kind::kTemplate) AddTemplate(rule);
    if (rule.kind == Rule::Kind::kModule) AddModule(rule);
  }
  for (const auto& [operand, sides] : operands_) {
    if (!sides.from.empty() && !sides.to.empty())
      handed_on_.push_back(LastIdentifier(*sides.from.front()));
  }
}

void RenameOperands::AddRename(const Rule& rule) {
  // An operator has an equation for each arity.
  for (const Equation& equation : rule.equations) {
    Parser& parser = FreshParser();
    const auto operand = [&](const Term* name, std::string_view spelled) {
      if (rule.IsPair() || name->kind != Kind::kScoped) return WholeSymbol(spelled);
      last_parts_.insert(Unwrapped(name->right)->key);
      return LastPartInScope(*name, parser.factory()).value_or(WholeSymbol(spelled));
    };
    const auto [old_side, new_side] = TermsOf(equation, parser);
    Add(rule, operand(old_side, rule.old_side), operand(new_side, rule.new_side));
  }
}

void RenameOperands::AddTemplate(const Rule& rule) {
  if (!rule.equations.empty()) return AddRename(rule);  // The template has a new name too.
  ArgumentPattern from = PatternOf(rule.old_arguments, terms_);
  ArgumentPattern to = PatternOf(rule.new_arguments, terms_);
  if (!AreOtherSpecialisations(from, to)) return;
  const Fingerprint path = KeyOf(terms_.ParseWhole(rule.subjects[0], Grammar::kName).term);
  const auto operand_of = [&](ArgumentPattern pattern) {
    Operand operand = path;
    for (const ArgumentPattern::Slot& slot : pattern.slots)
      operand = Mix(Kind::kTemplated, operand, KeyOf(slot.value));
    if (!operands_.contains(operand))
      specialisations_[path].emplace_back(std::move(pattern), operand);
    return operand;
  };
  Add(rule, operand_of(std::move(from)), operand_of(std::move(to)));
}

void RenameOperands::AddModule(const Rule& rule) {
  has_modules_ = true;
  // No name mentions `-`, so each of its uses is an operand of its own.
  const auto operand = [&](size_t side) {
    const Term* module = ModuleTerm(rule.subjects[side], terms_);
    return module != nullptr ? module->key : WholeSymbol(rule.text);
  };
  Add(rule, operand(0), operand(1));
}

void RenameOperands::Add(const Rule& rule, Operand from, Operand to) {
  if (from == to) return;  // The rule for its scope says as much.
  operands_[from].from.push_back(&rule);
  operands_[to].to.push_back(&rule);
  right_sides_[&rule] = to;
}

Parser& RenameOperands::FreshParser() const {
  thread_local Parser parser;
  parser.Reset(equivalences_);
  return parser;
}

std::optional<RenameOperands::Operand> RenameOperands::OperandFor(const Term& name,
                                                                  Parser& parser) const {
  if (name.kind != Kind::kScoped || !last_parts_.contains(Unwrapped(name.right)->key))
    return std::nullopt;
  const std::optional<Operand> operand = LastPartInScope(name, parser.factory());
  return operand && operands_.contains(*operand) ? operand : std::nullopt;
}

// A module's initializer is no mention of it. Code may move from one module to another while both
// modules, and so both initializers, live on.
void RenameOperands::AddModulesAndTemplates(const Term& symbol, TermFactory& make,
                                            std::vector<Operand>& mentioned) const {
  if (!has_modules_ && specialisations_.empty()) return;
  ForEachTerm(symbol, [&](const Term& term) {
    if (term.kind == Kind::kAttached && operands_.contains(term.right->key))
      mentioned.push_back(term.right->key);
    if (term.kind != Kind::kTemplated || specialisations_.empty()) return;
    const auto sides = specialisations_.find(KeyOf(GlobalPath(term, make)));
    if (sides == specialisations_.end()) return;
    const Items arguments = ItemsOf(term.right);
    for (const auto& [pattern, operand] : sides->second) {
      if (pattern.Match(arguments)) mentioned.push_back(operand);
    }
  });
}

std::vector<RenameOperands::Operand> RenameOperands::MentionedBy(std::string_view name) const {
  std::vector<Operand> mentioned;
  const std::string_view symbol = ProfileName::Split(name).symbol;
  if (operands_.contains(WholeSymbol(symbol))) mentioned.push_back(WholeSymbol(symbol));
  Parser& parser = FreshParser();
  const Term* root = parser.ParseWhole(symbol).term;
  if (root == nullptr) return mentioned;
  AddModulesAndTemplates(*root, parser.factory(), mentioned);

  std::vector<std::pair<const Term*, Operand>> found;
  llvm::SmallPtrSet<const Term*, 16> enclosing;
  ForEachTerm(*root, [&](const Term& term) {
    const std::optional<Operand> operand = OperandFor(term, parser);
    if (!operand) return;
    found.emplace_back(&term, *operand);
    for (const Term* scope = term.left; scope->IsName() && enclosing.insert(scope).second;)
      scope = scope->left;
  });
  for (const auto& [term, operand] : found) {
    if (!enclosing.contains(term)) mentioned.push_back(operand);
  }
  return mentioned;
}

std::optional<RenameOperands::Operand> RenameOperands::MovedScopeOf(std::string_view name) const {
  Parser& parser = FreshParser();
  const Term* root = parser.ParseWhole(ProfileName::Split(name).symbol).term;
  if (root == nullptr) return std::nullopt;
  for (const Term* scope = SubjectOf(*root); scope != nullptr && scope->IsName();
       scope = scope->left) {
    const std::optional<Operand> operand = OperandFor(*scope, parser);
    if (operand && !From(*operand).empty()) return operand;
  }
  std::vector<Operand> others;
  AddModulesAndTemplates(*root, parser.factory(), others);
  for (const Operand operand : others) {
    if (!From(operand).empty()) return operand;
  }
  return std::nullopt;
}

bool RenameOperands::MayMentionHandedOn(std::string_view name) const {
  constexpr size_t kMostSearches = 16;
  return handed_on_.size() > kMostSearches || llvm::any_of(handed_on_, [&](llvm::StringRef part) {
           return llvm::StringRef(name).contains(part) || part.starts_with("operator");
         });
}

}  // namespace cxxremap
