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

}  // namespace

const RenameOperands& RuleSet::renames() const {
  std::call_once(renames_listed_, [this] { renames_ = std::make_shared<RenameOperands>(*this); });
  return *renames_;
}

RenameOperands::RenameOperands(const RuleSet& rules) : equivalences_(rules.equivalences()) {
  for (const Rule& rule : rules.rules()) {
    if (rule.kind != Rule::Kind::kRename || rule.used_by != nullptr) continue;
    // An operator has an equation for each arity.
    for (const Equation& equation : rule.equations) {
      Parser& parser = FreshParser();
      const auto operand = [&](const Term* name, std::string_view spelled) {
        if (rule.IsPair() || name->kind != Kind::kScoped) return WholeSymbol(spelled);
        last_parts_.insert(Unwrapped(name->right)->key);
        return LastPartInScope(*name, parser.factory()).value_or(WholeSymbol(spelled));
      };
      const auto [old_side, new_side] = TermsOf(equation, parser);
      const Operand from = operand(old_side, rule.old_side);
      const Operand to = operand(new_side, rule.new_side);
      if (from == to) continue;  // The rule for its scope says as much.
      operands_[from].from.push_back(&rule);
      operands_[to].to.push_back(&rule);
      right_sides_[&rule] = to;
    }
  }
  for (const auto& [operand, sides] : operands_) {
    if (sides.from.empty() || sides.to.empty()) continue;
    const std::string_view spelled = sides.from.front()->old_side;
    handed_on_.push_back(spelled.substr(spelled.rfind(':') + 1));
  }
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

std::vector<RenameOperands::Operand> RenameOperands::MentionedBy(std::string_view name) const {
  std::vector<Operand> mentioned;
  const std::string_view symbol = ProfileName::Split(name).symbol;
  if (operands_.contains(WholeSymbol(symbol))) mentioned.push_back(WholeSymbol(symbol));
  Parser& parser = FreshParser();
  const Term* root = parser.Parse(symbol).term;
  if (root == nullptr) return mentioned;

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
  const Term* root = parser.Parse(ProfileName::Split(name).symbol).term;
  const Term* scope = root != nullptr ? SubjectOf(*root) : nullptr;
  for (; scope != nullptr && scope->IsName(); scope = scope->left) {
    const std::optional<Operand> operand = OperandFor(*scope, parser);
    if (operand && !From(*operand).empty()) return operand;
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
