#include "remap/report/summary.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "remap/report/words.h"

namespace cxxremap {
namespace {

constexpr size_t kLabelWidth = 13;

// Two lines of heading, one for each fate, and the total, which is the widest.
std::vector<std::string> Column(const Tally& tally, Role role, const std::vector<Fate>& fates) {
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
  for (const Fate fate : fates) column.push_back(figures(tally.Of(role, fate)));
  column.push_back(figures(total));
  return column;
}

}  // namespace

const std::vector<Fate>& PossibleFates(bool has_new_build) {
  static const std::vector<Fate> kMatching = {Fate::kUnchanged,   Fate::kRenamed,
                                              Fate::kBodyChanged, Fate::kAmbiguous,
                                              Fate::kNotFound,    Fate::kUnparseable};
  static const std::vector<Fate> kRewriting = {Fate::kUnchanged, Fate::kRenamed, Fate::kAmbiguous,
                                               Fate::kNotRewritten, Fate::kUnparseable};
  return has_new_build ? kMatching : kRewriting;
}

std::string SummaryTable(const Tally& tally, const std::vector<Fate>& fates) {
  std::vector<std::string> lines = {"", ""};
  for (const Fate fate : fates) lines.emplace_back(FateLabel(fate));
  lines.emplace_back("total");
  for (std::string& line : lines) line.resize(kLabelWidth, ' ');

  for (const Role role : kRoles) {
    if (tally.Total(role).count == 0 && role != tally.MainRole()) continue;
    const std::vector<std::string> column = Column(tally, role, fates);
    for (size_t i = 0; i < lines.size(); ++i) {
      absl::StrAppendFormat(&lines[i], "  %*s", column.back().size(), column[i]);
    }
  }
  return absl::StrJoin(lines, "\n") + "\n";
}

}  // namespace cxxremap
