#include "remap/report/summary.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "remap/report/words.h"

namespace cxxremap {

const std::vector<Fate>& PossibleFates(bool has_new_build) {
  static const std::vector<Fate> kMatching = {Fate::kUnchanged,   Fate::kRenamed,
                                              Fate::kBodyChanged, Fate::kAmbiguous,
                                              Fate::kNotFound,    Fate::kUnparseable};
  static const std::vector<Fate> kRewriting = {Fate::kUnchanged, Fate::kRenamed, Fate::kAmbiguous,
                                               Fate::kNotRewritten, Fate::kUnparseable};
  return has_new_build ? kMatching : kRewriting;
}

std::string SummaryTable(const Tally& tally, const std::vector<Fate>& fates) {
  std::vector<std::string> labels = {"", ""};
  for (const Fate fate : fates) labels.emplace_back(FateLabel(fate));
  labels.emplace_back("total");
  std::vector<std::string> lines;
  lines.reserve(labels.size());
  for (const std::string& label : labels) lines.push_back(absl::StrFormat("%-13s", label));

  for (const Role role : kRoles) {
    const Amount total = tally.Total(role);
    if (total.count == 0 && role != tally.MainRole()) continue;
    const int count_width = std::max<int>(5, Decimal(total.count).size());
    const int weight_width = std::max<int>(6, Decimal(total.weight).size());
    const auto cells = [&](std::string_view count, std::string_view weight,
                           std::string_view share) {
      return absl::StrFormat("  %*s %*s %7s", count_width, count, weight_width, weight, share);
    };
    const auto figures = [&](const Amount& amount) {
      return cells(Decimal(amount.count), Decimal(amount.weight),
                   Percent(BasisPoints(amount, total)) + "%");
    };
    absl::StrAppendFormat(&lines[0], "%*s", count_width + weight_width + 11, RoleLabel(role));
    lines[1] += cells("count", "weight", "share");
    for (size_t i = 0; i < fates.size(); ++i) lines[i + 2] += figures(tally.Of(role, fates[i]));
    lines.back() += figures(total);
  }

  std::string table;
  for (const std::string& line : lines) table.append(line).push_back('\n');
  return table;
}

}  // namespace cxxremap
