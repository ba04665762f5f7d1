// The figures that `convert` and `check` both print.

#ifndef REMAP_REPORT_SUMMARY_H_
#define REMAP_REPORT_SUMMARY_H_

#include <string>
#include <string_view>
#include <vector>

#include "remap/estimate/trust.h"
#include "remap/resolve/finding.h"
#include "remap/resolve/tally.h"

namespace cxxremap {

// The outcomes that a name can have with a new build to look in, and without.
std::vector<RecordOutcome> PossibleOutcomes(bool has_new_build, bool has_estimates);

// A row for each outcome and one for the total; count, weight and share for each role that occurs.
std::string SummaryTable(const Tally& tally, const std::vector<RecordOutcome>& outcomes);

// The shares of some work, in hundredths of a percent. They add up to the whole, and what is
// guessed is rounded up, so that 0 means that nothing is.
struct TrustShares {
  static TrustShares Of(const estimate::Work& work);

  unsigned measured = 0;
  unsigned carried = 0;
  unsigned guessed = 0;
};

// One function's share of all the work, in hundredths of a percent.
unsigned BasisPointsOf(double work, const estimate::Trust& trust);

// A paragraph that says how far the estimates can be trusted, and names the most guessed functions.
std::string TrustSummary(const estimate::Trust& trust);

struct Gate {
  double percent = 0;  // The limit that was asked for.
  bool passed = false;
};

// Whether the part is at least `min_percent` of the whole, before any rounding.
Gate ApplyGate(const Amount& part, const Amount& whole, double min_percent);

// Whether at most `max_percent` of the work is guessed.
Gate GuessedGate(const estimate::Trust& trust, double max_percent);

// "--min-weight 95: passed", as a paragraph.
std::string GateLine(std::string_view option, const Gate& gate);

}  // namespace cxxremap

#endif  // REMAP_REPORT_SUMMARY_H_
