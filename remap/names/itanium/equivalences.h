#ifndef REMAP_NAMES_ITANIUM_EQUIVALENCES_H_
#define REMAP_NAMES_ITANIUM_EQUIVALENCES_H_

// Computes the key of a term under the rules.

#include <array>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/names/itanium/arena.h"
#include "remap/names/itanium/tag_classes.h"
#include "remap/names/itanium/term.h"

namespace cxxremap {

class Omissions;

// The terms that most names have, made once for each set of rules.
struct StockTerms {
  using ByLetter = std::array<const Term*, 26>;

  const Term* root;
  const Term* std;
  const Term* pointer;
  const Term* lvalue_reference;
  const Term* rvalue_reference;
  const Term* constant;
  const Term* internal;
  const Term* pack;        // "J"
  const Term* end;         // "E"
  const Term* empty;       // ""
  ByLetter builtins;       // "i" is int. Null where a letter is no type.
  ByLetter abbreviations;  // "Sa" is std::allocator. Likewise.
};

// Rules in the form that keys are computed from. A term's signature is the hash of its kind and its
// children's keys. Its key is its signature, unless the table puts that in a class.
class Equivalences {
 public:
  struct Class {
    Fingerprint key;
    uint8_t flags;  // Term::Flag
  };
  struct Table {
    void Add(Kind kind, Fingerprint signature, Class its_class) {
      classes[signature] = its_class;
      kinds |= uint32_t{1} << static_cast<int>(kind);
    }

    absl::flat_hash_map<Fingerprint, Class, FoldedHash> classes;
    uint32_t kinds = 0;  // A bit for each kind of term that it has.
  };

  // `tags` must outlive this.
  Equivalences(const TagClasses& tags, bool ignore_constraints, Table table);

  // Under no rules, terms have equal keys only if they are equal.
  static const Equivalences& None();

  CXXREMAP_ALWAYS_INLINE const Class* Find(Kind kind, Fingerprint signature) const {
    if ((table_.kinds >> static_cast<int>(kind) & 1) == 0) return nullptr;
    const uint64_t hash = signature.Folded();
    const uint64_t word = filter_[hash & filter_mask_];
    const uint64_t both = (word >> (hash >> 58)) & (word >> (hash >> 52 & 63)) & 1;
    return __builtin_expect(both == 0, 1) ? nullptr : FindInTable(signature);
  }

  CXXREMAP_ALWAYS_INLINE Fingerprint Signature(Kind kind, const Term* left,
                                               const Term* right) const {
    if (kind == Kind::kScoped && (right->flags & Term::kEndsRename) != 0) {
      return SignatureOfRenamed(*left, *right);
    }
    if (kind == Kind::kTagged) return left->key + right->key;
    if (kind >= Kind::kInternal && kind <= Kind::kRefined) {
      if (kind >= Kind::kDeclared && ignore_constraints_) return left->key;
      return left->key + Mix(kind, right->key, right->key);
    }
    return Mix(kind, KeyOf(left), KeyOf(right));
  }

  // Null unless there are `template` or `module` rules. They must outlive this.
  const Omissions* omissions() const { return omissions_; }
  void set_omissions(const Omissions* omissions) { omissions_ = omissions; }

  bool ignores_constraints() const { return ignore_constraints_; }
  const TagClasses& tags() const { return *tags_; }
  const StockTerms& stock() const { return stock_; }

 private:
  // A qualified name in two parts: the bare path that `rename` applies to, and the tags, linkage
  // and template arguments that it leaves alone.
  struct Separated {
    Fingerprint path;
    Fingerprint decorations;
  };

  const Class* FindInTable(Fingerprint signature) const;
  Fingerprint SignatureOfRenamed(const Term& scope, const Term& name) const;
  Separated Separate(const Term& name, int depth) const;
  void MakeStock();

  // A Bloom filter over the table. Few terms are in the table, and the filter rules out the others
  // without a cache miss, however many rules there are.
  std::vector<uint64_t> filter_;
  uint64_t filter_mask_;
  Table table_;
  const TagClasses* tags_;
  const Omissions* omissions_ = nullptr;
  bool ignore_constraints_;
  StockTerms stock_ = {};
  Arena stock_arena_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_EQUIVALENCES_H_
