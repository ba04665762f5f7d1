#ifndef REMAP_NAMES_RULES_EQUATION_TERMS_H_
#define REMAP_NAMES_RULES_EQUATION_TERMS_H_

// Parses the two sides of a rule's equation into terms, and finds their identifiers.

#include <string_view>
#include <vector>

#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

struct EquationTerms {
  const Term* old_side;
  const Term* new_side;
};

// The grammar of a form that is mangled.
inline Grammar GrammarOf(Equation::Form form) {
  if (form == Equation::Form::kType) return Grammar::kType;
  return form == Equation::Form::kEncoding ? Grammar::kEncoding : Grammar::kName;
}

// The equation must be one that the rule parser accepted.
inline EquationTerms TermsOf(const Equation& equation, Parser& parser) {
  const auto term_of = [&](std::string_view side) {
    if (equation.form == Equation::Form::kPath) return parser.factory().Path(side);
    if (equation.form == Equation::Form::kFileName)
      return parser.factory().Leaf(Kind::kFileName, side);
    const Term* term = parser.ParseWhole(side, GrammarOf(equation.form)).term;
    parser.NumberOccurrences();
    return term;
  };
  const EquationTerms terms = {term_of(equation.old_side), term_of(equation.new_side)};
  const auto is_bare = [](const Term* term, std::string_view side) {
    return term->kind == Kind::kScoped && term->left->kind == Kind::kRoot && side != "St";
  };
  if (equation.form == Equation::Form::kName && is_bare(terms.old_side, equation.old_side) &&
      is_bare(terms.new_side, equation.new_side)) {
    return {terms.old_side->right, terms.new_side->right};
  }
  return terms;
}

// Whether a mangling may leave this identifier out, as "Sa" does `std` and `allocator`.
inline bool MayBeAbbreviated(std::string_view identifier) {
  return identifier == "std" || identifier == "allocator" || identifier == "char_traits" ||
         identifier.substr(0, 6) == "basic_";
}

// The identifiers that every mangling of a term spells out, outermost first.
inline std::vector<std::string_view> IdentifiersOf(const Term& term) {
  std::vector<std::string_view> identifiers;
  ForEachTerm(term, [&](const Term& part) {
    if (part.kind == Kind::kIdentifier && !MayBeAbbreviated(part.text()))
      identifiers.push_back(part.text());
  });
  return identifiers;
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_EQUATION_TERMS_H_
