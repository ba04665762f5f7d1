#include "remap/report/summary.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "llvm/ADT/ArrayRef.h"
#include "remap/names/itanium/spelling.h"
#include "remap/report/words.h"

namespace cxxremap {
namespace {

constexpr size_t kLabelWidth = 13;

// Two lines of heading, one for each outcome, and the total, which is the widest.
std::vector<std::string> Column(const Tally& tally, Role role,
                                const std::vector<RecordOutcome>& outcomes) {
  const Amount total = tally.Total(role);
  const int count_width = std::max<int>(5, Decimal(total.count).size());
  const int weight_width = std::max<int>(6, Decimal(total.weight).size());
  const bool counts_only = role == Role::kMention;
  const auto cells = [&](std::string_view count, std::string_view weight, std::string_view share) {
    if (counts_only) return absl::StrFormat("%*s", count_width, count);
    return absl::StrFormat("%*s %*s %7s", count_width, count, weight_width, weight, share);
  };
  const auto figures = [&](const Amount& amount) {
    return cells(Decimal(amount.count), Decimal(amount.weight),
                 Percent(BasisPoints(amount, total)) + "%");
  };

  std::vector<std::string> column = {std::string(counts_only ? "other" : RoleLabel(role)),
                                     cells(counts_only ? "names" : "count", "weight", "share")};
  for (const RecordOutcome outcome : outcomes) column.push_back(figures(tally.Of(role, outcome)));
  column.push_back(figures(total));
  return column;
}

}  // namespace

std::vector<RecordOutcome> PossibleOutcomes(bool has_new_build, bool has_estimates) {
  if (!has_new_build) {
    return {RecordOutcome::kUnchanged, RecordOutcome::kRenamed, RecordOutcome::kAmbiguous,
            RecordOutcome::kNotRewritten, RecordOutcome::kUnparseable};
  }
  std::vector<RecordOutcome> outcomes = {RecordOutcome::kUnchanged, RecordOutcome::kRenamed};
  if (has_estimates) outcomes.push_back(RecordOutcome::kEstimated);
  outcomes.insert(outcomes.end(), {RecordOutcome::kBodyChanged, RecordOutcome::kAmbiguous,
                                   RecordOutcome::kNotFound, RecordOutcome::kUnparseable});
  return outcomes;
}

std::string SummaryTable(const Tally& tally, const std::vector<RecordOutcome>& outcomes) {
  std::vector<std::string> lines = {"", ""};
  for (const RecordOutcome outcome : outcomes) lines.emplace_back(OutcomeLabel(outcome));
  lines.emplace_back("total");
  for (std::string& line : lines) line.resize(kLabelWidth, ' ');

  for (const Role role : kRoles) {
    if (tally.Total(role).count == 0 && role != tally.MainRole()) continue;
    const std::vector<std::string> column = Column(tally, role, outcomes);
    for (size_t i = 0; i < lines.size(); ++i) {
      absl::StrAppendFormat(&lines[i], "  %*s", column.back().size(), column[i]);
    }
  }
  return absl::StrJoin(lines, "\n") + "\n";
}

TrustShares TrustShares::Of(const estimate::Work& work) {
  constexpr unsigned kWhole = 10000;
  const auto rounded_up = [&](double part) {
    return part > 0 ? std::min<unsigned>(kWhole, std::ceil(kWhole * (part / work.total()))) : 0;
  };
  const unsigned guessed = rounded_up(work.guessed);
  const unsigned not_measured = rounded_up(work.guessed + work.carried);
  return {kWhole - not_measured, not_measured - guessed, guessed};
}

unsigned BasisPointsOf(double work, const estimate::Trust& trust) {
  return static_cast<unsigned>(std::lround(10000 * work / trust.total.total()));
}

std::string TrustSummary(const estimate::Trust& trust) {
  constexpr size_t kFunctionsShown = 5;
  constexpr size_t kNameBytes = 160;
  const TrustShares shares = TrustShares::Of(trust.total);
  std::string text = absl::StrFormat(
      "\nOf the new build's work, %s%% is measured, %s%% carried across edits and %s%% guessed.\n",
      Percent(shares.measured), Percent(shares.carried), Percent(shares.guessed));
  if (trust.unknown_functions != 0) {
    text += "Under hot code, " + Plural(trust.total.unknown_instructions, "instruction") + " in " +
            Plural(trust.unknown_functions, "function") + " had nothing to go by.\n";
  }
  for (const auto& [name, work] : llvm::ArrayRef(trust.functions).take_front(kFunctionsShown)) {
    const unsigned share = BasisPointsOf(work.guessed, trust);
    if (share == 0) break;
    absl::StrAppendFormat(&text, "%7s%%  guessed in %s\n", Percent(share),
                          Printable(CxxSpelling(name, kNameBytes), kNameBytes));
  }
  return text;
}

Gate ApplyGate(const Amount& part, const Amount& whole, double min_percent) {
  // In whole billionths, since a double holds neither 99.9 nor a large weight exactly.
  constexpr uint64_t kBillion = 1'000'000'000;
  const auto minimum = static_cast<uint64_t>(std::llround(min_percent * (kBillion / 100.0)));
  return {min_percent, Share(part, whole, kBillion) >= minimum};
}

Gate GuessedGate(const estimate::Trust& trust, double max_percent) {
  return {max_percent, trust.total.guessed <= max_percent / 100 * trust.total.total()};
}

std::string GateLine(std::string_view option, const Gate& gate) {
  return absl::StrFormat("\n%s %.10g: %s\n", option, gate.percent,
                         gate.passed ? "passed" : "FAILED");
}

}  // namespace cxxremap
