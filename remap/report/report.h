// What `check` found, ready to be written as text, JSON or HTML.

#ifndef REMAP_REPORT_REPORT_H_
#define REMAP_REPORT_REPORT_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cxxremap/rules.h"
#include "remap/estimate/estimate.h"
#include "remap/report/losses.h"
#include "remap/report/summary.h"
#include "remap/report/unprofiled.h"
#include "remap/resolve/finding.h"
#include "remap/resolve/new_build.h"
#include "remap/resolve/resolution.h"
#include "remap/resolve/tally.h"

namespace llvm {
class raw_ostream;
}

namespace cxxremap {

// The functions that fit only with a rule's help. One that needs two rules counts for both.
struct RuleGain {
  std::string location;  // "FILE:LINE".
  std::string text;
  Amount amount;
};

struct StrictResult {
  bool passed = false;
  std::vector<std::string> differences;  // The first few.
};

// It points into the resolution.
struct Report {
  // Fills in the figures, from `tally` to `by_names_alone`. `estimates` may be null.
  static Report Of(const Resolution& resolution, const Rules& rules, const NewBuild& new_build,
                   const estimate::Estimates* estimates);

  Amount total() const { return tally.Total(tally.MainRole()); }

  Tally tally;
  std::vector<Finding> findings;  // The hottest first.
  std::vector<Loss> losses;
  std::vector<RuleGain> rules;  // The largest first.
  Unprofiled unprofiled;
  const estimate::Estimates* estimates = nullptr;
  bool by_names_alone = false;  // Some of what fits may have another body.

  std::string profile;
  std::vector<std::string> new_build;
  std::vector<std::string> notes;
  std::optional<Gate> gate;
  std::optional<Gate> gate_with_estimates;
  std::optional<Gate> gate_on_guesses;
  std::optional<StrictResult> strict;
};

// What `report` found in a build that the plugin compiled.
struct BuildReport {
  size_t unchanged_sources = 0;
  size_t repaired_sources = 0;
  estimate::Trust trust;
  std::vector<std::string> warnings;
  std::shared_ptr<const void> storage;  // Of the names in `trust`.
};

void WriteJsonBuildReport(const BuildReport& report, const std::optional<Gate>& gate_on_guesses,
                          llvm::raw_ostream& out);

void WriteTextReport(const Report& report, llvm::raw_ostream& out);
void WriteJsonReport(const Report& report, llvm::raw_ostream& out);
void WriteHtmlReport(const Report& report, llvm::raw_ostream& out);

}  // namespace cxxremap

#endif  // REMAP_REPORT_REPORT_H_
