// What LLVM's expressions need from us. Part of parser.cc, so that the grammar is inlined as a
// whole.

#ifndef REMAP_NAMES_ITANIUM_DEMANGLER_EXPRESSIONS_H_
#define REMAP_NAMES_ITANIUM_DEMANGLER_EXPRESSIONS_H_

#include "remap/names/itanium/demangler.h"
#include "remap/names/itanium/demangler_pieces.h"
#include "remap/names/itanium/levels.h"

namespace cxxremap {

inline bool IsTemplateId(const Term& term) {
  return term.kind == Kind::kJoin && term.left->kind == Kind::kIdentifier;
}

// A concept is in a namespace, and has template arguments.
inline bool MayBeConceptId(const Term& qualifiers, const Term& base) {
  Levels levels;
  return IsTemplateId(base) && qualifiers.kind == Kind::kUnresolved &&
         Dissect(qualifiers.left, levels)->kind == Kind::kRoot &&
         OutsideTemplates(qualifiers.left) == qualifiers.left;
}

inline const Term* Parser::Demangler::Expression() {
  return Delegated([this] { return parseExpr(); });
}

// LLVM keeps the type of a number as text, where no rule could reach it.
inline const Term* Parser::Demangler::Literal() {
  const char* start = First;
  if (!Eat('L')) return nullptr;
  const Term* subject = nullptr;
  if (Eat('Z') || (*First == '_' && consumeIf("_Z"))) {
    const Term* opening = Since(start);
    const Term* encoding = Encoding();
    if (const Term* id = ConceptId(encoding)) return Eat('E') ? id : nullptr;
    subject = Both(Kind::kJoin, opening, encoding);
    start = First;
  } else {
    subject = Both(Kind::kJoin, stock_->internal, Type());
    if (subject == nullptr) return nullptr;
    start = First;
    // A number in decimal or hexadecimal, perhaps negative or complex; or nothing, for a string.
    while (IsDigit(*First) || IsOneOf(*First, "abcdefn_")) ++First;
  }
  return subject != nullptr && Eat('E') ? make_.Join(subject, Since(start)) : nullptr;
}

// Until clang 17, `ns::Small<T>` is mangled like a variable, and from 18 as the source spells it.
// Under `ignore constraints` both are read as the bare `Small<T>`. Null for anything else.
inline const Term* Parser::Demangler::ConceptId(const Term* encoding) {
  if (!make_.rules().ignores_constraints() || encoding == nullptr) return nullptr;
  const Term* name = encoding->kind == Kind::kEntity ? encoding->left : encoding;
  if (name->kind != Kind::kTemplated || name->left->kind != Kind::kScoped) return nullptr;
  if (OutsideTemplates(name) != name->left->left) return nullptr;
  const Term* arguments = make_.Join(make_.Leaf(Kind::kText, "I"), name->right);
  return make_.Join(name->left->right, make_.Join(arguments, stock_->end));
}

inline const Term* Parser::Demangler::UnresolvedName() {
  if (First[0] != 's' || First[1] != 'r') return UnresolvedBase();
  const Term* code = Take(2);
  const Term* qualifiers = UnresolvedQualifiers();
  const Term* base = qualifiers != nullptr ? UnresolvedBase() : nullptr;
  if (base == nullptr) return nullptr;
  if (make_.rules().ignores_constraints() && MayBeConceptId(*qualifiers, *base)) return base;
  return make_.Join(make_.Join(code, qualifiers), base);
}

// After "sr", GCC always writes a type. clang does too if the source names a template parameter,
// and otherwise copies the source's qualifiers, which add nothing to the substitutions.
inline const Term* Parser::Demangler::UnresolvedQualifiers() {
  if (IsDigit(*First)) return Fork(reading_.gcc) ? Type() : QualifierLevels(stock_->root);
  if (*First != 'N') return Type();

  bool dependent = First[1] == 'T' || First[1] == 'D';
  if (First[1] == 'S' && !IsLower(First[2])) {
    const char* start = First++;
    const Term* first = Substitution();
    if (first == nullptr) return nullptr;
    dependent = (first->kind == Kind::kTemplated ? first->left : first)->kind == Kind::kType;
    First = start;
  }
  if (First[1] != 'N' && Fork(reading_.gcc || !dependent)) return Type();
  ++First;
  const Term* type = Type();
  if (type == nullptr) return nullptr;
  // The join marks where the type ends and the levels begin.
  return QualifierLevels(make_.Join(make_.Leaf(Kind::kText, "N"), type));
}

inline const Term* Parser::Demangler::QualifierLevels(const Term* scope) {
  do {
    scope = Both(Kind::kScoped, scope, Identifier());
    if (scope != nullptr && *First == 'I') scope = Templated(scope);
    if (scope == nullptr) return nullptr;
  } while (!Eat('E'));
  return make_.Pair(Kind::kUnresolved, scope, nullptr);
}

inline const Term* Parser::Demangler::UnresolvedBase() {
  const Term* code = nullptr;
  if ((First[0] == 'd' || First[0] == 'o') && First[1] == 'n') {
    const bool destructor = *First == 'd';
    code = Take(2);
    if (destructor && !IsDigit(*First)) return Both(Kind::kJoin, code, Type());
  }
  const Term* name = IsDigit(*First) ? Identifier() : OperatorName();
  if (name == nullptr) return nullptr;
  while (Eat('B')) {
    const std::string_view tag = SourceName();
    if (tag.empty()) return nullptr;
    has_odd_words_ = true;
    name = make_.Tagged(stock_->empty, name, tag);
  }
  name = make_.Join(code, name);
  return *First == 'I' ? Both(Kind::kJoin, name, BracketedArguments()) : name;
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_DEMANGLER_EXPRESSIONS_H_
