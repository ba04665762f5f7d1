// Keeps unknown code from being taken for cold.
//
// clang optimises cold code for size, and does not vectorise or unroll a loop that it believes to
// be short. So a count that is too low can triple a loop's instructions, while one that is too high
// costs only some code size. The fit finds the likeliest counts, and this then raises those that no
// measurement backs.

#ifndef REMAP_ESTIMATE_SOLVE_FLOORS_H_
#define REMAP_ESTIMATE_SOLVE_FLOORS_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "remap/estimate/evidence/measure.h"
#include "remap/estimate/graph/graph.h"
#include "remap/estimate/solve/fit.h"

namespace cxxremap::estimate {

// A count at which clang surely optimises for speed. It leaves a margin, since inlining divides a
// function's counts among its callers.
double WarmCount(const Thresholds& thresholds);

// By header: the flow that enters a loop from outside.
std::vector<double> LoopEntries(const Graph& graph, const Loops& loops, const Flow& flow);

// An edge of which no measurement shows that it is rare.
struct UnknownEdge {
  uint32_t edge = 0;
  double guess = 0;  // Its probability, from GuessEdges().
};

// Gives each such edge a small share of its block's flow: enough not to be cold where the block is
// not, and too little to matter to the measured code beside it. The edges are sorted.
void RaiseEdges(const Graph& graph, const Loops& loops, const std::vector<UnknownEdge>& edges,
                const Flow& flow, double cold, Probabilities& probabilities);

// The least that a loop is to run.
struct LoopFloor {
  double trips = 0;  // Rounds for each time that it is entered.
  double count = 0;  // Rounds in all. It is above 0 only for a loop whose length is unknown.
};

// Makes loops run longer, until they reach their floors. Those are by header.
void RaiseLoops(const Graph& graph, const Loops& loops, const std::vector<LoopFloor>& floors,
                const Flow& flow, Probabilities& probabilities);

// The count that a block hands on to its callees. If they got the raised one, a chain of unknown
// loops would multiply it. So it is the likely count, or a warm one if that was raised.
inline double CountToPassOn(double likely, double raised, double warm) {
  return std::max(likely, std::min(raised, warm));
}

// The count for the report of the new build's work. A floor is there to be safe, and is not
// believed.
inline double CountAsWork(double passed_on, double raised) {
  // LLVM's own guess, without a profile, is that a loop makes 32 rounds. Ours is about four.
  constexpr double kGuessedLoopsRunLonger = 8;
  return std::min(raised, kGuessedLoopsRunLonger * passed_on);
}

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SOLVE_FLOORS_H_
