#include "remap/estimate/estimate.h"

#include <algorithm>
#include <vector>

#include "remap/estimate/counterparts.h"
#include "remap/estimate/guess.h"
#include "remap/estimate/measure.h"
#include "remap/estimate/pair_functions.h"
#include "remap/estimate/pair_symbols.h"
#include "remap/estimate/settle.h"
#include "remap/support/status.h"

namespace cxxremap::estimate {
namespace {

double Hottest(const std::vector<Measured>& measured) {
  double hottest = 1;
  for (const Measured& each : measured) {
    for (const double count : each.flow.blocks) hottest = std::max(hottest, count);
  }
  return hottest;
}

}  // namespace

absl::StatusOr<Estimates> EstimateProfile(const instr::Data& profile, const Rules& rules,
                                          const Matches& matches, const Outline& old_outline,
                                          const Outline& new_outline) {
  RETURN_IF_ERROR(CheckInstrumentation(profile, old_outline, "--from"));
  RETURN_IF_ERROR(CheckInstrumentation(profile, new_outline, "--to"));
  Estimates estimates;
  estimates.old_build = &old_outline;
  estimates.new_build = &new_outline;
  Build old_build(old_outline);
  Build new_build(new_outline);
  ASSIGN_OR_RETURN(const std::vector<Measured> measured,
                   Measure(profile, old_build, new_build, estimates.warnings));

  ShareLines(old_build, new_build);
  const std::vector<bool> placed = PairSymbols(rules, old_build, new_build);
  const std::vector<Id> new_of_old = PairFunctions(matches.name, placed, old_build, new_build);
  const Counterparts counterparts(profile, matches, old_build, new_build, measured, new_of_old);
  estimates.new_names = counterparts.new_names();

  const Evidence evidence(old_build, measured, new_build);
  const Values values(old_build, measured, new_build);
  const Change change = {old_build,        new_build, evidence, values, CountAllocations(new_build),
                         Hottest(measured)};
  SettleFunctions(profile, change, counterparts, estimates);
  return estimates;
}

}  // namespace cxxremap::estimate
