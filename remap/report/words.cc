#include "remap/report/words.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "llvm/Support/JSON.h"
#include "remap/names/itanium/spelling.h"

namespace cxxremap {

std::string_view OutcomeLabel(RecordOutcome outcome) {
  constexpr std::array<std::string_view, kOutcomes.size()> kLabels = {
      "unchanged", "renamed",   "estimated",   "body changed",
      "ambiguous", "not found", "unparseable", "not rewritten"};
  return kLabels[static_cast<size_t>(outcome)];
}

std::string_view RoleLabel(Role role) {
  constexpr std::array<std::string_view, kRoles.size()> kLabels = {"functions", "call targets",
                                                                   "vtable targets", "other names"};
  return kLabels[static_cast<size_t>(role)];
}

std::string Decimal(Weight weight) { return absl::StrFormat("%d", weight); }

std::string Percent(unsigned basis_points) {
  return absl::StrFormat("%d.%02d", basis_points / 100, basis_points % 100);
}

std::string Plural(size_t count, std::string_view noun) {
  return absl::StrFormat("%d %s%s", count, noun, count == 1 ? "" : "s");
}

std::string Printable(std::string_view text, size_t max_bytes) {
  std::string result(text.substr(0, max_bytes));
  if (text.size() > max_bytes) result += "...";
  std::replace_if(result.begin(), result.end(), absl::ascii_iscntrl, '?');
  return llvm::json::isUTF8(result) ? result : llvm::json::fixUTF8(result);
}

std::string OldSpelling(const Finding& finding, size_t max_bytes) {
  if (!finding.old_name.empty()) return CxxSpelling(finding.old_name, max_bytes);
  return absl::StrFormat("(hash %d)", finding.hash);
}

}  // namespace cxxremap
