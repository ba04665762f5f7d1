#include "remap/names/rewrite/remangler.h"

#include <optional>
#include <string>
#include <utility>

#include "cxxremap/rewriter.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/map_term.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rewrite/renumberer.h"
#include "remap/names/rewrite/term_rewriter.h"
#include "remap/names/rules/edits.h"

namespace cxxremap {
namespace {

// A parameter that only the old side has keeps its position, as one that merely changed does.
MovedParameters::Positions NewPositions(const ArgumentPattern& from, const ArgumentPattern& to) {
  MovedParameters::Positions positions;
  unsigned next = 0;
  for (const ArgumentPattern::Slot& slot : from.slots) {
    while (slot.kept && !to.slots[next].kept) ++next;
    positions.push_back(slot.kept ? next++ : positions.size());
  }
  return positions;
}

}  // namespace

DirectedEdits::DirectedEdits(const RuleSet& rules, Direction direction) {
  const bool forward = direction == Direction::kOldToNew;
  for (const Rule& rule : rules.rules()) {
    if (rule.kind == Rule::Kind::kTemplate) {
      Template edit = {PatternOf(rule.old_arguments, terms_), PatternOf(rule.new_arguments, terms_),
                       &rule};
      if (!forward) std::swap(edit.from, edit.to);
      templates_[KeyOf(terms_.Parse(rule.subjects[forward ? 0 : 1], Grammar::kName).term)]
          .push_back(std::move(edit));
    } else if (rule.kind == Rule::Kind::kModule) {
      const Term* from = ModuleTerm(rule.subjects[forward ? 0 : 1], terms_);
      const Term* to = ModuleTerm(rule.subjects[forward ? 1 : 0], terms_);
      if (from == nullptr) continue;
      Module& module = modules_.try_emplace(from->key, Module{to, &rule, false}).first->second;
      module.conflicts |= KeyOf(module.to) != KeyOf(to);
    }
  }
}

void DirectedEdits::Apply(RewrittenTerm& rewritten, TermFactory& make) const {
  if (empty() || rewritten.term == nullptr) return;
  llvm::SmallDenseSet<const Term*, 16> with_arguments;
  ForEachTerm(*rewritten.term, [&](const Term& term) {
    if (term.kind == Kind::kTemplated) with_arguments.insert(term.left);
  });
  const Term* initialized = InitializedModule(*rewritten.term);
  MovedParameters moved;
  rewritten.term = MapTerm(*rewritten.term, make, [&](const Term& original, const Term& rebuilt) {
    const bool is_plain = rebuilt.kind == Kind::kScoped && !with_arguments.contains(&original);
    if (is_plain || rebuilt.kind == Kind::kTemplated)
      return ApplyToTemplate(original, rebuilt, moved, rewritten, make);
    const bool is_initialized = &original == initialized;
    if (!is_initialized && rebuilt.kind != Kind::kAttached)
      return moved.Apply(original, rebuilt, make);
    const auto module = modules_.find(is_initialized ? rebuilt.key : rebuilt.right->key);
    if (module == modules_.end()) return &rebuilt;
    const Module& edit = module->second;
    if (is_initialized && edit.to == nullptr) return &rebuilt;  // Nothing takes its place.
    (edit.conflicts ? rewritten.unsettled : rewritten.applied) = edit.rule;
    if (is_initialized) return edit.to;
    return edit.to != nullptr ? make.Pair(Kind::kAttached, rebuilt.left, edit.to) : rebuilt.left;
  });
  if (rewritten.unsettled != nullptr) rewritten.term = nullptr;
}

const Term* DirectedEdits::ApplyToTemplate(const Term& original, const Term& term,
                                           MovedParameters& moved, RewrittenTerm& rewritten,
                                           TermFactory& make) const {
  const auto edits = templates_.find(KeyOf(GlobalPath(term, make)));
  if (edits == templates_.end()) return &term;
  const Items arguments = term.kind == Kind::kTemplated ? ItemsOf(term.right) : Items();
  const Term* result = &term;
  for (const Template& edit : edits->second) {
    const std::optional<Items> kept = edit.from.Match(arguments);
    if (!kept) continue;
    Items changed;
    const auto* next = kept->begin();
    for (const ArgumentPattern::Slot& slot : edit.to.slots) {
      changed.push_back(slot.kept ? *next++ : slot.value);
    }
    if (llvm::is_contained(changed, nullptr) || result != &term) {
      rewritten.unsettled = edit.rule;
      return &term;
    }
    rewritten.applied = edit.rule;
    result = WithArguments(term, changed, make);
    if (!arguments.empty()) moved.Add(original, NewPositions(edit.from, edit.to));
  }
  return result;
}

namespace {

using Result = Rewrite::Outcome;

// Several combinations of choices may give one spelling.
constexpr size_t kMaxCombinations = 4 * Rewrite::kMaxSpellings;

Rewrite AsGiven(std::string_view symbol, Result outcome, const Rule* cause = nullptr) {
  return {outcome, std::string(symbol), cause != nullptr ? cause->Describe() : ""};
}

// Combines the results for two possible readings of a symbol, such as clang's and GCC's.
Rewrite Either(Rewrite a, Rewrite b, std::string_view symbol) {
  if (a.name == b.name && a.spellings == b.spellings) return a;
  Rewrite either = a.settled() ? AsGiven(symbol, Result::kUnverified) : a;
  for (Rewrite* reading : {&a, &b}) {
    if (reading->settled()) AddSpelling(either.spellings, reading->name);
    for (std::string& spelling : reading->spellings) {
      AddSpelling(either.spellings, std::move(spelling));
    }
  }
  if (either.spellings.size() > Rewrite::kMaxSpellings) either.spellings.clear();
  return either;
}

bool MayBeFileLocal(const Term& symbol) {
  bool local = false;
  ForEachTerm(symbol, [&](const Term& term) {
    local |= term.kind == Kind::kInternal || term.kind == Kind::kLocal;
    if (term.kind != Kind::kIdentifier) return;
    local |= IsAnonymousNamespace(term.text()) || term.text().substr(0, 2) == "$_";
  });
  return local;
}

}  // namespace

Rewrite Remangler::Apply(std::string_view symbol, bool may_splice) const {
  thread_local Parser parser;
  parser.Reset();
  const Parsed parsed = parser.Parse(symbol);
  if (parsed.term == nullptr) {
    const bool too_complex = parsed.status == Parsed::Status::kTooComplex;
    return AsGiven(symbol, too_complex ? Result::kTooComplex : Result::kUnparseable);
  }
  // A longer symbol may be too deep for the rewriter, which must then say so.
  if (may_splice && symbol.size() <= kMaxWalkDepth / 2) {
    Splicer::Text text;
    const Splicer::Result spliced = splicer_.Apply(parser, text);
    if (spliced == Splicer::Result::kUntouched) return AsGiven(symbol, Result::kUnchanged);
    // Without numbered occurrences, this also fails if equal terms are left unsubstituted.
    if (spliced == Splicer::Result::kSpliced && Mangle(*parsed.term) == symbol)
      return {Result::kRewritten, std::string(text), ""};
  }
  Rewrite result = ApplyTo(*parsed.term, symbol, parser);

  // Nothing says which compiler made the name, so all that could have must agree.
  const bool touched = result.outcome == Result::kRewritten ||
                       result.outcome == Result::kUnverified || !result.spellings.empty();
  const Term* as_gcc = touched && parsed.has_dialects ? parser.ParseAsGcc(symbol).term : nullptr;
  if (as_gcc != nullptr) {
    Rewrite other = ApplyTo(*as_gcc, symbol, parser);
    if (result.outcome == Result::kUnverified) {
      result = std::move(other);
    } else if (other.outcome == Result::kRewritten || !other.spellings.empty()) {
      result = Either(std::move(result), std::move(other), symbol);
    }
  }
  if (result.outcome != Result::kRewritten) return result;

  parser.Reset(equivalences_);
  const Fingerprint key = KeyOf(parser.Parse(symbol).term);
  return KeyOf(parser.Parse(result.name).term) == key ? result
                                                      : AsGiven(symbol, Result::kUnverified);
}

Rewrite Remangler::ApplyTo(const Term& term, std::string_view symbol, Parser& parser) const {
  if (const Rule* adder = rules_.TagAdder(""); adder != nullptr && IsMangled(symbol)) {
    return AsGiven(symbol, Result::kUnsettled, adder);
  }
  parser.NumberOccurrences();
  Choices choices;
  Rewrite result = ApplyOnce(term, symbol, choices, parser.factory());
  if (!result.settled() || !choices.Next()) return result;

  std::vector<std::string> spellings = {result.name};
  size_t combinations = 1;
  do {
    Rewrite other = ApplyOnce(term, symbol, choices, parser.factory());
    if (!other.settled()) return other;
    AddSpelling(spellings, std::move(other.name));
    if (++combinations > kMaxCombinations || spellings.size() > Rewrite::kMaxSpellings) {
      return AsGiven(symbol, Result::kUnsettled, choices.rule());
    }
  } while (choices.Next());
  if (spellings.size() == 1) return result;
  if (choices.rule() != nullptr) result = AsGiven(symbol, Result::kUnsettled, choices.rule());
  result.spellings = std::move(spellings);
  return result;
}

Rewrite Remangler::ApplyOnce(const Term& term, std::string_view symbol, Choices& choices,
                             TermFactory& make) const {
  const bool mangled = IsMangled(symbol);
  // A `template` rule may spell its scope as it is on either side of the renames.
  RewrittenTerm rewritten = {&term};
  edits_.Apply(rewritten, make);
  if (rewritten.term != nullptr) {
    const Rule* edit = rewritten.applied;
    rewritten = RewriteTerm(*rewritten.term, rules_, choices, make);
    if (rewritten.applied == nullptr) rewritten.applied = edit;
    if (edit == nullptr) edits_.Apply(rewritten, make);
  }
  const bool untouched_c_name = !mangled && rewritten.applied == nullptr &&
                                rewritten.unsettled != nullptr &&
                                (rewritten.unsettled->kind == Rule::Kind::kTag ||
                                 rewritten.unsettled->kind == Rule::Kind::kModule);
  if (untouched_c_name) return AsGiven(symbol, Result::kUnchanged);
  if (rewritten.unsettled != nullptr)
    return AsGiven(symbol, Result::kUnsettled, rewritten.unsettled);
  if (rewritten.term == nullptr) return AsGiven(symbol, Result::kTooComplex);
  if (rewritten.term->key == term.key) return AsGiven(symbol, Result::kUnchanged);

  const std::optional<std::string> unchanged = Mangle(term);
  std::optional<std::string> changed = Mangle(*rewritten.term);
  if (!unchanged || !changed) return AsGiven(symbol, Result::kTooComplex);
  if (*unchanged != symbol) return AsGiven(symbol, Result::kUnverified);
  // A C function that moves into a namespace gains parameters that its name does not have.
  if (!mangled && IsMangled(*changed) && rewritten.applied->kind != Rule::Kind::kEncoding) {
    return AsGiven(symbol, Result::kUnsettled, rewritten.applied);
  }
  return {Result::kRewritten, *std::move(changed), ""};
}

void AddSpelling(std::vector<std::string>& spellings, std::string spelling) {
  if (!llvm::is_contained(spellings, spelling)) spellings.push_back(std::move(spelling));
}

bool BecameExternal(std::string_view old_symbol, std::string_view new_symbol) {
  // Whatever makes a name local is mangled with one of these, and most names have none.
  if (old_symbol.find_first_of("LZ$", 2) == std::string_view::npos) return false;
  thread_local Parser parser;
  parser.Reset();
  const Term* before = IsMangled(old_symbol) ? parser.Parse(old_symbol).term : nullptr;
  if (before == nullptr || !MayBeFileLocal(*before)) return false;
  const Term* after = IsMangled(new_symbol) ? parser.Parse(new_symbol).term : nullptr;
  return after != nullptr && !MayBeFileLocal(*after);
}

namespace {

struct Joined {
  std::string name;
  const Rule* unsettled = nullptr;
};

// The name with another symbol, and with its file moved wherever that shows.
Joined Join(ProfileName parts, std::string symbol, const PathMover& paths, Choices& choices) {
  Joined joined;
  const auto pick = [&](PathMover::Moved moved) {
    const size_t options = moved.options.size();
    if (options > 0) return moved.options[choices.Pick({options, 0}, options, moved.unsettled)];
    if (joined.unsettled == nullptr) joined.unsettled = moved.unsettled;
    return std::move(moved.text);
  };
  std::string file;
  std::string suffixes(parts.suffixes);
  if (symbol != parts.symbol && BecameExternal(parts.symbol, symbol)) {
    parts.separator = '\0';
    suffixes = WithNumber(suffixes, kUniqMarker, "");
  } else if (!parts.file.empty()) {
    file = pick(parts.HasBaseNameOnly() ? paths.FileName(parts.file) : paths.Path(parts.file));
  }
  if (parts.IsFileInitializer()) {
    const bool of_own_file = parts.symbol == FileInitializerName(parts.file);
    symbol = of_own_file ? FileInitializerName(file) : pick(paths.FileName(parts.symbol));
  }
  if (const std::string_view uniq = Suffixes::Parse(suffixes).uniq; !uniq.empty()) {
    suffixes = WithNumber(suffixes, kUniqMarker, pick(paths.Uniq(uniq, parts.file)));
  }
  parts.file = file;
  parts.symbol = symbol;
  parts.suffixes = suffixes;
  joined.name = parts.Join();
  return joined;
}

}  // namespace

struct Rewriter::State {
  State(Rules given, Direction direction)
      : rules(std::move(given)),
        symbols(RuleSet::Of(rules), direction),
        paths(RuleSet::Of(rules), direction),
        numbers(RuleSet::Of(rules), direction),
        forward(direction == Direction::kOldToNew) {}

