#include "remap/names/index/uniq_numbers.h"

#include <algorithm>
#include <utility>

namespace cxxremap {

UniqNumbers::UniqNumbers(const RuleSet& rules)
    : forward_(rules, Direction::kOldToNew),
      backward_(rules, Direction::kNewToOld),
      has_path_rules_(rules.Has(Rule::Kind::kPath)) {
  for (const Rule& rule : rules.rules()) {
    if (rule.kind != Rule::Kind::kPath) continue;
    for (const char* start : {"", "./"}) AddKnownFile(start + NormalPath(rule.old_side));
  }
}

void UniqNumbers::AddKnownFile(std::string_view file) {
  if (!has_path_rules_ || !known_files_.emplace(file).second) return;
  for (std::string& path : EquivalentPaths(file)) {
    std::string number = UniqNumber(path);
    files_by_number_.try_emplace(std::move(number), std::move(path));
  }
}

std::vector<std::string> UniqNumbers::For(const ClassMember& old_name) const {
  std::vector<std::string> numbers = {std::string(old_name.uniq)};
  if (!has_path_rules_ || old_name.uniq.empty()) return numbers;
  std::string_view file = old_name.parts.file;
  if (const auto known = files_by_number_.find(numbers[0]); known != files_by_number_.end()) {
    file = known->second;
  } else if (UniqNumber(file) != old_name.uniq) {
    return numbers;
  }
  for (const std::string& path : EquivalentPaths(file)) {
    if (path != file) numbers.push_back(UniqNumber(path));
  }
  return numbers;
}

// The nearest ones first. A folder that moves into itself has no end of them.
std::vector<std::string> UniqNumbers::EquivalentPaths(std::string_view path) const {
  constexpr size_t kEnough = 16;
  std::vector<std::string> paths = {std::string(path)};
  for (size_t i = 0; i < paths.size() && paths.size() < kEnough; ++i) {
    std::vector<std::string> moves = forward_.EveryMove(paths[i]);
    for (std::string& move : backward_.EveryMove(paths[i])) moves.push_back(std::move(move));
    std::sort(moves.begin(), moves.end());
    moves.resize(std::min(moves.size(), kEnough));
    for (std::string& move : moves) {
      if (std::count(paths.begin(), paths.end(), move) == 0) paths.push_back(std::move(move));
    }
  }
  return paths;
}

}  // namespace cxxremap
