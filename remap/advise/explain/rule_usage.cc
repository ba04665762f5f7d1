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
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/StringRef.h"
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
namespace {

// One side of a rule such as `rename A B`, in the form in which names are searched for it.
struct Operand {
  enum class Sort : uint8_t { kQualifiedName, kIdentifier, kTag, kPath, kOther };

  Sort sort = Sort::kOther;
  std::string text;                  // As the rule has it.
  std::string spelled;               // Demangled, or a path in its normal form.
  Fingerprint key = kNoFingerprint;  // Computed without rules. A tag has none.
  bool is_mangled = false;
  std::vector<std::string> pieces;  // A name can have the operand only if it has all these texts.
};
using Sort = Operand::Sort;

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

Operand OperandOf(const Rule& rule, bool old_side) {
  Operand operand;
  operand.spelled = operand.text = old_side ? rule.old_side : rule.new_side;
  if (rule.kind == Rule::Kind::kTag) {
    operand.sort = Sort::kTag;
    operand.pieces = {operand.text.substr(0, operand.text.find_first_of("*?["))};
  } else if (rule.kind == Rule::Kind::kPath) {
    operand.sort = Sort::kPath;
    operand.spelled = NormalPath(operand.text);
    operand.key = KeyOfPath(operand.spelled);
  } else {
    Parser parser;
    const EquationTerms terms = TermsOf(rule.equations[0], parser);
    const Term& term = *(old_side ? terms.old_side : terms.new_side);
    operand.key = term.key;
    operand.is_mangled = rule.kind != Rule::Kind::kRename;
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

}  // namespace

// The qualified names, identifiers, tags and folders in the names of one build. It can answer only
// for the operands that it was constructed with.
class Vocabulary {
 public:
  explicit Vocabulary(const std::vector<Operand>& operands) {
    for (const Operand& operand : operands) {
      wanted_.insert(operand.sort);
      if (operand.is_mangled) missing_.insert(operand.key);
      if (operand.sort != Sort::kPath) sought_.push_back(operand);
    }
  }

  // Parsing every name would be slow. So this parses a sample of the unmatched names, which is
  // where a misspelt rule was meant to apply, and then the names whose text may hold a missing
  // operand.
  void Add(const RuleUsage::Names& names, absl::FunctionRef<bool(size_t)> is_unmatched) {
    if (wanted_.count(Sort::kPath) != 0) {
      for (const std::string_view name : names) AddFile(ProfileName::Split(name).file);
    }
    if (sought_.empty()) return;

    RuleUsage::Names sample;
    for (size_t i = 0; i < names.size(); ++i) {
      if (names.size() <= kSampleSize || is_unmatched(i)) sample.push_back(names[i]);
    }
    Parser parser;
    for (size_t i = 0; i < sample.size(); i += sample.size() / kSampleSize + 1)
      AddName(sample[i], parser);

    const auto is_found = [this](const Operand& operand) { return Has(operand); };
    llvm::erase_if(sought_, is_found);
    for (const std::string_view name : names) {
      if (!MayHaveSought(name)) continue;
      AddName(name, parser);
      if (sought_.size() <= kMostSearches) llvm::erase_if(sought_, is_found);
    }
  }

  bool Has(const Operand& operand) const {
    if (operand.is_mangled) return !missing_.contains(operand.key);
    if (operand.sort == Sort::kPath && operand.spelled.empty()) return true;
    if (operand.sort != Sort::kTag) return seen_.contains(operand.key);
    const TagPattern pattern = TagPattern::Parse(operand.text).value_or(TagPattern());
    return operand.text == kNoTag ||
           llvm::any_of(words_[static_cast<size_t>(Sort::kTag)],
                        [&](const Word& tag) { return pattern.Matches(tag.text); });
  }

  // What the user may have meant by an operand that no name has. A rule is about something that
  // changed, so a word that the `other` build lacks is preferred.
  std::optional<std::string> Near(const Operand& operand, const Vocabulary& other) const {
    std::vector<std::string_view> all;
    std::vector<std::string_view> changed;
    for (const Word& word : words_[static_cast<size_t>(operand.sort)]) {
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
    if (!operand.is_mangled) return std::string(*near);
    const auto mangled = MangleCxxName(*near);
    return mangled.ok() ? std::optional(mangled->front()) : std::nullopt;
  }

 private:
  struct Word {
    Fingerprint key;
    std::string text;
  };

  static constexpr size_t kSampleSize = 8192;
  // For more operands than this, parsing every name is quicker than searching it for each.
  static constexpr size_t kMostSearches = 16;

  bool MayHaveSought(std::string_view name) const {
    const auto has = [&](const std::string& piece) {
      return name.find(piece) != std::string_view::npos;
    };
    return sought_.size() > kMostSearches || llvm::any_of(sought_, [&](const Operand& operand) {
             return llvm::all_of(operand.pieces, has);
           });
  }

  void AddName(std::string_view name, Parser& parser) {
    parser.Reset();
    const Term* symbol = parser.Parse(ProfileName::Split(name).symbol).term;
    if (symbol != nullptr) ForEachTerm(*symbol, [this](const Term& term) { AddTerm(term); });
  }

  // Adds the file and each folder above it.
  void AddFile(std::string_view file) {
    if (file.empty()) return;
    std::string path = NormalPath(file.substr(0, kMaxPathBytes));
    while (seen_.insert(KeyOfPath(path)).second) {
      AddWord(Sort::kPath, {KeyOfPath(path), path});
      if (path.find('/') == std::string::npos) return;
      path.resize(path.rfind('/'));
    }
  }

  void AddTerm(const Term& term) {
    missing_.erase(term.key);
    if (term.kind == Kind::kTag || term.kind == Kind::kIdentifier) {
      const Sort sort = term.kind == Kind::kTag ? Sort::kTag : Sort::kIdentifier;
      if (wanted_.count(sort) != 0 && seen_.insert(term.key).second)
        AddWord(sort, {term.key, std::string(term.text())});
    } else if (term.kind == Kind::kScoped && wanted_.count(Sort::kQualifiedName) != 0) {
      const std::optional<Fingerprint> key = PathKey(term);
      if (!key || !seen_.insert(*key).second) return;
      if (auto name = QualifiedName(term)) AddWord(Sort::kQualifiedName, {*key, *std::move(name)});
    }
  }

  void AddWord(Sort sort, Word word) {
    words_[static_cast<size_t>(sort)].push_back(std::move(word));
  }

  std::vector<Operand> sought_;  // The operands, other than paths, that no symbol has had so far.
  llvm::SmallSet<Sort, 5> wanted_;
  std::array<std::vector<Word>, 5> words_;    // For each Sort.
  absl::flat_hash_set<Fingerprint> seen_;     // The keys of the words.
  absl::flat_hash_set<Fingerprint> missing_;  // The keys of mangled operands that no name has.
};

namespace {

// Looking for a near name reads the whole vocabulary, and nobody reads that many warnings.
constexpr size_t kMaxSuggestions = 20;

// An ambiguous name's candidates need much the same rules, so the first few stand for all.
constexpr size_t kCandidatesTraced = 8;

// Tracing a match to its rules is slow, so at first only this many are traced. That finds most
// rules in use. After that, only the matches that those rules do not explain are traced.
constexpr size_t kTracedFirst = 2048;

// A key under which rules count as used together: copies of a rule in several files, and the two
// halves of a swap. A file of pairs lists a whole program, of which a profile has only a part, so
// it counts as one rule.
std::string Identity(const Rule& rule) {
  if (rule.IsPair()) return rule.file;
  if (rule.new_side.empty()) return rule.text;
  const auto [low, high] = std::minmax(rule.old_side, rule.new_side);
  return std::to_string(static_cast<int>(rule.kind)) + "\n" + low + "\n" + high;
}

// Whether ".__uniq.N" changed in a name that has no file. Some `path` rule did that, but we cannot
// tell which.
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
    operands.push_back(OperandOf(*rule, /*old_side=*/true));
    operands.push_back(OperandOf(*rule, /*old_side=*/false));
  }
  return operands;
}

// Whether `rules` alone make the two symbols equivalent, with no change of file or suffix.
bool AreEquivalent(std::string_view a, std::string_view b, const Equivalences& rules) {
  const SymbolKey own = SymbolKey::Of(a, rules);
  const SymbolKey other = SymbolKey::Of(b, rules);
  if (own.key != other.key) return false;
  if (own.bare && other.bare) return true;
  const ProfileName x = ProfileName::Split(a);
  const ProfileName y = ProfileName::Split(b);
  return x.file == y.file && x.suffixes == y.suffixes;
}

// The end of the warning, for the kinds of rule that have a common reason to match nothing.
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
