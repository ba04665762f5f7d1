// Names. Part of parser.cc, so that the grammar is inlined as a whole.

#ifndef REMAP_NAMES_ITANIUM_DEMANGLER_NAMES_H_
#define REMAP_NAMES_ITANIUM_DEMANGLER_NAMES_H_

#include "remap/names/itanium/demangler.h"
#include "remap/names/itanium/demangler_pieces.h"
#include "remap/names/itanium/levels.h"

namespace cxxremap {

inline const Term* Parser::Demangler::Entity() {
  const Term* name = Name(stock_->root);
  return name != nullptr ? make_.Pair(Kind::kEntity, name, nullptr) : nullptr;
}

inline const Term* Parser::Demangler::Name(const Term* root) {
  if (*First == 'N') return NestedName(root);
  return *First == 'Z' ? LocalName() : UnscopedName(root);
}

inline const Term* Parser::Demangler::NestedName(const Term* root) {
  const char* start = ++First;
  const Term* qualifiers = nullptr;
  const Term* name = root;
  const Term* module = nullptr;
  if (!IsDigit(*First)) {
    if (First[0] == 'K' && (IsDigit(First[1]) || First[1] == 'S')) {
      ++First;
      qualifiers = stock_->constant;
    } else if (*First != 'S') {
      if (!Eat('H')) {
        parseCVQualifiers();
        if (!Eat('R')) Eat('O');
      }
      if (First != start) qualifiers = Since(start);
    }
    if (First[0] == 'S' && First[1] == 't') {
      First += 2;
      name = stock_->std;
    } else if (*First == 'S') {
      name = Substitution();
      if (name != nullptr && name->kind == Kind::kModule) module = std::exchange(name, root);
    } else if (*First == 'T') {
      name = Parameter();
      if (name != nullptr) name = Remember(make_.Pair(Kind::kType, name, nullptr));
    } else if (First[0] == 'D' && (First[1] == 't' || First[1] == 'T')) {
      name = UnusualType();
    }
    if (name == nullptr) return nullptr;
  }

  while (true) {
    if (*First != 'I') {
      name = Member(name, std::exchange(module, nullptr));
    } else if (name != root && name->kind != Kind::kTemplated) {
      name = Templated(name);
    } else {
      return nullptr;
    }
    if (name == nullptr) return nullptr;
    if (Eat('E')) break;
    if (__builtin_expect(Eat('M'), 0)) {
      // GCC before 13 does not make the variable that holds a lambda substitutable.
      const bool substitutable = Fork(!reading_.gcc);
      name = make_.Pair(Kind::kInitializer, name, substitutable ? nullptr : stock_->empty);
      if (!substitutable) continue;
    }
    if (Remember(name) == nullptr) return nullptr;
  }
  if (qualifiers == nullptr) return name;
  has_odd_words_ |= IsGlobal(name);  // No function outside a class is `const`.
  return make_.Pair(Kind::kMethod, name, qualifiers);
}

inline const Term* Parser::Demangler::UnscopedName(const Term* root) {
  const Term* module = nullptr;
  if (First[0] == 'S' && First[1] == 't') {
    First += 2;
    root = stock_->std;
  } else if (*First == 'S') {
    const Term* substituted = Substitution();
    if (substituted == nullptr) return nullptr;
    if (substituted->kind != Kind::kModule) return Templated(substituted);
    module = substituted;
  }
  const Term* name = Member(root, module);
  if (name == nullptr || *First != 'I') return name;
  return Remember(name) != nullptr ? Templated(name) : nullptr;
}

inline const Term* Parser::Demangler::LocalName() {
  const Nesting nesting(*this);
  if (nesting.TooDeep()) return nullptr;
  ++First;
  const Term* function = Encoding();
  const char* start = First;
  if (function == nullptr || !Eat('E')) return nullptr;
  if (First[0] == 'd' && (First[1] == '_' || IsDigit(First[1]))) {  // In a default argument.
    ++First;
    parseNumber();
    if (!Eat('_')) return nullptr;
  }
  function = make_.Pair(Kind::kJoin, function, Since(start));

  const char* entity_start = First;
  const size_t candidates = candidate_count_;
  const Term* entity = LocalEntity(make_.Pair(Kind::kLocal, function, nullptr));
  if (entity == nullptr || *First != '_') return entity;

  // The discriminator comes last but belongs to the scope, which substitutions inside the entity
  // have already used. Reading again is exponential in the nesting, hence the allowance.
  start = First;
  First = llvm::itanium_demangle::parse_discriminator(First, Last);
  if (First == start) return entity;
  const Term* discriminator = Since(start);
  has_odd_words_ = true;  // They are about to be listed again.
  rereading_left_ -= start - entity_start;
  if (rereading_left_ < 0) {
    too_complex_ = true;
    return nullptr;
  }
  const char* end = std::exchange(First, entity_start);
  candidate_count_ = candidates;
  entity = LocalEntity(make_.Pair(Kind::kLocal, function, discriminator));
  return std::exchange(First, end) == start ? entity : nullptr;
}

inline const Term* Parser::Demangler::LocalEntity(const Term* scope) {
  const bool string_literal = First[0] == 's' && !IsLower(First[1]);
  if (string_literal) return make_.Pair(Kind::kScoped, scope, Take(1));
  if (const Term* frame = IsDigit(*First) ? CoroutineFrame() : nullptr) {
    has_odd_words_ = true;
    return make_.Pair(Kind::kScoped, scope, frame);
  }
  const bool local_again = *First == 'Z';
  const Term* entity = Name(scope);
  if (entity == nullptr) return nullptr;
  const Term* root = entity;
  for (int depth = 0; root->IsName() && depth < kMaxScopes; ++depth) root = root->left;
  if (root->key == scope->key && !local_again) return entity;
  // It began with a substitution from elsewhere, which must not hide the function.
  return make_.Pair(Kind::kScoped, scope, make_.Pair(Kind::kEntity, entity, nullptr));
}

// GCC names this local class after its function's symbol, which says nothing that the scope does
// not, and changes with it. Reads nothing if the next identifier is no such name.
inline const Term* Parser::Demangler::CoroutineFrame() {
  constexpr size_t kSize = std::string_view(".Frame").size();
  const char* start = First;
  const std::string_view text = SourceName();
  if (text.size() > kSize && text[text.size() - kSize] == '.') {
    const std::string_view ending = text.substr(text.size() - kSize);
    if (ending == ".Frame" || ending == ".frame") return make_.LeafOfKept(Kind::kFrame, ending);
  }
  First = start;
  return nullptr;
}

CXXREMAP_ALWAYS_INLINE inline const Term* Parser::Demangler::Member(const Term* scope,
                                                                    const Term* module) {
  if (IsDigit(*First) && module == nullptr) {
    const char* start = First;
    const std::string_view text = SourceName();
    if (text.empty()) return nullptr;
    if (__builtin_expect(*First != 'B', 1)) {
      return AddWord(make_.Pair(Kind::kScoped, scope, make_.LeafOfKept(Kind::kIdentifier, text)));
    }
    First = start;
  }
  return UnusualMember(scope, module);
}

inline const Term* Parser::Demangler::UnusualMember(const Term* scope, const Term* module) {
  if (*First == 'S' && module == nullptr) {
    module = Substitution();
    if (module == nullptr || module->kind != Kind::kModule) return nullptr;
  }
  if (*First == 'W') {
    module = Module(module);
    if (module == nullptr) return nullptr;
  }
  const Term* as_friend = *First == 'F' && scope != stock_->root ? Take(1) : nullptr;
  // A constrained friend is in its namespace until clang 17, and in its class template from 18 or,
  // if it is a template too, from 20.
  if (as_friend != nullptr && make_.rules().ignores_constraints()) scope = OutsideTemplates(scope);
  const bool internal = Eat('L');
  const Term* name = BareName(scope);
  if (name == nullptr) return nullptr;
  for (int tags = 1; Eat('B'); ++tags) {
    const std::string_view tag = SourceName();
    too_complex_ |= tags > kMaxTags;
    if (tag.empty() || tags > kMaxTags) return nullptr;
    has_odd_words_ |= tags > 1;
    AddWord(make_.LeafOfKept(Kind::kText, tag));
    name = make_.Tagged(scope, name, tag);
  }
  if (internal) name = make_.Pair(Kind::kInternal, name, stock_->internal);
  if (as_friend != nullptr) name = make_.Pair(Kind::kDeclared, name, as_friend);
  if (module != nullptr) name = make_.Pair(Kind::kAttached, name, module);
  return make_.Pair(Kind::kScoped, scope, name);
}

inline const Term* Parser::Demangler::BareName(const Term* scope) {
  if (IsDigit(*First)) return Identifier();
  if (IsLower(*First)) return OperatorName();
  if (*First == 'U') return Delegated([this] { return parseUnnamedTypeName(nullptr); });
  if (First[0] == 'D' && First[1] == 'C') {  // A structured binding.
    const Term* names = Take(2);
    do {
      names = Both(Kind::kJoin, names, Identifier());
    } while (names != nullptr && !Eat('E'));
    return Both(Kind::kJoin, names, stock_->end);
  }

  if (scope == stock_->root) return nullptr;
  const auto is_variant = [](char c) { return c >= '0' && c <= '5'; };
  if (IsOneOf(*First, "CD") && is_variant(First[1])) return Take(2, Kind::kOperator);
  if (First[0] != 'C' || First[1] != 'I' || !is_variant(First[2])) return nullptr;
  // The base of an inherited constructor: a type to GCC, and a mere name to clang.
  const Nesting nesting(*this);
  if (nesting.TooDeep()) return nullptr;
  const Term* code = Take(3);
  return Both(Kind::kJoin, code, Fork(reading_.gcc) ? Type() : Entity());
}

inline const Term* Parser::Demangler::OperatorName() {
  if (First[0] == 'c' && First[1] == 'v') {
    const Nesting nesting(*this);
    if (nesting.TooDeep()) return nullptr;
    const Term* code = Take(2);
    const bool was_in_conversion = std::exchange(in_conversion_, true);
    const Term* type = Type();
    in_conversion_ = was_in_conversion;
    return Both(Kind::kJoin, code, type);
  }
  if ((First[0] == 'l' && First[1] == 'i') || First[0] == 'v') {  // These hold an identifier.
    return Delegated([this] { return parseOperatorName(nullptr); });
  }
  const char* start = First;
  return parseOperatorName(nullptr) != nullptr ? Since(start, Kind::kOperator) : nullptr;
}

inline const Term* Parser::Demangler::Module(const Term* parent) {
  while (*First == 'W') {
    const Term* code = Take(First[1] == 'P' ? 2 : 1);
    const Term* name = Both(Kind::kJoin, code, Identifier());
    if (name == nullptr) return nullptr;
    parent = Remember(make_.Pair(Kind::kModule, parent, name));
  }
  return parent;
}

inline const Term* Parser::Demangler::Identifier() {
  const std::string_view text = SourceName();
  return text.empty() ? nullptr : AddWord(make_.LeafOfKept(Kind::kIdentifier, text));
}

CXXREMAP_ALWAYS_INLINE inline std::string_view Parser::Demangler::SourceName() {
  const char* next = First;
  if (!IsDigit(*next) || *next == '0') return {};
  // One digit and two are about equally likely, so that choice is arithmetic and not a branch.
  const size_t first = next[0] - '0';
  const size_t second = static_cast<unsigned char>(next[1] - '0');
  const size_t two = second < 10 ? 1 : 0;
  size_t length = first + (-two & (first * 9 + second));
  next += 1 + two;
  while (__builtin_expect(IsDigit(*next), 0) && length <= kMaxSymbolBytes) {
    length = length * 10 + (*next++ - '0');
  }
  if (length > static_cast<size_t>(Last - next)) return {};
  First = next + length;
  return {next, length};
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_DEMANGLER_NAMES_H_
