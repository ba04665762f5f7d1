#ifndef REMAP_NAMES_RULES_RULE_SET_H_
#define REMAP_NAMES_RULES_RULE_SET_H_

// The implementation of Rules: reads whole rule files, and works out all that they imply together.

#include <deque>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "cxxremap/rules.h"
#include "remap/names/itanium/equivalences.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/edits.h"
#include "remap/names/rules/rule.h"
#include "remap/support/input.h"

namespace cxxremap {

class RenameOperands;

// What is inside Rules.
class RuleSet {
 public:
  static absl::StatusOr<Rules> Read(const std::vector<Input>& files);

  // These rules and those of one more file.
  static absl::StatusOr<Rules> Extend(const Rules& rules, const std::string& text,
                                      std::string_view file);

  // The user's lines for which `keep` holds, as rules of their own.
  Rules Subset(absl::FunctionRef<bool(const Rule&)> keep) const;

  // Whether this line is a rule.
  static bool IsValid(std::string_view line);

  static const RuleSet& Of(const Rules& rules) { return *rules.set_; }

  // In the order of their files and lines, with a preset's rules after the first use of it.
  const std::deque<Rule>& rules() const { return rules_; }

  bool Has(Rule::Kind kind) const { return (kinds_ >> static_cast<unsigned>(kind) & 1) != 0; }

  const Equivalences& equivalences() const { return *equivalences_; }

  // Null unless there are `signature`, `template` or `module` rules.
  const Edits* edits() const { return edits_.get(); }

  // The equivalences of all rules but `rename`, `template` and `module`. If rules swap A and B,
  // these can still tell the two apart.
  const Equivalences& without_renames() const {
    return without_renames_ != nullptr ? *without_renames_ : *equivalences_;
  }

  // Made on first use, in rename_operands.cc.
  const RenameOperands& renames() const;

 private:
  // A NUL must follow the text.
  absl::Status Add(std::string_view text, std::string_view file, const Rule* used_by,
                   Parser& parser);
  absl::Status Add(Rule parsed, Parser& parser);
  absl::Status CloseAll();
  absl::Status CheckNumbers() const;
  std::unique_ptr<const Edits> AddEdits(Equivalences& equivalences) const;

  std::deque<Rule> rules_;
  std::vector<std::string_view> presets_;
  unsigned kinds_ = 0;
  size_t wildcards_ = 0;
  size_t tag_scopes_ = 0;
  size_t templates_ = 0;
  TagClasses tags_;
  std::unique_ptr<Equivalences> equivalences_;
  std::unique_ptr<Equivalences> without_renames_;
  std::unique_ptr<const Edits> edits_;
  mutable std::once_flag renames_listed_;
  mutable std::shared_ptr<const RenameOperands> renames_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_RULE_SET_H_
