#include "remap/advise/infer/evidence.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/advise/explain/suggestion.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

// The levels of a function's or variable's name. Empty for what is local, or neither.
Levels AllLevels(const Term* symbol) {
  Levels levels;
  if (symbol == nullptr) return levels;
  symbol = Unwrapped(symbol);
  if (symbol->kind != Kind::kFunction && symbol->kind != Kind::kEntity) return levels;
  return Dissect(symbol->left, levels)->kind == Kind::kRoot ? levels : Levels();
}

// AllLevels(), down to the last one that a programmer named. For a constructor or an operator, that
// is its class.
Levels NamedLevels(const Term* symbol) {
  Levels levels = AllLevels(symbol);
  if (!levels.empty() && levels.back().bare()->kind != Kind::kIdentifier) levels.pop_back();
  return !levels.empty() && levels.back().bare()->kind == Kind::kIdentifier ? levels : Levels();
}

bool IsTemplate(const Levels& levels) {
  return llvm::any_of(levels, [](const Level& level) { return level.templated != nullptr; });
}

// Whether the NamedLevels() belong to the compiler or the standard library. Every program has such
// names, so they prove nothing.
bool IsReserved(const Levels& levels) {
  const Term& outermost = *levels.front().bare();
  if (!outermost.IsLeaf()) return true;
  return IsReservedName(outermost.text()) ||
         llvm::StringRef(outermost.text()).starts_with(kFileInitializer) ||
         llvm::StringRef(levels.back().bare()->text()).starts_with("$_");
}

constexpr size_t kChangesInNewVersion = 3;

bool BodiesDiffer(const FunctionPair& pair) {
  const auto& olds = pair.old_function->body_hashes;
  const auto& news = pair.new_function->body_hashes;
  return !olds.empty() && !news.empty() && !HaveOneInCommon(olds, news);
}

constexpr int kEnoughPoints = 3;
constexpr int kOverwhelmingPoints = 12;
constexpr int kChangedBodyPoints = -2;
constexpr int kSurroundingsPoints = 2;
constexpr uint32_t kLargeBodyCounters = 5;
constexpr size_t kEnoughFunctions = 4096;

// A `type` rule affects the whole program, so at least this many functions must support it. Fewer
// get `signature` rules.
constexpr size_t kFunctionsForType = 8;

// Whether a name is so common that unrelated classes and programs share it.
bool IsCommonplace(std::string_view name) {
  constexpr std::string_view kNames[] = {
      "add",    "at",   "back",  "begin", "clear", "close", "count", "data",  "die",
      "empty",  "end",  "erase", "error", "find",  "front", "get",   "init",  "insert",
      "length", "main", "name",  "next",  "open",  "pop",   "print", "push",  "read",
      "reset",  "run",  "set",   "size",  "swap",  "top",   "usage", "value", "write"};
  return llvm::is_contained(kNames, llvm::StringRef(name).lower());
}

bool IsWithin(const Term* path, Fingerprint scope) {
  for (; !path->IsLeaf(); path = path->left) {
    if (path->key == scope) return true;
  }
  return false;
}

// Whether two functions look like two specialisations of one template, rather than two versions.
bool AreSpecialisations(const Term& a, const Term& b) {
  const Levels olds = AllLevels(&a);
  const Levels news = AllLevels(&b);
  const auto size = [](const Term* list) {
    return list != nullptr ? ItemsOf(list->right).size() : 0;
  };
  bool differ = false;
  for (const auto [old_level, new_level] : llvm::zip(llvm::reverse(olds), llvm::reverse(news))) {
    if (size(old_level.templated) != size(new_level.templated)) return false;
    differ |= old_level.templated != nullptr && new_level.templated != nullptr &&
              old_level.templated->right->key != new_level.templated->right->key;
  }
  return differ && Unwrapped(&a)->kind == Kind::kFunction &&
         Unwrapped(&b)->kind == Kind::kFunction && size(Unwrapped(&a)) == size(Unwrapped(&b));
}

std::string OutOf(size_t part, size_t whole) {
  return std::to_string(part) + " of " + std::to_string(whole);
}

}  // namespace

Surroundings::Surroundings(const std::vector<FunctionPair>& matched, const Functions& vanished,
                           const std::vector<FunctionPair>& namesakes, const Equivalences& rules) {
  Parser parser;
  const auto levels_of = [&](const Function& function) {
    parser.Reset(rules);
    const Levels levels = NamedLevels(parser.Parse(ProfileName::Split(function.name).symbol).term);
    return levels.empty() || IsReserved(levels) ? Levels() : levels;
  };
  size_t same = 0;
  size_t different = 0;
  for (const FunctionPair& pair : matched) {
    const Levels levels = levels_of(*pair.old_function);
    if (levels.empty()) continue;
    const bool edited = BodiesDiffer(pair);
    if (!IsTemplate(levels)) ++(edited ? different : same);
    if (levels.size() > 1 && (edited || pair.old_function->name != pair.new_function->name)) {
      ++changes_[levels.front().scoped->key];
    }
  }
  absl::flat_hash_set<const Function*> in_question;
  for (const FunctionPair& pair : namesakes) in_question.insert(pair.old_function);
  for (const Function* function : vanished) {
    const Levels levels = in_question.contains(function) ? Levels() : levels_of(*function);
    if (!levels.empty() && !IsTemplate(levels)) ++different;
  }
  is_same_program_ = same > 0 && same >= 3 * different;
}

