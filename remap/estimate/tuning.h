// The constants that shape estimates, each with what it is worth.
//
// A figure in brackets is how much further the estimates are from a fresh profile without that
// constant: on average, and at worst. The distance is the mean of |ln(estimated / fresh)| over all
// counters, weighted by their counts, in eleven of the changes of docs/performance.md. A constant
// that guards against harm names the test that fails without it instead.

#ifndef REMAP_ESTIMATE_TUNING_H_
#define REMAP_ESTIMATE_TUNING_H_

namespace cxxremap::estimate {

// The votes of each kind of Landmark, and of a block's position. Without one, it has none.
inline constexpr double kVotesOfPlace = 3;           // @
inline constexpr double kVotesOfInner = 0.7;         // @
inline constexpr double kVotesOfInstance = 0.7;      // @
inline constexpr double kVotesOfCall = 2;            // @
inline constexpr double kVotesOfOperation = 0.3;     // @
inline constexpr double kVotesOfShape = 1.2;         // @
inline constexpr double kVotesOfAlignment = 2;       // @
inline constexpr double kVotesOfSamePosition = 1.5;  // @

// How much of its votes a place on an edited line has.
inline constexpr double kShareOfEditedLine = 0.4;  // @

// How firmly the fit holds to each kind of Belief. A block's votes get the root of their margin.
// Without one, it is as the line before it.
inline constexpr double kTrustInGuess = 0.2;
inline constexpr double kTrustInOldBranch = 0.5;  // @
inline constexpr double kTrustInOldCalls = 3;     // @

// The weight of an edge of which nothing is known, beside an ordinary one of 1.
inline constexpr double kAllocatesMore = 0.03;  // @
inline constexpr double kMustAllocate = 0.1;    // @
inline constexpr double kCalls = 0.3;           // @
inline constexpr double kLeavesLoop = 0.4;      // @

// The most that the unknown edges of a branch take from its measured ones, so as not to be cold.
inline constexpr double kMostShareOfUnknownPaths = 0.04;

// How many times clang's threshold for cold code an unknown loop runs at least.
inline constexpr double kTimesCold = 8;

// The least rounds of an unknown loop. LLVM assumes 32 without a profile. With one it vectorises no
// loop of fewer than 16, and interleaves only as far as two vector rounds fit.
inline constexpr double kTripsOfSimpleLoop = 128;
inline constexpr double kTripsOfOtherLoop = 32;

// With this many times its old calls, a function's own counts are no longer taken for measured.
inline constexpr double kGrowth = 2;

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_TUNING_H_
