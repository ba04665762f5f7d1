#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "remap/advise/infer/infer.h"
#include "remap/names/itanium/spelling.h"

namespace cxxremap {
namespace {

constexpr size_t kMaxDoubtful = 25;
constexpr size_t kExampleBytes = 160;

// A line end in a name must not start a rule.
std::string InComment(std::string_view name) {
  return absl::StrReplaceAll(CxxSpelling(name, kExampleBytes), {{"\n", " "}, {"\r", " "}});
}

std::string Names(size_t count) {
  return absl::StrFormat("%d name%s", count, count == 1 ? "" : "s");
}

std::string Comment(const InferredRule& rule, double total_weight) {
  std::string text = "# Recovers " + Names(rule.functions);
  if (total_weight > 0) {
    // Rounded down, as `check` does.
    const double percent = std::floor(10'000 * rule.weight / total_weight) / 100;
    absl::StrAppendFormat(&text, " and %.2f%% of the weight", percent);
  }
  if (rule.changed_bodies > 0) {
    absl::StrAppendFormat(&text, " (%d with a changed body)", rule.changed_bodies);
  }
  return absl::StrFormat("%s, such as\n#   %s\n#   %s\n", text,
                         InComment(rule.example.old_function->name),
                         InComment(rule.example.new_function->name));
}

}  // namespace

std::string AsRuleFile(const Inference& inference) {
  std::string text = absl::StrFormat("# %d of the old build's %s had no match",
                                     inference.unmatched_before, Names(inference.old_functions));
  if (inference.accepted.empty()) {
    text += inference.unmatched_before > 0 ? ", and no rule was found.\n" : ".\n";
  } else {
    absl::StrAppendFormat(&text, ". With these rules, %d have none.\n", inference.unmatched_after);
  }
  for (const InferredRule& rule : inference.accepted) {
    text += "\n" + Comment(rule, inference.total_weight) + rule.rule + "\n";
  }
  for (size_t i = 0; i < std::min(inference.doubtful.size(), kMaxDoubtful); ++i) {
    const InferredRule& rule = inference.doubtful[i];
    text += "\n# Doubtful: " + rule.doubt + ".\n" + Comment(rule, inference.total_weight) + "# " +
            rule.rule + "\n";
  }
  if (inference.doubtful.size() > kMaxDoubtful) {
    absl::StrAppendFormat(&text, "\n# And %d lighter doubtful rules.\n",
                          inference.doubtful.size() - kMaxDoubtful);
  }
  return text;
}

}  // namespace cxxremap
