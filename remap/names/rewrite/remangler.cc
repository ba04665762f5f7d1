#include "remap/names/rewrite/remangler.h"

#include <optional>
#include <string>

#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/rewrite/term_rewriter.h"

namespace cxxremap {
namespace {

using Result = Rewrite::Outcome;

Rewrite AsGiven(std::string_view symbol, Result outcome, const Rule* to_blame = nullptr) {
  return {outcome, std::string(symbol), to_blame != nullptr ? to_blame->Describe() : ""};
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
  const bool touched =
      result.outcome == Result::kRewritten || result.outcome == Result::kUnverified;
  const Term* as_gcc = touched && parsed.has_dialects ? parser.ParseAsGcc(symbol).term : nullptr;
  if (as_gcc != nullptr) {
    Rewrite other = ApplyTo(*as_gcc, symbol, parser);
    if (result.outcome == Result::kUnverified) {
      result = std::move(other);
    } else if (other.outcome == Result::kRewritten && other.name != result.name) {
      return AsGiven(symbol, Result::kUnverified);
    }
  }
  if (result.outcome != Result::kRewritten) return result;

  parser.Reset(equivalences_);
  const Fingerprint key = KeyOf(parser.Parse(symbol).term);
  return KeyOf(parser.Parse(result.name).term) == key ? result
                                                      : AsGiven(symbol, Result::kUnverified);
}

Rewrite Remangler::ApplyTo(const Term& term, std::string_view symbol, Parser& parser) const {
  const bool mangled = IsMangled(symbol);
  if (const Rule* adder = rules_.TagAdder(""); adder != nullptr && mangled) {
    return AsGiven(symbol, Result::kUnsettled, adder);
  }
  parser.MarkTwins();
  const RewrittenTerm rewritten = RewriteTerm(term, rules_, parser.factory());
  const bool untouched_c_name = !mangled && rewritten.applied == nullptr &&
                                rewritten.unsettled != nullptr &&
                                rewritten.unsettled->kind == Rule::Kind::kTag;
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

bool BecameExternal(std::string_view old_symbol, std::string_view new_symbol) {
  if (old_symbol.find("_GLOBAL__N") == std::string_view::npos) return false;
  Parser parser;
  const Term* term = parser.Parse(new_symbol).term;
  return term != nullptr && !MayBeFileLocal(*term);
}

}  // namespace cxxremap
