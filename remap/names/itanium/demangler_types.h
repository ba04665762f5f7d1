// Types and template arguments. Part of parser.cc, so that the grammar is inlined as a whole.

#ifndef REMAP_NAMES_ITANIUM_DEMANGLER_TYPES_H_
#define REMAP_NAMES_ITANIUM_DEMANGLER_TYPES_H_

#include "remap/names/itanium/demangler.h"
#include "remap/names/itanium/demangler_expressions.h"
#include "remap/names/itanium/demangler_pieces.h"

namespace cxxremap {

// Only dispatches, so that the commonest types pay for no frame of their own.
inline const Term* Parser::Demangler::Type() {
  const char c = *First;
  if (c == 'N') return NestedType();
  if (c == 'S' && First[1] != 't') return SubstitutedType();
  if (IsLower(c)) {
    if (const Term* builtin = stock_->builtins[c - 'a']) {
      ++First;
      return builtin;
    }
  }
  if (c == 'P') return ModifiedType(stock_->pointer);
  if (c == 'R') return ModifiedType(stock_->lvalue_reference);
  if (c == 'O') return ModifiedType(stock_->rvalue_reference);
  // A function type and its qualifiers are one type.
  if (c == 'K' && First[1] != 'F' && !(First[1] == 'D' && IsOneOf(First[2], "oOwx")))
    return ModifiedType(stock_->constant);
  return OtherType();
}

CXXREMAP_NEVER_INLINE inline const Term* Parser::Demangler::NestedType() {
  return Remember(NestedName(stock_->root));
}

CXXREMAP_NEVER_INLINE inline const Term* Parser::Demangler::ModifiedType(const Term* modifier) {
  const Nesting nesting(*this);
  if (nesting.TooDeep()) return nullptr;
  ++First;
  const Term* modified = Type();
  return modified != nullptr ? Remember(make_.Pair(Kind::kType, modifier, modified)) : nullptr;
}

CXXREMAP_NEVER_INLINE inline const Term* Parser::Demangler::OtherType() {
  if (*First == 'T' && !IsOneOf(First[1], "sue")) {
    const Term* parameter = Parameter();
    if (parameter != nullptr) parameter = Remember(make_.Pair(Kind::kType, parameter, nullptr));
    // In `operator T<int>`, the arguments are usually the operator's.
    if (parameter == nullptr || *First != 'I' || (in_conversion_ && Fork(true))) return parameter;
    return Remember(Templated(parameter));
  }
  const bool unnamed = First[0] == 'U' && (First[1] == 't' || First[1] == 'l');
  if (IsDigit(*First) || IsOneOf(*First, "SZLW") || unnamed) return Remember(Name(stock_->root));
  return UnusualType();
}

CXXREMAP_NEVER_INLINE inline const Term* Parser::Demangler::SubstitutedType() {
  const char* start = First;
  const Term* type = Substitution();
  if (type == nullptr) return nullptr;
  if (__builtin_expect(type->kind == Kind::kModule, 0)) {
    First = start;
    return Remember(UnscopedName(stock_->root));
  }
  if (*First != 'I' || (in_conversion_ && Fork(type->kind != Kind::kScoped))) return type;
  return Remember(Templated(type));
}

inline const Term* Parser::Demangler::UnusualType() {
  const char* start = First;
  if (Eat('u')) {  // A vendor's type. LLVM would read its arguments without asking us.
    if (SourceName().empty()) return nullptr;
    const Term* name = Since(start);
    return Remember(*First == 'I' ? Both(Kind::kType, name, BracketedArguments())
                                  : make_.Pair(Kind::kType, name, nullptr));
  }
  if (First[0] == 'D' && (First[1] == 'k' || First[1] == 'K')) {
    const Term* plain = make_.Leaf(Kind::kBuiltin, First[1] == 'k' ? "Da" : "Dc");
    const Term* code = Take(2);
    return Both(Kind::kRefined, plain, Both(Kind::kJoin, code, Entity()));
  }
  if (*First == 'D' && consumeIf("DF")) {  // LLVM does not know _Float32x.
    if (parseNumber().empty() || !(Eat('_') || Eat('x') || Eat('b'))) return nullptr;
    return Since(start, Kind::kBuiltin);
  }
  if (!IsOneOf(*First, "rVKUDFAMTCG")) return nullptr;

  Pieces pieces{start};
  if (!Delegate(pieces, [this] { return AbstractManglingParser::parseType(); })) return nullptr;
  if (Subs.empty()) return Since(start, Kind::kBuiltin);
  Subs.pop_back();
  if (pieces.earlier == nullptr) return Remember(make_.Pair(Kind::kType, pieces.last, nullptr));
  return Remember(make_.Pair(Kind::kType, pieces.earlier, pieces.last));
}

CXXREMAP_ALWAYS_INLINE inline const Term* Parser::Demangler::Substitution() {
  const char* next = First + 1;
  if (IsLower(*next)) {
    const Term* abbreviated = stock_->abbreviations[*next - 'a'];
    First = next + 1;
    if (__builtin_expect(*First != 'B', 1) || abbreviated == nullptr) return abbreviated;
    const char* start = First;
    while (Eat('B')) {
      if (SourceName().empty()) return nullptr;
    }
    return Remember(make_.Pair(Kind::kType, abbreviated, Since(start)));
  }
  size_t index = 0;
  if (*next != '_') {
    for (; *next != '_'; ++next) {
      const size_t decimal = static_cast<unsigned char>(*next - '0');
      const size_t letter = static_cast<unsigned char>(*next - 'A');
      const size_t digit = decimal < 10 ? decimal : letter + 10;
      index = index * 36 + digit;
      if (digit >= 36 || index >= candidate_count_) return nullptr;
    }
    ++index;
  }
  First = next + 1;
  return index < candidate_count_ ? candidates_[index] : nullptr;
}

// A template parameter stays its number, and is not replaced by the argument that it stands for.
inline const Term* Parser::Demangler::Parameter() {
  const char* start = First;
  if (!Eat('T')) return nullptr;
  if (Eat('L') && (parseNumber().empty() || !Eat('_'))) return nullptr;
  while (IsDigit(*First)) ++First;
  return Eat('_') ? Since(start) : nullptr;
}

// A <template-param-decl>. LLVM's recurses without asking us.
inline const Term* Parser::Demangler::Declaration() {
  const Nesting nesting(*this);
  if (nesting.TooDeep() || !isTemplateParamDecl()) return nullptr;
  const char sort = First[1];
  const Term* code = Take(2);
  switch (sort) {
    case 'k':
      return Both(Kind::kRefined, make_.Leaf(Kind::kText, "Ty"), Both(Kind::kJoin, code, Entity()));
    case 'n':
      return Both(Kind::kJoin, code, Type());
    case 'p':
      return Both(Kind::kJoin, code, Declaration());
    case 't':
      while (code != nullptr && !Eat('E')) {
        code = *First == 'Q' ? Constrained(code) : Both(Kind::kJoin, code, Declaration());
      }
      return Both(Kind::kJoin, code, stock_->end);
    default:
      return code;
  }
}

inline const Term* Parser::Demangler::Templated(const Term* name) {
  const Term* arguments = Eat('I') ? Arguments() : nullptr;
  return arguments != nullptr ? make_.Pair(Kind::kTemplated, name, arguments) : nullptr;
}

// Up to and including the "E".
inline const Term* Parser::Demangler::Arguments() {
  const Nesting nesting(*this);
  if (nesting.TooDeep()) return nullptr;
  if (Eat('E')) return stock_->empty;
  const bool was_in_conversion = std::exchange(in_conversion_, false);
  const Term* list = nullptr;
  do {
    const Term* argument = Argument();
    if (argument == nullptr) return nullptr;
    list = make_.Join(list, argument);
    if (__builtin_expect(*First == 'Q', 0)) {
      list = Constrained(list);
      if (list == nullptr || *First != 'E') return nullptr;
    }
  } while (!Eat('E'));
  in_conversion_ = was_in_conversion;
  return list;
}

// Arguments with the letters around them: a pack, or those of something that is not a name.
inline const Term* Parser::Demangler::BracketedArguments() {
  if (*First != 'I' && *First != 'J') return nullptr;
  const Term* opening = Eat('J') ? stock_->pack : Take(1);
  return Both(Kind::kJoin, Both(Kind::kJoin, opening, Arguments()), stock_->end);
}

CXXREMAP_ALWAYS_INLINE inline const Term* Parser::Demangler::Argument() {
  return IsOneOf(*First, "IJLTX") ? UnusualArgument() : Type();
}

inline const Term* Parser::Demangler::UnusualArgument() {
  switch (*First) {
    case 'L': {
      const Term* literal = Literal();
      if (literal == nullptr || !IsTemplateId(*literal)) return literal;
      // It was a concept-id, which is an expression.
      return make_.Join(make_.Join(make_.Leaf(Kind::kText, "X"), literal), stock_->end);
    }
    case 'I':  // How old GCCs open a pack.
    case 'J':
      return BracketedArguments();
    case 'X': {
      const Term* opening = Take(1);
      const Term* expression = Both(Kind::kJoin, opening, Expression());
      return expression != nullptr && Eat('E') ? make_.Join(expression, stock_->end) : nullptr;
    }
    case 'T':
      if (isTemplateParamDecl()) {
        const Nesting nesting(*this);
        const Term* declaration = Declaration();
        return declaration != nullptr ? Both(Kind::kDeclared, UnusualArgument(), declaration)
                                      : nullptr;
      }
      [[fallthrough]];
    default:
      return Type();
  }
}

inline const Term* Parser::Demangler::Constrained(const Term* term) {
  const Term* code = Take(1);
  return Both(Kind::kConstrained, term, Both(Kind::kJoin, code, Expression()));
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_DEMANGLER_TYPES_H_
