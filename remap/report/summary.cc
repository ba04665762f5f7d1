#include "remap/report/summary.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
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

}  // namespace cxxremap
