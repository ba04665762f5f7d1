// Whole symbols. Part of parser.cc, so that the grammar is inlined as a whole.

#ifndef REMAP_NAMES_ITANIUM_DEMANGLER_ENCODINGS_H_
#define REMAP_NAMES_ITANIUM_DEMANGLER_ENCODINGS_H_

#include <algorithm>

#include "remap/names/itanium/demangler.h"
#include "remap/names/itanium/demangler_pieces.h"

namespace cxxremap {

inline const Term* Parser::Demangler::Symbol() {
  if (First[0] == '_' && First[1] == 'Z') {
    First += 2;
    return Encoding();
  }
  if (!consumeIf("___Z")) {
    has_odd_words_ = true;
    const Term* name = Take(numLeft(), Kind::kIdentifier);
    return make_.Pair(Kind::kEntity, make_.Pair(Kind::kScoped, stock_->root, name), nullptr);
  }
  const Term* function = Encoding();
  const char* start = First;
  if (function == nullptr || !consumeIf("_block_invoke")) return nullptr;
  Eat('_');
  parseNumber();
  return make_.Pair(Kind::kBlock, function, Since(start));
}

inline const Term* Parser::Demangler::Encoding() {
  const Nesting nesting(*this);
  if (nesting.TooDeep()) return nullptr;
  if (*First == 'T' || *First == 'G') return SpecialName();

  const auto at_end = [this] {
    return *First == '\0' || *First == 'E' || *First == '_' || *First == 'Q';
  };
  const Term* name = Name(stock_->root);
  if (name == nullptr) return nullptr;
  if (at_end()) return make_.Pair(Kind::kEntity, name, nullptr);

  // A return type needs no telling from a parameter: the name decides whether there is one.
  const Term* signature = nullptr;
  if (const char* start = First; *First == 'U' && consumeIf("Ua9enable_if")) {
    const Term* attribute = Since(start);
    signature = Both(Kind::kJoin, attribute, BracketedArguments());
    if (signature == nullptr) return nullptr;
  }
  do {
    const Term* type = Type();
    if (type == nullptr) return nullptr;
    if (__builtin_expect(*First == 'U', 0)) type = WithObjectSize(type);
    signature = make_.Join(signature, type);
  } while (!at_end());
  const Term* function = make_.Pair(Kind::kFunction, name, signature);
  return *First == 'Q' ? Constrained(function) : function;
}

// clang writes the attribute pass_object_size(N) after the type of its parameter. LLVM's demangler
// would take it for a qualifier of the next parameter, and count one substitution too many.
inline const Term* Parser::Demangler::WithObjectSize(const Term* parameter) {
  const char* start = First;
  if ((consumeIf("U17pass_object_size") || consumeIf("U25pass_dynamic_object_size")) &&
      IsDigit(*First)) {
    ++First;
    return make_.Join(parameter, Since(start));
  }
  First = start;
  return parameter;
}

inline const Term* Parser::Demangler::SpecialName() {
  // GCC's transaction clones and hidden aliases, which LLVM does not know.
  if (const char* start = First;
      *First == 'G' && (consumeIf("GTt") || consumeIf("GTn") || consumeIf("GA"))) {
    const Term* code = Since(start);
    return Both(Kind::kJoin, code, Encoding());
  }
  if (First[0] == 'G' && First[1] == 'I') {
    const Term* code = Take(2);
    return Both(Kind::kJoin, code, Module(nullptr));
  }
  if (First[0] == 'G' && First[1] == 'V' && (IsLower(First[2]) || First[2] == '_')) {
    return VectorVariant();
  }
  return Delegated([this] { return parseSpecialName(); });
}

// The vector function ABI: "GV", an instruction set, a mask, a length, parameters, "_" and a
// symbol.
inline const Term* Parser::Demangler::VectorVariant() {
  const char* start = First;
  First += 2;
  if (!consumeIf("_LLVM_")) ++First;
  if (!Eat('M') && !Eat('N')) return nullptr;
  while (IsDigit(*First) || IsLower(*First) || IsOneOf(*First, "LRU")) ++First;
  if (!Eat('_') || First == Last || std::find(First, Last, '.') != Last) return nullptr;
  const Term* shape = Since(start);
  return Both(Kind::kVector, Symbol(), shape);
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_DEMANGLER_ENCODINGS_H_
