// A mangled name as a binary tree that loses nothing: every byte of the mangling is in a leaf or
// implied by a kind. A substitution is a second pointer to the term that it stands for.
//
//   _ZNK3Cup4fillEPi   Cup::fill(int*) const
//   Function(Method(Scoped(Scoped(Root, Cup), fill), "K"), Type("P", i))

#ifndef REMAP_NAMES_ITANIUM_TERM_H_
#define REMAP_NAMES_ITANIUM_TERM_H_

#include <cstdint>
#include <string_view>

#include "remap/names/itanium/fingerprint.h"

namespace cxxremap {

enum class Kind : uint8_t {
  // Leaves.
  kRoot,        // The global scope.
  kIdentifier,  // Without its length.
  kOperator,    // The code of an operator, constructor or destructor.
  kBuiltin,     // A type that is never substituted.
  kTag,         // An ABI tag. Its key is zero if the rules equate it with no tag.
  kFileName,    // A source file's base name.
  kFrame,       // ".Frame", after the mangled function in GCC's name for a coroutine's frame.
  kText,        // Any other piece of the mangling. No rule reaches it.

  // Wrappers: the left term, and something more. They add to its key, so their order is immaterial
  // and one that the rules ignore adds nothing.
  kTagged,       // unqualified name, tag
  kInternal,     // unqualified name with internal linkage, "L"
  kAttached,     // unqualified name, module
  kDeclared,     // template argument or friend, what clang 18 began to put before it
  kConstrained,  // template arguments or function, its requires-clause
  kRefined,      // `auto` or `typename`, the constrained form that is mangled in its place

  // Names. On the left is the enclosing name. One that nothing else wraps is a type.
  kScoped,       // scope, unqualified name
  kTemplated,    // template, arguments
  kMethod,       // name, its cv- and ref-qualifiers
  kInitializer,  // variable whose initializer holds a lambda, non-null if not substitutable

  // The rest.
  kLocal,       // The scope inside a function: its encoding and what follows, discriminator.
  kEntity,      // A name that is no type or function: a variable, a concept.
  kFunction,    // name, signature
  kType,        // A substitutable type: left then right, if any.
  kJoin,        // Left then right. Lists lean to the left.
  kModule,      // parent module if any, name
  kUnresolved,  // The qualifiers of a dependent name, as the source spells them.
  kBlock,       // enclosing function, "_block_invoke" and number
  kVector,      // scalar function or C name, "GV" and the shape of its vector variant
  kPath,        // folder, component
};

struct Term {
  // What the `rename` rules say of the terms with this key.
  enum Flag : uint8_t {
    kEndsRename = 1,  // An unqualified name that is the last part of an operand.
    kRenamed = 2,     // A whole operand.
    kMoved = 4,       // Likewise, and the rules put it in another scope.
  };

  Fingerprint key;  // Equal for terms that are equivalent under the rules.
  union {
    const Term* left;
    const char* characters;
  };
  const Term* right;  // May be null.
  uint32_t length;
  Kind kind;
  uint8_t flags;

  // Tells apart equal terms that the compiler did not substitute for one another, such as two
  // overloaded templates. It is no part of the key. See Parser::NumberOccurrences().
  uint16_t occurrence;

  bool IsLeaf() const { return kind <= Kind::kText; }
  bool IsWrapper() const { return kind >= Kind::kTagged && kind <= Kind::kRefined; }
  bool IsName() const { return kind >= Kind::kScoped && kind <= Kind::kInitializer; }

  bool MayBeShared() const { return IsName() || kind == Kind::kType || kind == Kind::kModule; }

  std::string_view text() const { return {characters, length}; }  // Of a leaf.
};

inline Fingerprint KeyOf(const Term* term) { return term != nullptr ? term->key : kNoFingerprint; }

CXXREMAP_ALWAYS_INLINE inline Fingerprint Mix(Kind kind, Fingerprint a, Fingerprint b) {
  return MixHashes(static_cast<uint8_t>(kind), a, b);
}

inline bool HasWrapper(const Term* term, Kind wrapper) {
  while (term->IsWrapper() && term->kind != wrapper) term = term->left;
  return term->kind == wrapper;
}

// The term inside any wrappers.
inline const Term* Unwrapped(const Term* term) {
  while (term->IsWrapper()) term = term->left;
  return term;
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_TERM_H_
