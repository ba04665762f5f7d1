#ifndef REMAP_NAMES_ITANIUM_TERM_FACTORY_H_
#define REMAP_NAMES_ITANIUM_TERM_FACTORY_H_

// Allocates terms, and computes their keys as it does.

#include <cstring>
#include <new>
#include <string_view>

#include "remap/names/itanium/arena.h"
#include "remap/names/itanium/equivalences.h"
#include "remap/names/itanium/term.h"

namespace cxxremap {

// Makes terms, each with its key under some rules. They live until the next Reset().
class TermFactory {
 public:
  explicit TermFactory(const Equivalences& rules) : rules_(&rules) {}

  void Reset(const Equivalences& rules) {
    rules_ = &rules;
    arena_.Reset();
  }

  // A copy that lives as long as the terms, with kTextPadding zeros after it.
  std::string_view Keep(std::string_view text) {
    char* copy = static_cast<char*>(arena_.Allocate(text.size() + kTextPadding));
    text.copy(copy, text.size());
    std::memset(copy + text.size(), 0, kTextPadding);
    return {copy, text.size()};
  }

  const Term* Leaf(Kind kind, std::string_view text) { return LeafOfKept(kind, Keep(text)); }

  // `text` must be part of something that Keep() returned.
  CXXREMAP_ALWAYS_INLINE const Term* LeafOfKept(Kind kind, std::string_view text) {
    Term* term = New(kind, HashPadded(static_cast<uint64_t>(kind), text), 0);
    term->characters = text.data();
    term->right = nullptr;
    term->length = text.size();
    return term;
  }

  CXXREMAP_ALWAYS_INLINE const Term* Pair(Kind kind, const Term* left, const Term* right) {
    const bool wraps = kind >= Kind::kTagged && kind <= Kind::kRefined;
    Term* term = New(kind, rules_->Signature(kind, left, right), wraps ? left->flags : 0);
    term->left = left;
    term->right = right;
    return term;
  }

  // Appends to a list, which starts out null.
  CXXREMAP_ALWAYS_INLINE const Term* Join(const Term* list, const Term* item) {
    return list == nullptr ? item : Pair(Kind::kJoin, list, item);
  }

  // `name` with one more ABI tag. It is declared in `scope`.
  const Term* Tagged(const Term* scope, const Term* name, std::string_view tag);

  const Term* AsOccurrence(const Term* term, uint16_t occurrence) {
    if (term->occurrence == occurrence) return term;
    Term* copy = new (arena_.Allocate(sizeof(Term))) Term(*term);
    copy->occurrence = occurrence;
    return copy;
  }

  // A file or folder, with "." and repeated slashes left out.
  const Term* Path(std::string_view path);

  const Equivalences& rules() const { return *rules_; }
  const StockTerms& stock() const { return rules_->stock(); }
  Arena& arena() { return arena_; }

 private:
  CXXREMAP_ALWAYS_INLINE Term* New(Kind kind, Fingerprint key, uint8_t flags) {
    if (kind != Kind::kText) {
      if (const Equivalences::Class* found = rules_->Find(kind, key)) {
        key = found->key;
        flags |= found->flags;
      }
    }
    Term* term = new (arena_.Allocate(sizeof(Term))) Term;
    term->key = key;
    term->kind = kind;
    term->flags = flags;
    term->occurrence = 0;
    return term;
  }

  const Equivalences* rules_;
  Arena arena_;
};

// The outermost namespace, class or function around `name`, which is declared in `scope`: "shop"
// for shop::Cart::add. For a name in the global scope, it is the name itself.
std::string_view TopLevelName(const Term* scope, const Term* name);

// The hash of a term's kind and its children's keys. It is the term's key too, unless a rule makes
// the term equivalent to another.
Fingerprint SignatureOf(const Term& term, const Equivalences& rules);

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_TERM_FACTORY_H_
