#ifndef REMAP_ADVISE_EXPLAIN_EXPLANATION_H_
#define REMAP_ADVISE_EXPLAIN_EXPLANATION_H_

// The command `explain`: why two names match, or why they do not.

#include <string>
#include <string_view>

#include "cxxremap/rules.h"

namespace cxxremap {

struct Explanation {
  bool equal;

  // Lines for a person: both names in C++ spelling, and then either the rules that made them equal,
  // or the first place where they differ and a rule that would bridge it.
  std::string text;
};

// Judges the two names as if each were the only one on its side.
Explanation Explain(const Rules& rules, std::string_view old_name, std::string_view new_name);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_EXPLANATION_H_
