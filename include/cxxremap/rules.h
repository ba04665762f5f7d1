#ifndef CXXREMAP_RULES_H_
#define CXXREMAP_RULES_H_

// Parses rule files, which say what was renamed between two builds.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/export.h"

namespace cxxremap {

class RuleSet;

// The text of a rule file, and what messages should call it.
struct RuleFile {
  std::string_view text;
  std::string_view name;
};

// Says which old and new spellings mean the same. docs/rules.md describes the language.
//
//   absl::StatusOr<Rules> rules = Rules::Parse("rename shop::Basket shop::Cart", "rules.txt");
//
// Rules are immutable, cheap to copy, and safe to share between threads. They keep no reference to
// the text that they were parsed from. An error reads "FILE:LINE: cause".
class CXXREMAP_EXPORT Rules {
 public:
  // No rules.
  Rules();

  static absl::StatusOr<Rules> Parse(std::string_view text, std::string_view file_name);

  // Several files act as one, and their order does not matter.
  static absl::StatusOr<Rules> Parse(const std::vector<RuleFile>& files);
  static absl::StatusOr<Rules> Load(const std::vector<std::string>& paths);

 private:
  friend class RuleSet;
  explicit Rules(std::shared_ptr<const RuleSet> set);

  std::shared_ptr<const RuleSet> set_;
};

}  // namespace cxxremap

#endif  // CXXREMAP_RULES_H_
