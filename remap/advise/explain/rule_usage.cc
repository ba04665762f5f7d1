#include "remap/advise/explain/rule_usage.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "remap/names/index/symbol_key.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/rule_set.h"
#include "remap/names/rules/words.h"
#include "remap/support/for_each_range.h"

namespace cxxremap {
namespace {

// Looking for a near name reads the whole vocabulary, and nobody reads that many warnings.
constexpr size_t kMaxSuggestions = 20;

// An ambiguous name's candidates need much the same rules, so the first few stand for all.
constexpr size_t kCandidatesTraced = 8;

// Tracing is slow. So many pairs show most of the rules that are in use.
constexpr size_t kTracedFirst = 2048;

// The same for a rule's copy in another file, and for the other half of a swap. A file of pairs
// lists a whole program, of which a profile has only a part, so it counts as one rule.
std::string Identity(const Rule& rule) {
  if (rule.IsPair()) return rule.file;
  if (rule.new_side.empty()) return rule.text;
  const auto [low, high] = std::minmax(rule.old_side, rule.new_side);
  return std::to_string(static_cast<int>(rule.kind)) + "\n" + low + "\n" + high;
}

// The file behind a changed ".__uniq.N" may be unknown here, and so which `path` rule moved it.
bool MayHaveMoved(std::string_view old_name, std::string_view new_name) {
  const ProfileName a = ProfileName::Split(old_name);
  const ProfileName b = ProfileName::Split(new_name);
  return b.file.empty() && Suffixes::Parse(a.suffixes).uniq != Suffixes::Parse(b.suffixes).uniq;
}

// Whether its two sides are things that a name can be searched for.
bool HasOperands(const Rule& rule) {
  return !rule.new_side.empty() && rule.subjects.empty() && !rule.IsPair();
}

// The two sides of each rule that has any.
std::vector<Operand> OperandsOf(const std::vector<const Rule*>& rules) {
  std::vector<Operand> operands;
  for (const Rule* rule : rules) {
    if (!HasOperands(*rule)) continue;
    operands.push_back(Operand::Of(*rule, /*old_side=*/true));
    operands.push_back(Operand::Of(*rule, /*old_side=*/false));
  }
  return operands;
}

// Whether these rules are enough for the two symbols, and no `path` rule has a part.
bool AreEquivalent(std::string_view a, std::string_view b, const Equivalences& rules) {
  const SymbolKey own = SymbolKey::Of(a, rules);
  const SymbolKey other = SymbolKey::Of(b, rules);
  if (own.key != other.key) return false;
  if (own.bare && other.bare) return true;
  const ProfileName x = ProfileName::Split(a);
  const ProfileName y = ProfileName::Split(b);
  return x.file == y.file && x.suffixes == y.suffixes;
}

// Why a rule of this kind may do nothing.
std::string_view Hint(const Rule& rule, bool has_new_build) {
  if (rule.IsPair()) return ", nor did any other pair of names in that file";
  const bool needs_new_build = rule.kind == Rule::Kind::kSignature ||
                               rule.kind == Rule::Kind::kIgnoreRustHashes ||
                               rule.kind == Rule::Kind::kIgnoreFiles || rule.text == "use rust" ||
                               (rule.kind == Rule::Kind::kModule && rule.subjects[0].empty());
  return needs_new_build && !has_new_build ? ": it needs the new build's names" : "";
}

std::string Lack(const Operand& operand, const char* side, const Vocabulary& own,
                 const Vocabulary& other, bool suggest) {
  std::string text = std::string(": no ") + side + " name has " + Quoted(operand.text);
  const std::optional<std::string> near = suggest ? own.Near(operand, other) : std::nullopt;
  return near ? text + "; did you mean " + Quoted(*near) + "?" : text;
}

}  // namespace

RuleUsage::RuleUsage(Rules rules, const Index* new_build)
    : rules_(std::move(rules)), new_build_(new_build) {
  for (const Rule& rule : RuleSet::Of(rules_).rules()) {
    if (rule.used_by == nullptr) unused_.insert(Identity(rule));
  }
}

void RuleUsage::Add(const Names& old_names, const Names& matches) {
  if (unused_.empty()) return;
  CreditMatches(old_names, matches);
  for (size_t i = 0; i < old_names.size() && !unused_.empty(); ++i) {
    if (matches[i].empty() && new_build_ != nullptr) CreditCandidates(old_names[i]);
  }
  if (unused_.empty()) return;

  if (!olds_) olds_.emplace(OperandsOf(UnusedRules()));
  olds_->Add(old_names, [&](size_t i) { return matches[i].empty(); });
  matched_.reserve(matches.size());
  for (const std::string_view match : matches) matched_.insert(SpellingHash()(match));
}

void RuleUsage::Credit(std::string_view old_name, std::string_view new_name) {
  if (!tracer_) tracer_.emplace(rules_);
  for (const Rule* rule : tracer_->RulesBetween(old_name, new_name)) {
    unused_.erase(Identity(*rule));
    if (rule->used_by == nullptr) continue;
    unused_.erase(rule->used_by->text);
    unused_.erase("use " + rule->file);
  }
}

void RuleUsage::CreditMatches(const Names& old_names, const Names& matches) {
  const auto is_renamed = [&](size_t i) {
    return !matches[i].empty() && matches[i].data() != old_names[i].data() &&
           matches[i] != old_names[i];
  };
  const auto credit = [&](size_t i) {
    unknown_moves_ = unknown_moves_ || MayHaveMoved(old_names[i], matches[i]);
    Credit(old_names[i], matches[i]);
  };
  // In strides, since sorted names keep all the uses of one rule together.
  constexpr size_t kStride = 1024;
  const size_t rows = (matches.size() + kStride - 1) / kStride;
  for (size_t n = 0, traced = 0; traced < kTracedFirst; ++n) {
    if (n == rows * kStride || unused_.empty()) return;
    const size_t i = n % rows * kStride + n / rows;
    if (i >= matches.size() || !is_renamed(i)) continue;
    credit(i);
    ++traced;
  }

  const Rules used = RuleSet::Of(rules_).Subset(
      [&](const Rule& rule) { return !unused_.contains(Identity(rule)); });
  std::vector<uint8_t> needs_more(matches.size());
  ForEachPosition(matches.size(), [&](size_t i) {
    if (is_renamed(i) && !AreEquivalent(old_names[i], matches[i], RuleSet::Of(used).equivalences()))
      needs_more[i] = 1;
  });
  for (size_t i = 0; i < matches.size() && !unused_.empty(); ++i) {
    if (needs_more[i] != 0) credit(i);
  }
}

// A rule that gave a name its candidates did its part, even if none could be chosen.
void RuleUsage::CreditCandidates(std::string_view old_name) {
  const Names candidates = new_build_->Candidates(old_name);
  if (candidates.empty() || new_build_->Find(old_name).outcome == Outcome::kExact) return;
  for (const std::string_view candidate :
       llvm::ArrayRef(candidates).take_front(kCandidatesTraced)) {
    Credit(old_name, candidate);
  }
}

std::vector<const Rule*> RuleUsage::UnusedRules() const {
  std::vector<const Rule*> in_order;
  absl::flat_hash_set<std::string_view> pair_files;
  for (const Rule& rule : RuleSet::Of(rules_).rules()) {
    if (unknown_moves_ && rule.kind == Rule::Kind::kPath) continue;
    if (rule.used_by != nullptr || !unused_.contains(Identity(rule))) continue;
    if (!rule.IsPair() || pair_files.insert(rule.file).second) in_order.push_back(&rule);
  }
  return in_order;
}

std::vector<std::string> RuleUsage::Warnings(const Names& new_names) const {
  if (unused_.empty() || !olds_) return {};
  const std::vector<const Rule*> unused = UnusedRules();
  const std::vector<Operand> operands = OperandsOf(unused);
  const Vocabulary& olds = *olds_;
  Vocabulary news(operands);
  news.Add(new_names, [&](size_t i) { return !matched_.contains(SpellingHash()(new_names[i])); });

  std::vector<std::string> warnings;
  const Operand* operand = operands.data();
  for (const Rule* rule : unused) {
    std::string& warning =
        warnings.emplace_back(rule->Location() + ": " + Quoted(rule->text) + " matched nothing");
    warning += Hint(*rule, !new_names.empty());
    if (!HasOperands(*rule)) continue;
    const Operand& from = *operand++;
    const Operand& to = *operand++;
    const bool suggest = warnings.size() <= kMaxSuggestions;
    if (!olds.Has(from) && olds.Has(to) && (new_names.empty() || news.Has(to)) &&
        to.text != kNoTag) {
      warning += ": the old names already have " + Quoted(to.text);
    } else if (!olds.Has(from)) {
      warning += Lack(from, "old", olds, news, suggest);
    } else if (!new_names.empty() && !news.Has(to)) {
      warning += Lack(to, "new", news, olds, suggest);
    }
  }
  return warnings;
}

}  // namespace cxxremap
