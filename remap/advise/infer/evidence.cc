#include "remap/advise/infer/evidence.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

constexpr int kEnoughPoints = 3;
constexpr int kOverwhelmingPoints = 12;
constexpr int kChangedBodyPoints = -2;
constexpr uint32_t kLargeBodyCounters = 5;
constexpr size_t kEnoughWitnesses = 4096;

// The levels of a function's name, down to the last that somebody chose: its own, or its class's if
// it is a constructor or an operator. Empty for what is local, or no function or variable.
Levels NamedLevels(std::string_view symbol, Parser& parser, bool& templated) {
  Levels levels;
  const Term* term = parser.Parse(symbol).term;
  if (term == nullptr) return levels;
  term = Unwrapped(term);
  if (term->kind != Kind::kFunction && term->kind != Kind::kEntity) return levels;
  if (Dissect(term->left, levels)->kind != Kind::kRoot) return {};
  templated = llvm::any_of(levels, [](const Level& level) { return level.templated != nullptr; });
  if (!levels.empty() && levels.back().bare()->kind != Kind::kIdentifier) levels.pop_back();
  if (levels.empty() || levels.back().bare()->kind != Kind::kIdentifier) return {};
  return levels;
}

// Every program has what the compiler and the standard library put there.
bool IsReserved(const Levels& levels) {
  const Term& outermost = *levels.front().bare();
  if (!outermost.IsLeaf()) return true;
  const llvm::StringRef text = outermost.text();
  return text == "std" || text.starts_with("__") || text.starts_with(kFileInitializer) ||
         llvm::StringRef(levels.back().bare()->text()).starts_with("$_");
}

// Unrelated classes and programs have these in common.
bool IsCommonplace(std::string_view name) {
  constexpr std::string_view kNames[] = {
      "add",    "at",   "back",  "begin", "clear", "close", "count", "data",  "die",
      "empty",  "end",  "erase", "error", "find",  "front", "get",   "init",  "insert",
      "length", "main", "name",  "next",  "open",  "pop",   "print", "push",  "read",
      "reset",  "run",  "set",   "size",  "swap",  "top",   "usage", "value", "write"};
  return llvm::is_contained(kNames, llvm::StringRef(name).lower());
}

bool IsWithin(const Levels& levels, Fingerprint scope, TermFactory& make) {
  for (const Term* path = BarePath(levels, make); !path->IsLeaf(); path = path->left) {
    if (path->key == scope) return true;
  }
  return false;
}

std::string OutOf(size_t part, size_t whole) {
  return std::to_string(part) + " of " + std::to_string(whole);
}

}  // namespace

Bodies::Bodies(const Side& old_side, const Side& new_side) {
  for (const Function& function : old_side.functions()) {
    for (const uint64_t hash : function.body_hashes) ++bearers_[hash].first;
  }
  for (const Function& function : new_side.functions()) {
    for (const uint64_t hash : function.body_hashes) ++bearers_[hash].second;
  }
}

Bodies::Comparison Bodies::Compare(const FunctionPair& pair) const {
  const auto& olds = pair.old_function->body_hashes;
  const auto& news = pair.new_function->body_hashes;
  const auto* common = std::find_first_of(olds.begin(), olds.end(), news.begin(), news.end());
  if (common == olds.end()) return {!olds.empty() && !news.empty()};

  const uint32_t counters = std::max(pair.old_function->counters, pair.new_function->counters);
  const auto [old_bearers, new_bearers] = bearers_.at(*common);
  // A constructor comes in two variants with one body.
  const bool rare = old_bearers <= 2 && new_bearers <= 2;
  const bool branches = counters == 0 ? rare : counters > 1;
  const bool large = counters >= kLargeBodyCounters;
  return {false, !branches ? 0 : !rare ? 1 : !large ? 2 : 3, *common};
}

Evidence::Evidence(Proposal proposal, const Equivalences& rules, const Bodies& bodies,
                   bool bodies_may_differ)
    : proposal_(std::move(proposal)),
      rules_(rules),
      bodies_(bodies),
      bodies_may_differ_(bodies_may_differ) {
  const llvm::StringRef rule = proposal_.rule;
  if (rule.starts_with("use ")) sort_ = Sort::kPreset;
  if (rule.starts_with("path ")) sort_ = Sort::kPath;
  if (rule.starts_with("tag ")) {
    sort_ = Sort::kTag;
    bonus_ = 1;
  }
}

void Evidence::Add(const FunctionPair& pair, Parser& parser) {
  ++pairs_;
  if (sort_ == Sort::kPreset || witnesses_.size() >= kEnoughWitnesses) return;
  const ProfileName a = ProfileName::Split(pair.old_function->name);
  const ProfileName b = ProfileName::Split(pair.new_function->name);
  parser.Reset(rules_);
  bool templated = false;
  const Levels olds = NamedLevels(a.symbol, parser, templated);
  const Levels news = NamedLevels(b.symbol, parser, templated);
  if (olds.empty() || news.empty()) return;

  // vector<A>::size and vector<B>::size are alike whether or not A became B.
  const bool own = IsWithin(olds, proposal_.subject, parser.factory());
  if (!own && sort_ != Sort::kTag && (templated || IsReserved(olds))) return;
  if (sort_ == Sort::kPath && BaseName(a.file) == BaseName(b.file) &&
      BaseName(a.file).substr(0, 5) != "main.")
    bonus_ = 1;

  const Bodies::Comparison body = bodies_.Compare(pair);
  const bool same_name = olds.back().bare()->key == news.back().bare()->key &&
                         !IsCommonplace(olds.back().bare()->text());
  const int points =
      body.differ && !bodies_may_differ_ ? kChangedBodyPoints : body.points + (same_name ? 1 : 0);
  if (points == 0) return;
  Fingerprint witness = BarePath(olds, parser.factory())->key;
  if (!templated && body.points > 0) witness.low += body.hash;
  if (sort_ == Sort::kPath) witness = witness + parser.factory().Path(a.file)->key;
  int& best = witnesses_.try_emplace(witness, points).first->second;
  best = std::max(best, points);
}

int Evidence::Points() const {
  int points = bonus_;
  for (const auto& witness : witnesses_) points += witness.second;
  return points;
}

std::optional<std::string> Evidence::Doubt() const {
  if (sort_ == Sort::kPreset) {
    if (pairs_ > 0) return std::nullopt;
    return "it matches nothing";
  }
  const int points = Points();
  if (points < kEnoughPoints) {
    const size_t changed =
        llvm::count_if(witnesses_, [](const auto& witness) { return witness.second < 0; });
    if (changed > 0)
      return "the control flow differs in " + OutOf(changed, witnesses_.size()) + " functions";
    return "too few names and bodies agree to rule out chance";
  }
  if (points < kOverwhelmingPoints && 2 * pairs_ < proposal_.vanished) {
    return "it recovers only " + OutOf(pairs_, proposal_.vanished) + " names that it should";
  }
  return std::nullopt;
}

}  // namespace cxxremap
