// The constants that shape estimates, each with what it is worth.
//
// A figure in brackets is how much further the estimates are from a fresh profile without that
// constant: on average, and at worst. The distance is the mean of |ln(estimated / fresh)| over all
// counters, weighted by their counts, in eleven of the changes of docs/performance.md. A constant
// with no figure guards against harm, which tests/estimate_harm_test.sh judges.

#ifndef REMAP_ESTIMATE_TUNING_H_
#define REMAP_ESTIMATE_TUNING_H_

namespace cxxremap::estimate {

// The votes of each kind of Landmark, and of a block's position.
inline constexpr double kVotesOfPlace = 3;           // [0.3%, 3%]
inline constexpr double kVotesOfInner = 0.7;         // [8%, 25%]
inline constexpr double kVotesOfInstance = 0.7;      // [4%, 20%]
inline constexpr double kVotesOfCall = 2;            // [4%, 40%]
inline constexpr double kVotesOfOperation = 0.3;     // [0%, 0%]
inline constexpr double kVotesOfShape = 1.2;         // [0%, 1%] For code that moved into a helper.
inline constexpr double kVotesOfAlignment = 2;       // [-0.6%, 2%]
inline constexpr double kVotesOfSamePosition = 1.5;  // [0.4%, 20%]

// How much of its votes a place on an edited line has. After a reformat, every line is edited.
inline constexpr double kShareOfEditedLine = 0.4;  // [-2%, 2%]

// How firmly the fit holds to each kind of Belief. A block's votes get the root of their margin.
inline constexpr double kTrustInGuess = 0.2;
inline constexpr double kTrustInOldBranch = 0.5;  // [0.4%, 4%] if as a guess.
inline constexpr double kTrustInOldCalls = 3;     // [0.3%, 1%] if 1.

// The weight of an edge of which nothing is known, beside an ordinary one of 1.
inline constexpr double kAllocatesMore = 0.03;  // [8%, 91%]
inline constexpr double kMustAllocate = 0.1;    // [7%, 45%]
inline constexpr double kCalls = 0.3;           // [2%, 5%]
inline constexpr double kLeavesLoop = 0.4;  // [-0.8%, 1%] It sets the expected rounds of a loop.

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
