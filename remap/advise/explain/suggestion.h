// Rules that would make a difference go away.

#ifndef REMAP_ADVISE_EXPLAIN_SUGGESTION_H_
#define REMAP_ADVISE_EXPLAIN_SUGGESTION_H_

// Turns a difference between two names into rules that would make them match.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "remap/advise/explain/difference.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

struct Suggestion {
  Rule::Kind kind;
  std::string rule;  // A line for a rule file.

  // The key of what it renames: a bare path, an identifier, a tag, a type or a folder.
  Fingerprint subject;

  // The two sides as people write them.
  std::string old_spelling;
  std::string new_spelling;
};

// Alternative rules, any one of which removes the difference. The most general comes first: for
// shop::Cart::add and mall::Cart::add, they rename the namespace, the class and the method. The
// list is empty if only EncodingRule() can help.
std::vector<Suggestion> SuggestionsFor(const Difference& difference, TermFactory& make);

// `template` rules for two specialisations. The one that spells out the changed arguments comes
// before the one that allows any.
std::vector<Suggestion> TemplateSuggestions(const Term& before, const Term& after,
                                            TermFactory& make);
Suggestion ModuleSuggestion(const Term* before, const Term* after);
Suggestion RenumberSuggestion(const Term& before, const Term& after);

// For two symbols that differ only in the signature of one function.
std::optional<Suggestion> SignatureSuggestion(const Term& old_symbol, const Term& new_symbol,
                                              TermFactory& make);

// `path` rules for two source files. The one for the outermost folder that moved comes first.
std::vector<Suggestion> PathSuggestions(std::string_view old_file, std::string_view new_file,
                                        TermFactory& make);

// The `encoding` rule for two symbols that parse. Blocks have none.
std::optional<std::string> EncodingRule(std::string_view old_symbol, std::string_view new_symbol);

// Whether a qualified name is the compiler's or the standard library's.
bool IsReservedName(std::string_view name);

// A part of a symbol in C++ spelling, whatever rules it was made under.
std::string SpellPart(const Term* part);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_SUGGESTION_H_
