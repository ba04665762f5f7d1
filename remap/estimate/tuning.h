// The constants that shape estimates.

#ifndef REMAP_ESTIMATE_TUNING_H_
#define REMAP_ESTIMATE_TUNING_H_

namespace cxxremap::estimate {

inline constexpr double kVotesOfPlace = 3;
inline constexpr double kVotesOfStatement = 2;
inline constexpr double kVotesOfInner = 0.7;
inline constexpr double kVotesOfInstance = 0.7;
inline constexpr double kVotesOfCall = 2;
inline constexpr double kVotesOfOperation = 0.3;
inline constexpr double kVotesOfShape = 1.2;
inline constexpr double kVotesOfAlignment = 2;
inline constexpr double kVotesOfSamePosition = 1.5;
inline constexpr double kShareOfEditedLine = 0.4;
inline constexpr double kVotesOfEntry = 6;
inline constexpr double kTrustPerVote = 3;
inline constexpr double kMostVotes = 9;
inline constexpr double kTrustInGuess = 0.2;
inline constexpr double kTrustInLikely = 0.5;
inline constexpr double kTrustInMeasured = 2;
inline constexpr double kAllocatesMore = 0.03;
inline constexpr double kMustAllocate = 0.1;
inline constexpr double kCalls = 0.3;
inline constexpr double kLeavesLoop = 0.4;
inline constexpr double kIfEqual = 0.6;
inline constexpr double kLeastShareOfNewPath = 0.02;
inline constexpr double kMostShareOfUnknownPaths = 0.04;
inline constexpr double kTimesCold = 8;
inline constexpr double kTripsOfSimpleLoop = 128;
inline constexpr double kTripsOfOtherLoop = 32;
inline constexpr double kGrowth = 2;

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_TUNING_H_
