#include "remap/names/rewrite/remangler.h"

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/rewrite/term_rewriter.h"

namespace cxxremap {
namespace {

using Result = Rewrite::Outcome;

// Several combinations of choices may give one spelling.
constexpr size_t kMaxCombinations = 4 * Rewrite::kMaxSpellings;

Rewrite AsGiven(std::string_view symbol, Result outcome, const Rule* cause = nullptr) {
  return {outcome, std::string(symbol), cause != nullptr ? cause->Describe() : ""};
}

// For two readings of a symbol, each with a spelling or a few.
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

Rewrite Remangler::Apply(std::string_view symbol) const {
  thread_local Parser parser;
  parser.Reset();
  const Parsed parsed = parser.Parse(symbol);
  if (parsed.term == nullptr) {
    const bool too_complex = parsed.status == Parsed::Status::kTooComplex;
    return AsGiven(symbol, too_complex ? Result::kTooComplex : Result::kUnparseable);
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

}  // namespace cxxremap
