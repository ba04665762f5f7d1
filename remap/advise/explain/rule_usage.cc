#include "remap/advise/explain/rule_usage.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/identifier_filter.h"
#include "remap/names/index/symbol_key.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rules/equation_terms.h"
#include "remap/names/rules/operands.h"
#include "remap/names/rules/rule.h"
#include "remap/names/rules/rule_set.h"
#include "remap/names/rules/words.h"
#include "remap/support/for_each_range.h"

namespace cxxremap {

// One side of a rule that has two, as something to look for in names.
struct Operand {
  enum class Sort : uint8_t { kQualifiedName, kIdentifier, kTag, kPath, kOther };

  static Operand Of(const Rule& rule, bool old_side);

  Sort sort = Sort::kOther;
  std::string text;     // As the rule has it.
  std::string spelled;  // As a vocabulary has it: not mangled, and a path in its normal form.
  Fingerprint key = kNoFingerprint;       // Under no rules, if it is mangled.
  Fingerprint path_key = kNoFingerprint;  // Likewise, if it is in C++ spelling.
  std::vector<std::string> pieces;        // A name that has it contains each of these.
};

// What one side's names are made of: qualified names, identifiers, tags and folders.
class Vocabulary {
 public:
  // Only `wanted` may be asked about.
  explicit Vocabulary(std::vector<Operand> wanted);

  // Reads the names that may have an operand which is still missing. A misspelt rule leaves its
  // names unmatched, so Near() needs only a sample of those.
  void Add(const std::vector<std::string_view>& names,
           absl::FunctionRef<bool(size_t)> is_unmatched);

  bool Has(const Operand& operand) const;

  // Something to write in place of an operand that is missing. What the other side has too is less
  // likely to be meant.
  std::optional<std::string> Near(const Operand& operand, const Vocabulary& other) const;

 private:
  struct Word {
    Fingerprint key;
    std::string text;
  };

  bool MayHaveMissing(std::string_view name) const;
  void AddName(std::string_view name, Parser& parser);
  void AddFile(std::string_view file);
  void AddTerm(const Term& term);
  bool Wants(Operand::Sort sort) const { return wanted_[static_cast<size_t>(sort)]; }
  void AddWord(Operand::Sort sort, Word word) {
    words_[static_cast<size_t>(sort)].push_back(std::move(word));
  }
  const std::vector<Word>& WordsOf(Operand::Sort sort) const {
    return words_[static_cast<size_t>(sort)];
  }

