#include <algorithm>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/names/itanium/spelling.h"
#include "remap/report/report.h"
#include "remap/report/summary.h"
#include "remap/report/words.h"

namespace cxxremap {
namespace {

constexpr size_t kLossesShown = 6;
constexpr size_t kHottestShown = 3;
constexpr size_t kUnprofiledShown = 5;
constexpr size_t kRulesShown = 20;
constexpr size_t kNameBytes = 160;
constexpr size_t kContextBytes = 50;

std::string ShareColumn(const Report& report, const Amount& amount) {
  return absl::StrFormat("%7s%%  ", Percent(BasisPoints(amount, report.total())));
}

std::string Count(const Report& report, const Amount& amount) {
  return Plural(amount.count, report.tally.MainRole() == Role::kFunction ? "function" : "name");
}

void WriteName(std::string_view label, std::string_view spelling, llvm::raw_ostream& out) {
  out << absl::StrFormat("%10s%-6s%s\n", "", label, Printable(spelling, kNameBytes));
}

// Two long spellings may differ only in what shortening leaves out. Then that part is shown too.
void WritePair(const Finding& lost, std::string_view nearest, llvm::raw_ostream& out) {
  std::array<std::string, 2> shown = {OldSpelling(lost, kNameBytes),
                                      CxxSpelling(nearest, kNameBytes)};
  WriteName("lost", shown[0], out);
  if (shown[0] != shown[1]) return WriteName("near", shown[1], out);

  shown = {OldSpelling(lost), CxxSpelling(nearest)};
  const size_t common =
      std::mismatch(shown[0].begin(), shown[0].end(), shown[1].begin(), shown[1].end()).first -
      shown[0].begin();
  for (std::string& each : shown)
    each = "..." + each.substr(common - std::min(common, kContextBytes));
  WriteName("with", shown[0], out);
  WriteName("near", shown[1], out);
}

void WriteLoss(const Report& report, const Loss& loss, llvm::raw_ostream& out) {
  out << ShareColumn(report, loss.amount) << Printable(loss.scope, kNameBytes) << ": "
      << Count(report, loss.amount) << ", " << OutcomeLabel(loss.outcome)
      << (loss.gone ? "; the new build has nothing there\n" : "\n");
  if (!loss.nearest.empty()) {
    WritePair(loss.hottest.front(), loss.nearest, out);
    return;
  }
  for (size_t i = 0; i < std::min(loss.hottest.size(), kHottestShown); ++i) {
    WriteName("lost", OldSpelling(loss.hottest[i], kNameBytes), out);
  }
}

void WriteLosses(const Report& report, llvm::raw_ostream& out) {
  if (report.losses.empty()) return;
  out << "\nHottest losses:\n";
  for (size_t i = 0; i < std::min(report.losses.size(), kLossesShown); ++i) {
    WriteLoss(report, report.losses[i], out);
  }
}

void WriteUnprofiled(const Unprofiled& unprofiled, llvm::raw_ostream& out) {
  if (unprofiled.count == 0) return;
  out << "\nWithout a record: " << unprofiled.count << " of the new build's "
      << Plural(unprofiled.of, "function") << "\n";
  for (const auto& [name, beside] :
       llvm::ArrayRef(unprofiled.listed).take_front(kUnprofiledShown)) {
    out << absl::StrFormat("%10s%s", "", Printable(CxxSpelling(name, kNameBytes)));
    out << (beside.empty() ? "" : "  (beside the loss in " + Printable(beside, kNameBytes) + ")")
        << "\n";
  }
}

void WriteRules(const Report& report, llvm::raw_ostream& out) {
  if (report.rules.empty()) return;
  out << "\nRecovered by each rule:\n";
  for (size_t i = 0; i < std::min(report.rules.size(), kRulesShown); ++i) {
    const RuleGain& rule = report.rules[i];
    out << ShareColumn(report, rule.amount) << Printable(rule.location) << ": "
        << Printable(rule.text, kNameBytes) << " (" << Count(report, rule.amount) << ")\n";
  }
  if (report.rules.size() > kRulesShown) {
    out << "          and " << report.rules.size() - kRulesShown << " more; --json lists all\n";
  }
}

void WriteGate(std::string_view option, const std::optional<Gate>& gate, llvm::raw_ostream& out) {
  if (gate) out << GateLine(option, *gate);
}

void WriteVerdicts(const Report& report, llvm::raw_ostream& out) {
  WriteGate("--min-weight", report.gate, out);
  WriteGate("--min-weight-with-estimates", report.gate_with_estimates, out);
  WriteGate("--max-guessed", report.gate_on_guesses, out);
  if (report.strict) {
    out << "\n--strict: " << (report.strict->passed ? "passed" : "FAILED") << "\n";
    for (const std::string& difference : report.strict->differences) {
      out << "  " << Printable(difference) << "\n";
    }
  }
}

}  // namespace

void WriteTextReport(const Report& report, llvm::raw_ostream& out) {
  out << Percent(report.tally.FitBasisPoints()) << "% of the "
      << (report.total().weight != 0 ? "weight" : "names") << " in " << Printable(report.profile)
      << (report.total().weight != 0 ? " fits " : " fit ")
      << Printable(absl::StrJoin(report.new_build, ", "))
      << (report.by_names_alone ? ", judging by names alone\n" : "\n");
  if (report.estimates != nullptr) {
    out << Percent(report.tally.UsableBasisPoints()) << "% fits or is estimated\n"
        << TrustSummary(report.estimates->trust);
  }
  WriteLosses(report, out);
  out << "\n"
      << SummaryTable(report.tally,
                      PossibleOutcomes(/*has_new_build=*/true, report.estimates != nullptr));
  WriteUnprofiled(report.unprofiled, out);
  WriteRules(report, out);
  if (!report.notes.empty()) out << "\n";
  for (const std::string& note : report.notes) out << "note: " << Printable(note) << "\n";
  WriteVerdicts(report, out);
}

}  // namespace cxxremap
