#ifndef REMAP_NAMES_ITANIUM_OMISSIONS_H_
#define REMAP_NAMES_ITANIUM_OMISSIONS_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "remap/names/itanium/levels.h"

namespace cxxremap {

// One side of a `template` rule, such as `<T, _, false>`.
struct ArgumentPattern {
  struct Slot {
    const Term* value;  // Null if any argument will do.
    bool kept;          // The other side has it too.
  };

  // The arguments that the other side has too, if these fit.
  std::optional<Items> Match(const Items& arguments) const;

  std::vector<Slot> slots;
};

// What the `template` and `module` rules leave out of a name, so that both of its spellings have
// one key. Unlike an equation, such a rule holds whatever the other template arguments are.
class Omissions {
 public:
  // A rule, by its place in the set, and the key of a part that it changed.
  using Use = std::pair<uint32_t, Fingerprint>;

  // `path` is the key of the template's BarePath().
  void AddTemplate(Fingerprint path, ArgumentPattern pattern, uint32_t rule);

  // What is attached to this module is as if attached to `same`, or to none if that is null.
  void AddModule(Fingerprint module, const Term* same, uint32_t rule);

  // A whole operand of another rule, which covers more and so wins.
  void Exempt(Fingerprint operand) { exempt_.insert(operand); }

  const Term* Apply(const Term& term, TermFactory& make, std::vector<Use>* uses = nullptr) const;

  // Whether this is one of those templates or modules.
  bool IsAbout(const Term& term, TermFactory& make) const {
    if (term.kind == Kind::kModule) return modules_.contains(term.key);
    return term.kind == Kind::kScoped && templates_.contains(KeyOf(GlobalPath(term, make)));
  }

 private:
  const Term* OfTemplate(const Term* term, TermFactory& make, std::vector<Use>* uses) const;

  absl::flat_hash_map<Fingerprint, std::vector<std::pair<ArgumentPattern, uint32_t>>> templates_;
  absl::flat_hash_map<Fingerprint, std::pair<const Term*, std::vector<uint32_t>>> modules_;
  absl::flat_hash_set<Fingerprint> exempt_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_OMISSIONS_H_
