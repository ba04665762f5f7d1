#ifndef REMAP_NAMES_REWRITE_CHOICES_H_
#define REMAP_NAMES_REWRITE_CHOICES_H_

#include <cstddef>

#include "llvm/ADT/SmallVector.h"
#include "remap/names/itanium/fingerprint.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// The places where the rules allow a name several spellings. Rewriting it again for as long as
// Next() is true goes through every combination.
class Choices {
 public:
  // Which of `options` to take at a place. One that comes up again gets the same answer. `rule` is
  // the cause, or null if the first option is so likely that the name counts as settled.
  size_t Pick(Fingerprint place, size_t options, const Rule* rule) {
    if (options == 1) return 0;
    if (rule_ == nullptr) rule_ = rule;
    for (const Choice& choice : choices_) {
      if (choice.place == place) return choice.taken;
    }
    if (choices_.size() < kMaxPlaces) choices_.push_back({place, 0, options});
    return 0;
  }

  bool Next() {
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().options) {
      choices_.pop_back();
    }
    return !choices_.empty();
  }

  // The first rule that left something open.
  const Rule* rule() const { return rule_; }

 private:
  // Nobody goes through the combinations of that many.
  static constexpr size_t kMaxPlaces = 16;

  struct Choice {
    Fingerprint place;
    size_t taken;
    size_t options;
  };

  llvm::SmallVector<Choice, 2> choices_;
  const Rule* rule_ = nullptr;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_CHOICES_H_
