#ifndef REMAP_NAMES_RULES_CLOSURE_H_
#define REMAP_NAMES_RULES_CLOSURE_H_

#include <memory>
#include <vector>

#include "remap/names/itanium/equivalences.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// How long a chain of rules may be in which each matters only because of the one before.
inline constexpr int kMaxClosureRounds = 100;

// Works out all that the equations imply: they chain, and terms whose parts are equivalent are
// equivalent. Their order does not change the classes. Returns null past kMaxClosureRounds.
std::unique_ptr<Equivalences> Close(const std::vector<const Equation*>& equations,
                                    const TagClasses& tags, bool ignore_constraints);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_CLOSURE_H_
