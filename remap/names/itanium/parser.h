#ifndef REMAP_NAMES_ITANIUM_PARSER_H_
#define REMAP_NAMES_ITANIUM_PARSER_H_

// Parses names that are mangled by the Itanium C++ ABI.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

enum class Grammar : uint8_t {
  kSymbol,  // "_Z" and an encoding, or a C name, which is read as the variable of that name.
  kEncoding,
  kName,
  kType,
};

struct Parsed {
  enum class Status : uint8_t { kOk, kUnparseable, kTooComplex };

  const Term* term = nullptr;  // Null unless kOk.
  Status status = Status::kUnparseable;

  // clang and GCC would mean different things by some of these bytes.
  bool has_dialects = false;
};

inline bool IsAnonymousNamespace(std::string_view identifier) {
  return identifier.substr(0, 10) == "_GLOBAL__N";
}

inline bool IsMangled(std::string_view symbol) {
  return symbol.substr(0, 2) == "_Z" || symbol.substr(0, 4) == "___Z";
}

// Turns mangled text into terms, which live until the next Reset(). For one thread at a time.
class Parser {
 public:
  explicit Parser(const Equivalences& rules = Equivalences::None());
  ~Parser();

  void Reset(const Equivalences& rules = Equivalences::None()) { factory_->Reset(rules); }

  // Reads the text as clang would have meant it or, if that is not possible, as GCC would.
  Parsed Parse(std::string_view text, Grammar grammar = Grammar::kSymbol) {
    const Parsed parsed = ParseWhole(text, grammar);
    return factory_->rules().omissions() == nullptr ? parsed : WithOmissions(parsed);
  }

  // Like Parse(), but keeps the parts that `template` and `module` rules would leave out.
  Parsed ParseWhole(std::string_view text, Grammar grammar = Grammar::kSymbol);

  // Like Parse(), but reads the text only as GCC would have meant it.
  Parsed ParseAsGcc(std::string_view symbol);

  // Sets Term::occurrence throughout the term that was just parsed. Only mangling it again needs
  // that.
  void NumberOccurrences();

  // The identifiers and ABI tags of a symbol, in the order of their bytes.
  struct Words {
    std::string_view symbol;  // A copy, which the text of each word points into.
    // A kScoped for a bare identifier in a scope, a kIdentifier for any other, a kText for a tag.
    llvm::ArrayRef<const Term*> terms;
  };

  // Those of the symbol that was just parsed. Nothing for the few forms in which one word cannot
  // simply take the place of another, such as a C name, or a name with two tags to keep in order.
  std::optional<Words> ListWords() const;

  TermFactory& factory() { return *factory_; }

  // The codes of "operator+" and the like: one for each arity, and none if it is no operator.
  static std::vector<std::string> OperatorCodes(std::string_view spelling);

 private:
  class Demangler;

  Parsed WithOmissions(Parsed parsed);

  std::unique_ptr<Demangler> demangler_;
  TermFactory* factory_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_PARSER_H_
