#include "cxxremap/rules.h"

#include <utility>

#include "remap/names/rules/rule_set.h"
#include "remap/support/input.h"
#include "remap/support/status.h"

namespace cxxremap {

Rules::Rules() : Rules(*RuleSet::Read({})) {}

Rules::Rules(std::shared_ptr<const RuleSet> set) : set_(std::move(set)) {}

absl::StatusOr<Rules> Rules::Parse(std::string_view text, std::string_view file_name) {
  return RuleSet::Read({Input::FromBytes(text, file_name)});
}

absl::StatusOr<Rules> Rules::Parse(const std::vector<RuleFile>& files) {
  std::vector<Input> inputs;
  inputs.reserve(files.size());
  for (const RuleFile& file : files) inputs.push_back(Input::FromBytes(file.text, file.name));
  return RuleSet::Read(inputs);
}

absl::StatusOr<Rules> Rules::Load(const std::vector<std::string>& paths) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(Input input, Input::Read(path));
    inputs.push_back(std::move(input));
  }
  return RuleSet::Read(inputs);
}

}  // namespace cxxremap
