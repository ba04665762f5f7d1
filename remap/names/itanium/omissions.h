#ifndef REMAP_NAMES_ITANIUM_OMISSIONS_H_
#define REMAP_NAMES_ITANIUM_OMISSIONS_H_

// Implements the `template` and `module` rules for keys, by leaving out of a name whatever the rule
// lets differ.

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/names/itanium/levels.h"

namespace cxxremap {

// One side of a `template` rule, such as `<T, _, false>`.
struct ArgumentPattern {
  struct Slot {
    const Term* value;  // Null if any argument will do.
    bool kept;          // The other side has it too.
  };

  // If `arguments` fit the pattern, returns those of them that the rule's other side has too.
  std::optional<Items> Match(const Items& arguments) const;

  std::vector<Slot> slots;
};

// The signature of a function template refers to the template's parameters by position: T_ is the
// first, T0_ the second. When a `template` rule moves the parameters, this moves those references
// with them. One instance serves one call of MapTerm().
class MovedParameters {
 public:
  // For each old position of a parameter, its new position.
  using Positions = llvm::SmallVector<unsigned, 8>;

  // Records how the parameters moved in `templated`, a term as it was before MapTerm().
  void Add(const Term& templated, Positions positions);

  // Takes what MapTerm() gives its callback. Returns `rebuilt`, with the references moved if it is
  // a function whose name was added.
  const Term* Apply(const Term& original, const Term& rebuilt, TermFactory& make) const;

 private:
  llvm::SmallDenseMap<const Term*, Positions, 2> by_name_;
};

// If the symbol is the initializer of a module or of one of its partitions, such as _ZGIW3geo,
// returns that module. Otherwise null.
const Term* InitializedModule(const Term& symbol);

// What the `template` and `module` rules leave out of a name, so that both of its spellings have
// one key. Unlike an equation, such a rule holds whatever the other template arguments are.
class Omissions {
 public:
  // A rule, by its place in the set, and the key of a part that it changed.
  using Use = std::pair<uint32_t, Fingerprint>;

  // `path` is the key of the template's BarePath().
  void AddTemplate(Fingerprint path, ArgumentPattern pattern, uint32_t rule);

  // Treats names in `module` as if they were in the module `same`, or in no module if that is null.
  void AddModule(Fingerprint module, const Term* same, uint32_t rule);

  // Leaves this term alone, because another rule names all of it, and the more specific rule wins.
  void Exempt(Fingerprint operand) { exempt_.insert(operand); }

  const Term* Apply(const Term& term, TermFactory& make, std::vector<Use>* uses = nullptr) const;

  // Whether this is one of those templates or modules.
  bool IsAbout(const Term& term, TermFactory& make) const {
    if (term.kind == Kind::kModule) return modules_.contains(term.key);
    return term.kind == Kind::kScoped && templates_.contains(KeyOf(GlobalPath(term, make)));
  }

 private:
  const Term* OfTemplate(const Term& original, const Term& rebuilt, MovedParameters& moved,
                         TermFactory& make, std::vector<Use>* uses) const;
  const Term* OfModule(const Term& module, std::vector<Use>* uses) const;

  absl::flat_hash_map<Fingerprint, std::vector<std::pair<ArgumentPattern, uint32_t>>> templates_;
  absl::flat_hash_map<Fingerprint, std::pair<const Term*, std::vector<uint32_t>>> modules_;
  absl::flat_hash_set<Fingerprint> exempt_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_OMISSIONS_H_