bool Surroundings::MentionsNewVersion(const Term& term) const {
  bool found = false;
  ForEachTerm(term, [&](const Term& part) {
    const auto changes = changes_.find(part.key);
    found |= changes != changes_.end() && changes->second >= kChangesInNewVersion;
  });
  return found;
}

Bodies::Bodies(const Build& old_build, const Build& new_build) {
  for (const Function& function : old_build.functions()) {
    for (const uint64_t hash : function.body_hashes) ++functions_with_[hash].first;
    has_weights_ |= function.weight > 0;
  }
  for (const Function& function : new_build.functions()) {
    for (const uint64_t hash : function.body_hashes) ++functions_with_[hash].second;
  }
}

Bodies::Comparison Bodies::Compare(const FunctionPair& pair) const {
  const auto& olds = pair.old_function->body_hashes;
  const auto& news = pair.new_function->body_hashes;
  const auto* common = std::find_first_of(olds.begin(), olds.end(), news.begin(), news.end());
  if (common == olds.end()) return {!olds.empty() && !news.empty()};

  const uint32_t counters = std::max(pair.old_function->counters, pair.new_function->counters);
  const auto [in_old, in_new] = functions_with_.at(*common);
  // A constructor comes in two variants with one body.
  const bool rare = in_old <= 2 && in_new <= 2;
  const bool branches = counters == 0 ? rare : counters > 1;
  const bool large = counters >= kLargeBodyCounters;
  return {false, !branches ? 0 : !rare ? 1 : !large ? 2 : 3, *common};
}

RuleEvidence::RuleEvidence(Proposal proposal, Background background)
    : proposal_(std::move(proposal)),
      background_(background),
      bonus_(proposal_.kind == Rule::Kind::kTag ? 1 : 0) {}

void RuleEvidence::Add(const FunctionPair& pair, Parser& parser) {
  ++pairs_;
  if (proposal_.kind == Rule::Kind::kUse || points_by_function_.size() >= kEnoughFunctions) return;
  parser.Reset(background_.rules->equivalences());
  TermFactory& make = parser.factory();
  const Term* old_symbol = parser.Parse(ProfileName::Split(pair.old_function->name).symbol).term;
  const Term* new_symbol = parser.Parse(ProfileName::Split(pair.new_function->name).symbol).term;
  if (old_symbol == nullptr || new_symbol == nullptr) return;
  if (!IsEdit(proposal_.kind)) return AddForName(pair, {old_symbol, new_symbol}, make);
  const Term* subject = SubjectOf(*old_symbol);
  if (subject == nullptr) return;
  Count(DeclaredPath(*subject, make)->key, PointsForEdit(pair, {old_symbol, new_symbol}, make));
}

Bodies::Comparison RuleEvidence::CompareBodies(const FunctionPair& pair) const {
  Bodies::Comparison body = background_.bodies->Compare(pair);
  if (!body.differ) body.points = std::max(body.points, background_.call_sites->Points(pair));
  return body;
}

// clang inlines small functions and those with one caller before it instruments. So a record can
// vanish or appear while its function is in both releases, and a wrapper then has its callee's
// hash.
bool RuleEvidence::IsInBothSources(const FunctionPair& pair) const {
  const std::string_view before = ProfileName::Split(pair.old_function->name).symbol;
  const std::string_view after = ProfileName::Split(pair.new_function->name).symbol;
  return before != after &&
         (background_.new_build->HasInSource(before) || background_.old_build->HasInSource(after));
}