  Rewrite Rename(std::string_view name) const;

  Rules rules;
  Remangler symbols;
  PathMover paths;
  Renumberer numbers;
  bool forward;
};

Rewriter::Rewriter(Rules rules, Direction direction)
    : state_(std::make_shared<State>(std::move(rules), direction)) {}

Rewrite Rewriter::Apply(std::string_view name) const {
  const State& state = *state_;
  if (state.numbers.empty()) return state.Rename(name);
  Rewrite first = state.forward ? state.numbers.Apply(name) : state.Rename(name);
  for (std::string& spelling : first.spellings) spelling = state.numbers.Apply(spelling).name;
  if (!first.settled()) return first;
  Rewrite result = state.forward ? state.Rename(first.name) : state.numbers.Apply(first.name);
  if (!state.forward) result.spellings = std::move(first.spellings);
  if (!result.settled()) result.name = name;
  if (result.outcome == Result::kUnchanged) result.outcome = first.outcome;
  return result;
}

// Applies every rule but `renumber`.
Rewrite Rewriter::State::Rename(std::string_view name) const {
  const ProfileName parts = ProfileName::Split(name);
  Rewrite result = symbols.Apply(parts.symbol);
  if (parts.symbol.size() == name.size() && !parts.IsFileInitializer()) return result;

  std::vector<std::string> options = std::exchange(result.spellings, {});
  if (options.empty() && result.settled()) options.push_back(result.name);
  Choices files;
  for (const std::string& symbol : options) {
    do {
      const Joined joined = Join(parts, symbol, paths, files);
      if (joined.unsettled != nullptr) {
        return {Result::kUnsettled, std::string(name), joined.unsettled->Describe()};
      }
      AddSpelling(result.spellings, joined.name);
    } while (files.Next());
  }
  if (result.settled() && files.rule() != nullptr) {
    result = {Result::kUnsettled, "", files.rule()->Describe(), std::move(result.spellings)};
  }
  result.name = result.settled() ? result.spellings[0] : std::string(name);
  if (result.settled())
    result.outcome = result.name == name ? Result::kUnchanged : Result::kRewritten;
  if (result.spellings.size() == 1 || result.spellings.size() > Rewrite::kMaxSpellings) {
    result.spellings.clear();
  }
  return result;
}

}  // namespace cxxremap
