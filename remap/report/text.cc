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

// Two long spellings may first differ past where they are cut, so then their starts go instead.
void WritePair(std::string lost, std::string nearest, llvm::raw_ostream& out) {
  const size_t common =
      std::mismatch(lost.begin(), lost.end(), nearest.begin(), nearest.end()).first - lost.begin();
  if (common + kContextBytes > kNameBytes) {
    for (std::string* each : {&lost, &nearest}) {
      each->replace(kContextBytes, common - 2 * kContextBytes, "...");
    }
  }
  WriteName("lost", lost, out);
  WriteName("near", nearest, out);
}

void WriteLoss(const Report& report, const Loss& loss, llvm::raw_ostream& out) {
  out << ShareColumn(report, loss.amount) << Printable(loss.scope, kNameBytes) << ": "
      << Count(report, loss.amount) << ", " << FateLabel(loss.fate)
      << (loss.gone ? "; the new build has nothing there\n" : "\n");
  if (!loss.nearest.empty()) {
    WritePair(OldSpelling(loss.hottest.front()), CxxSpelling(loss.nearest), out);
    return;
  }
  for (size_t i = 0; i < std::min(loss.hottest.size(), kHottestShown); ++i) {
    WriteName("lost", OldSpelling(loss.hottest[i]), out);
  }
}

void WriteLosses(const Report& report, llvm::raw_ostream& out) {
  if (report.losses.empty()) return;
  out << "\nHottest losses:\n";
  for (size_t i = 0; i < std::min(report.losses.size(), kLossesShown); ++i) {
    WriteLoss(report, report.losses[i], out);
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

void WriteVerdicts(const Report& report, llvm::raw_ostream& out) {
  if (report.gate) {
    out << absl::StrFormat("\n--min-weight %.10g: %s\n", report.gate->min_percent,
                           report.gate->passed ? "passed" : "FAILED");
  }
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
      << Printable(absl::StrJoin(report.new_build, ", ")) << "\n";
  WriteLosses(report, out);
  out << "\n" << SummaryTable(report.tally, PossibleFates(/*has_new_build=*/true));
  WriteRules(report, out);
  if (!report.notes.empty()) out << "\n";
  for (const std::string& note : report.notes) out << "note: " << Printable(note) << "\n";
  WriteVerdicts(report, out);
}

}  // namespace cxxremap
