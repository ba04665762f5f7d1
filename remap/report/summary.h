// The figures that `convert` and `check` both print.

#ifndef REMAP_REPORT_SUMMARY_H_
#define REMAP_REPORT_SUMMARY_H_

#include <string>
#include <vector>

#include "remap/resolve/finding.h"
#include "remap/resolve/tally.h"

namespace cxxremap {

// The outcomes that a name can have with a new build to look in, and without.
std::vector<RecordOutcome> PossibleOutcomes(bool has_new_build, bool has_estimates);

// A row for each outcome and one for the total; count, weight and share for each role that occurs.
std::string SummaryTable(const Tally& tally, const std::vector<RecordOutcome>& outcomes);

}  // namespace cxxremap

#endif  // REMAP_REPORT_SUMMARY_H_