void RuleEvidence::AddForName(const FunctionPair& pair, Symbols symbols, TermFactory& make) {
  const Levels olds = NamedLevels(symbols.old_symbol);
  const Levels news = NamedLevels(symbols.new_symbol);
  if (olds.empty() || news.empty()) return;
  if (IsInBothSources(pair)) {
    ++in_both_sources_;
    return;
  }
  const bool templated =
      IsTemplate(AllLevels(symbols.old_symbol)) || IsTemplate(AllLevels(symbols.new_symbol));

  // vector<A>::size and vector<B>::size are alike whether or not A became B.
  const bool own = IsWithin(BarePath(olds, make), proposal_.subject);
  if (!own && proposal_.kind != Rule::Kind::kTag && (templated || IsReserved(olds))) return;
  const bool of_path = proposal_.kind == Rule::Kind::kPath;
  const std::string_view file = ProfileName::Split(pair.old_function->name).file;
  if (of_path && BaseName(file) == BaseName(ProfileName::Split(pair.new_function->name).file) &&
      BaseName(file).substr(0, 5) != "main.") {
    bonus_ = 1;
  }

  // After a change of standard library, bodies differ for reasons that say nothing about a rename.
  const Bodies::Comparison body = CompareBodies(pair);
  const bool contradicts = body.differ && !background_.rules->Has(Rule::Kind::kUse);
  const bool same_name = olds.back().bare()->key == news.back().bare()->key &&
                         !IsCommonplace(olds.back().bare()->text());
  // Two programs may well have local functions of one name, so only a body shows that one moved.
  if (proposal_.kind == Rule::Kind::kIgnoreFiles && body.points == 0) return;
  Fingerprint function = BarePath(olds, make)->key;
  if (!templated && body.points > 0) function.low += body.hash;
  if (of_path) function = function + make.Path(file)->key;
  int points = body.points + (same_name ? 1 : 0);
  // A record of zeros gains little if it is right, and makes a function cold if it is wrong.
  if (olds.back().bare()->key != news.back().bare()->key &&
      background_.bodies->NeverRan(*pair.old_function)) {
    points = std::min(points, kEnoughPoints - 1);
  }
  Count(function, contradicts ? kChangedBodyPoints : points);
}

// Scores two functions that have the same qualified name, by how unlikely that is to be chance.
int RuleEvidence::PointsForEdit(const FunctionPair& pair, Symbols symbols,
                                TermFactory& make) const {
  const Surroundings& surroundings = *background_.surroundings;
  const Bodies::Comparison body = CompareBodies(pair);
  const bool same_body = body.hash != 0 || body.points > 1;
  if (proposal_.kind == Rule::Kind::kRenumber) {
    return body.points > 0 || (same_body && surroundings.is_same_program()) ? kEnoughPoints : 0;
  }
  const Term* path = DeclaredPath(*SubjectOf(*symbols.old_symbol), make);
  const Levels levels = NamedLevels(symbols.old_symbol);
  const bool reserved = !levels.empty() && IsReserved(levels);
  const bool own = IsWithin(path, proposal_.subject);
  bool versions = surroundings.is_same_program() || surroundings.MentionsNewVersion(*path);

  // Another program would have other specialisations too, but not on a library's own types.
  if (own && (reserved || AreSpecialisations(*symbols.old_symbol, *symbols.new_symbol))) {
    const auto in_new_version = [&](const Difference& difference) {
      return difference.sort != Difference::Sort::kArguments && difference.old_part != nullptr &&
             difference.new_part != nullptr &&
             surroundings.MentionsNewVersion(*difference.old_part) &&
             surroundings.MentionsNewVersion(*difference.new_part);
    };
    versions =
        llvm::any_of(Differences(*symbols.old_symbol, *symbols.new_symbol, make), in_new_version) ||
        (same_body && !reserved && surroundings.is_same_program());
    if (!versions || (reserved && (!same_body || pair.old_function->weight == 0))) return 0;
  } else if (!own && proposal_.kind == Rule::Kind::kTemplate && IsTemplate(levels)) {
    return 0;
  }
  // The old function may be there still, and the new one only another overload.
  if (!same_body && !body.differ && !background_.new_build->lists_all()) versions = false;
  if (body.differ && !versions) return kChangedBodyPoints;
  const bool telling = levels.size() != 1 || !IsCommonplace(levels[0].bare()->text());
  return body.points + (telling || versions ? 1 : 0) + (versions ? kSurroundingsPoints : 0);
}

void RuleEvidence::Count(Fingerprint function, int points) {
  if (points == 0) return;
  int& best = points_by_function_.try_emplace(function, points).first->second;
  best = std::max(best, points);
}

int RuleEvidence::Points() const {
  int points = bonus_;
  for (const auto& function : points_by_function_) points += function.second;
  return points;
}

std::optional<std::string> RuleEvidence::Doubt() const {
  if (proposal_.kind == Rule::Kind::kUse) {
    if (pairs_ > 0) return std::nullopt;
    return "it matches nothing";
  }
  const int points = Points();
  if (points < kEnoughPoints) {
    if (in_both_sources_ > 0)
      return "one of the two functions is in both builds, but was inlined in one";
    const size_t changed = llvm::count_if(points_by_function_,
                                          [](const auto& function) { return function.second < 0; });
    if (changed > 0)
      return "the control flow differs in " + OutOf(changed, points_by_function_.size()) +
             " functions";
    return "too few names and bodies agree to rule out chance";
  }
  if (proposal_.kind == Rule::Kind::kType && points_by_function_.size() < kFunctionsForType) {
    return "too few functions for a rule about the whole program";
  }
  if (proposal_.kind == Rule::Kind::kEncoding && !background_.surroundings->is_same_program()) {
    return "both the name and the signature differ, as does too much else";
  }
  if (points < kOverwhelmingPoints && !IsEdit(proposal_.kind) && 2 * pairs_ < proposal_.vanished) {
    return "it recovers only " + OutOf(pairs_, proposal_.vanished) + " names that it should";
  }
  return std::nullopt;
}

}  // namespace cxxremap