  std::vector<Operand> sought_;
  std::array<bool, 5> wanted_ = {};  // By sort, as are the words.
  std::array<std::vector<Word>, 5> words_;
  absl::flat_hash_set<Fingerprint> seen_;     // The keys of the words.
  absl::flat_hash_set<Fingerprint> missing_;  // The keys of wanted operands that no name has.
};

namespace {

using Sort = Operand::Sort;

constexpr size_t kUnmatchedRead = 8192;

// For more operands than this, parsing every name is quicker than searching it for each.
constexpr size_t kMostSearches = 16;

// The shortest choice that is `word` with more in front, as when a scope or a folder was left out.
std::optional<std::string_view> Completion(const std::string& word,
                                           const std::vector<std::string_view>& choices) {
  std::optional<std::string_view> shortest;
  for (llvm::StringRef choice : choices) {
    const std::string_view whole = choice;
    if (!choice.consume_back(word) || !(choice.ends_with("::") || choice.ends_with("/"))) continue;
    if (!shortest || whole.size() < shortest->size()) shortest = whole;
  }
  return shortest;
}

// The key of a name without its tags, linkage and arguments, or nothing if it is not global.
std::optional<Fingerprint> PathKey(const Term& name) {
  Levels levels;
  const Term* root = Dissect(&name, levels);
  if (root->kind != Kind::kRoot) return std::nullopt;
  Fingerprint key = root->key;
  for (const Level& level : levels) key = Mix(Kind::kScoped, key, level.bare()->key);
  return key;
}

Fingerprint KeyOfPath(const std::string& path) { return {std::hash<std::string>()(path), 0}; }

}  // namespace

Operand Operand::Of(const Rule& rule, bool old_side) {
  Operand operand;
  operand.spelled = operand.text = old_side ? rule.old_side : rule.new_side;
  if (rule.kind == Rule::Kind::kTag) {
    operand.sort = Sort::kTag;
    operand.pieces = {operand.text.substr(0, operand.text.find_first_of("*?["))};
  } else if (rule.kind == Rule::Kind::kPath) {
    operand.sort = Sort::kPath;
    operand.spelled = NormalPath(operand.text);
  } else {
    Parser parser;
    const EquationTerms terms = TermsOf(rule.equations[0], parser);
    const Term& term = *(old_side ? terms.old_side : terms.new_side);
    (rule.kind == Rule::Kind::kRename ? operand.path_key : operand.key) = term.key;
    const std::vector<std::string_view> identifiers = IdentifiersOf(term);
    operand.pieces.assign(identifiers.rbegin(), identifiers.rend());  // The innermost is rarest.
    if (term.kind == Kind::kIdentifier) {
      operand.sort = Sort::kIdentifier;
      operand.spelled = term.text();
    } else if (PathKey(term) == term.key) {
      operand.sort = Sort::kQualifiedName;
      operand.spelled = QualifiedName(term).value_or("");
    }
  }
  return operand;
}

Vocabulary::Vocabulary(std::vector<Operand> wanted) : sought_(std::move(wanted)) {
  for (const Operand& operand : sought_) {
    missing_.insert(operand.key);
    wanted_[static_cast<size_t>(operand.sort)] = true;
  }
  llvm::erase_if(sought_, [](const Operand& operand) { return operand.sort == Sort::kPath; });
}

void Vocabulary::Add(const std::vector<std::string_view>& names,
                     absl::FunctionRef<bool(size_t)> is_unmatched) {
  for (size_t i = 0; i < names.size() && Wants(Sort::kPath); ++i) {
    const std::string_view file = ProfileName::Split(names[i]).file;
    if (!file.empty()) AddFile(file);
  }
  if (sought_.empty()) return;

  Parser parser;
  std::vector<std::string_view> unmatched;
  for (size_t i = 0; i < names.size(); ++i) {
    if (is_unmatched(i)) unmatched.push_back(names[i]);
  }
  if (names.size() <= kUnmatchedRead) unmatched = names;
  for (size_t i = 0; i < unmatched.size(); i += unmatched.size() / kUnmatchedRead + 1) {
    AddName(unmatched[i], parser);
  }

  const auto drop_found = [this] {
    llvm::erase_if(sought_, [this](const Operand& operand) { return Has(operand); });
  };
  drop_found();
  for (const std::string_view name : names) {
    if (!MayHaveMissing(name)) continue;
    AddName(name, parser);
    if (sought_.size() <= kMostSearches) drop_found();
  }
}

bool Vocabulary::MayHaveMissing(std::string_view name) const {
  const auto has = [&](const std::string& piece) {
    return name.find(piece) != std::string_view::npos;
  };
  return sought_.size() > kMostSearches || llvm::any_of(sought_, [&](const Operand& operand) {
           return llvm::all_of(operand.pieces, has);
         });
}

void Vocabulary::AddName(std::string_view name, Parser& parser) {
  parser.Reset();
  const Term* symbol = parser.Parse(ProfileName::Split(name).symbol).term;
  if (symbol != nullptr) ForEachTerm(*symbol, [this](const Term& term) { AddTerm(term); });
}

void Vocabulary::AddFile(std::string_view file) {
  for (std::string path = NormalPath(file.substr(0, kMaxPathBytes));;
       path.resize(path.rfind('/'))) {
    const Fingerprint key = KeyOfPath(path);
    if (!seen_.insert(key).second) return;
    AddWord(Sort::kPath, {key, path});
    if (path.find('/') == std::string::npos) return;
  }
}

void Vocabulary::AddTerm(const Term& term) {
  missing_.erase(term.key);
  if (term.kind == Kind::kTag || term.kind == Kind::kIdentifier) {
    const Sort sort = term.kind == Kind::kTag ? Sort::kTag : Sort::kIdentifier;
    if (Wants(sort) && seen_.insert(term.key).second)
      AddWord(sort, {term.key, std::string(term.text())});
  } else if (term.kind == Kind::kScoped && Wants(Sort::kQualifiedName)) {
    const std::optional<Fingerprint> key = PathKey(term);
    if (!key || !seen_.insert(*key).second) return;
    if (auto name = QualifiedName(term)) AddWord(Sort::kQualifiedName, {*key, *std::move(name)});
  }
}

bool Vocabulary::Has(const Operand& operand) const {
  if (operand.key != kNoFingerprint) return !missing_.contains(operand.key);
  if (operand.path_key != kNoFingerprint) return seen_.contains(operand.path_key);
  const std::vector<Word>& words = WordsOf(operand.sort);
  if (operand.sort != Sort::kTag) {
    return operand.spelled.empty() || seen_.contains(KeyOfPath(operand.spelled));
  }
  const TagPattern pattern = TagPattern::Parse(operand.text).value_or(TagPattern());
  return operand.text == kNoTag ||
         llvm::any_of(words, [&](const Word& tag) { return pattern.Matches(tag.text); });
}

std::optional<std::string> Vocabulary::Near(const Operand& operand, const Vocabulary& other) const {
  std::vector<std::string_view> all;
  std::vector<std::string_view> changed;
  for (const Word& word : WordsOf(operand.sort)) {
    if (word.text == operand.spelled) return std::nullopt;
    all.push_back(word.text);
    if (!other.seen_.contains(word.key)) changed.push_back(word.text);
  }
  std::optional<std::string_view> near;
  for (const auto* choices : {&changed, &all}) {
    if (!near) near = Completion(operand.spelled, *choices);
    if (!near) near = Nearest(operand.spelled, *choices);
  }
  if (!near) return std::nullopt;
  if (operand.sort == Sort::kPath && BaseName(operand.text).empty())
    return std::string(*near) + "/";
  if (operand.key == kNoFingerprint) return std::string(*near);
  const auto mangled = MangleCxxName(*near);
  return mangled.ok() ? std::optional(mangled->front()) : std::nullopt;
}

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

RuleUsage::~RuleUsage() = default;

void RuleUsage::Add(const Names& old_names, const Names& matches) {
  if (unused_.empty()) return;
  CreditMatches(old_names, matches);
  for (size_t i = 0; i < old_names.size() && !unused_.empty(); ++i) {
    if (matches[i].empty() && new_build_ != nullptr) CreditCandidates(old_names[i]);
  }
  if (unused_.empty()) return;

  if (!olds_) olds_ = std::make_unique<Vocabulary>(OperandsOf(UnusedRules()));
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
