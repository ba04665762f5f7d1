// What keeps the work on one name linear. docs/limits.md says what happens past each, and sets them
// beside what real programs have.

#ifndef REMAP_NAMES_ITANIUM_LIMITS_H_
#define REMAP_NAMES_ITANIUM_LIMITS_H_

#include <cstddef>

namespace cxxremap {

inline constexpr size_t kMaxSymbolBytes = size_t{1} << 20;

// Types, names and expressions inside one another. This bounds the parser's stack.
inline constexpr int kMaxNesting = 256;

// ABI tags on one name, which are compared each with each.
inline constexpr int kMaxTags = 256;

// A longer path is matched like any other, but no rule is suggested for it.
inline constexpr size_t kMaxPathBytes = 4096;

// How many enclosing scopes of a name `rename` and `tag ... in` look through.
inline constexpr int kMaxScopes = 64;

// For code that walks a finished tree, where each item of a list is one level too.
inline constexpr int kMaxWalkDepth = 1500;

// For walks that visit a substituted term at each of its uses, which can be exponentially many.
inline constexpr size_t kMaxWalkSteps = size_t{1} << 20;

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_LIMITS_H_
