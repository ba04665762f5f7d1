#include "remap/advise/explain/rule_usage.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "llvm/ADT/ArrayRef.h"
#include "remap/advise/explain/vocabulary.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/rule_set.h"
#include "remap/names/rules/words.h"

namespace cxxremap {
namespace {

// Looking for a near name reads the whole vocabulary, and nobody reads that many warnings.
constexpr size_t kMaxSuggestions = 20;

// An ambiguous name's candidates need much the same rules, so the first few stand for all.
constexpr size_t kMaxCandidates = 8;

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

std::vector<const Rule*> UnusedRules(const Rules& rules,
                                     const std::vector<std::string_view>& old_names,
                                     const std::vector<std::string_view>& matches,
                                     const std::vector<std::string_view>& new_names) {
  absl::flat_hash_set<std::string> unused;
  for (const Rule& rule : RuleSet::Of(rules).rules()) {
    if (rule.used_by == nullptr) unused.insert(Identity(rule));
  }
  if (unused.empty()) return {};

  RuleTracer tracer(rules);
  const auto credit = [&](std::string_view old_name, std::string_view new_name) {
    for (const Rule* rule : tracer.RulesBetween(old_name, new_name)) {
      unused.erase(Identity(*rule));
      if (rule->used_by == nullptr) continue;
      unused.erase(rule->used_by->text);
      unused.erase("use " + rule->file);
    }
  };
  bool unknown_moves = false;
  // In strides, since sorted names keep all the uses of one rule together.
  constexpr size_t kStride = 1024;
  const size_t rows = (matches.size() + kStride - 1) / kStride;
  for (size_t n = 0; n < rows * kStride && !unused.empty(); ++n) {
    const size_t i = n % rows * kStride + n / rows;
    if (i >= matches.size() || matches[i].empty() || matches[i] == old_names[i]) continue;
    unknown_moves = unknown_moves || MayHaveMoved(old_names[i], matches[i]);
    credit(old_names[i], matches[i]);
  }
  // A rule that gave a name its candidates did its part, even if none could be chosen.
  if (!unused.empty() && !new_names.empty()) {
    const Index index(rules, new_names, Threads::kAll);
    for (size_t i = 0; i < old_names.size() && !unused.empty(); ++i) {
      if (!matches[i].empty() || index.Find(old_names[i]).outcome == Outcome::kExact) continue;
      const std::vector<std::string_view> candidates = index.Candidates(old_names[i]);
      for (const std::string_view candidate :
           llvm::ArrayRef(candidates).take_front(kMaxCandidates)) {
        credit(old_names[i], candidate);
      }
    }
  }
  std::vector<const Rule*> in_order;
  for (const Rule& rule : RuleSet::Of(rules).rules()) {
    if (unknown_moves && rule.kind == Rule::Kind::kPath) continue;
    if (rule.used_by != nullptr || !unused.contains(Identity(rule))) continue;
    in_order.push_back(&rule);
    if (rule.IsPair()) unused.erase(Identity(rule));
  }
  return in_order;
}

// Whether its two sides are things that a name can be searched for.
bool HasOperands(const Rule& rule) {
  return !rule.new_side.empty() && rule.subjects.empty() && !rule.IsPair();
}

// Why a rule of this kind may do nothing.
std::string_view Hint(const Rule& rule, bool has_new_build) {
  if (rule.IsPair()) return ", nor did any other pair of names in that file";
  const bool needs_new_build =
      rule.kind == Rule::Kind::kSignature || rule.kind == Rule::Kind::kIgnoreRustHashes ||
      rule.text == "use rust" || (rule.kind == Rule::Kind::kModule && rule.subjects[0].empty());
  return needs_new_build && !has_new_build ? ": it needs the new build's names" : "";
}

std::string Lack(const Operand& operand, const char* side, const Vocabulary& own,
                 const Vocabulary& other, bool suggest) {
  std::string text = std::string(": no ") + side + " name has " + Quoted(operand.text);
  const std::optional<std::string> near = suggest ? own.Near(operand, other) : std::nullopt;
  return near ? text + "; did you mean " + Quoted(*near) + "?" : text;
}

}  // namespace

std::vector<std::string> UnusedRuleWarnings(const Rules& rules,
                                            const std::vector<std::string_view>& old_names,
                                            const std::vector<std::string_view>& matches,
                                            const std::vector<std::string_view>& new_names) {
  const std::vector<const Rule*> unused = UnusedRules(rules, old_names, matches, new_names);
  std::vector<Operand> operands;
  for (const Rule* rule : unused) {
    if (!HasOperands(*rule)) continue;
    operands.push_back(Operand::Of(*rule, /*old_side=*/true));
    operands.push_back(Operand::Of(*rule, /*old_side=*/false));
  }
  const Vocabulary olds(old_names, operands);
  const Vocabulary news(new_names, operands);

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
