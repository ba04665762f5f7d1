#include "remap/names/index/equivalence_class.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

ClassMember::ClassMember(std::string_view full_name, uint32_t at, const Equivalences& rules)
    : name(full_name), position(at), parts(ProfileName::Split(full_name)) {
  const Suffixes suffixes = Suffixes::Parse(parts.suffixes);
  uniq = suffixes.uniq;
  module_hash = suffixes.module_hash;
  cfi = suffixes.cfi;
  if (!has_file()) return;
  thread_local TermFactory make(rules);
  make.Reset(rules);
  base_name_only = parts.HasBaseNameOnly();
  path = make.Path(parts.file)->key;
  base_name = make.Leaf(Kind::kFileName, BaseName(parts.file))->key;
}

void MarkUniqueSymbols(std::vector<ClassMember>& members) {
  if (members.size() < 2) return;
  // A function's jump-table entry and its ".cfi" body are no rivals.
  absl::flat_hash_map<std::pair<std::string_view, bool>, size_t> counts;
  for (const ClassMember& member : members) ++counts[{member.parts.symbol, member.cfi}];
  for (ClassMember& member : members)
    member.unique_symbol = counts[{member.parts.symbol, member.cfi}] == 1;
}

bool SameFile(const ClassMember& a, const ClassMember& b) {
  if (!a.has_file() || !b.has_file()) return false;
  return a.base_name_only || b.base_name_only ? a.base_name == b.base_name : a.path == b.path;
}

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

// The paths that the fewest moves lead to come first. The list is cut short, because a rule such as
// `path a a/b` could be applied for ever.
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

namespace {

constexpr size_t kMaxScanned = 8;

enum class By : uint8_t { kPath, kBaseName, kBaseNameOnly, kSuffixes };

size_t Origin(By by, const ClassMember& member) {
  if (by == By::kSuffixes) return absl::HashOf(by, member.uniq, member.module_hash);
  return absl::HashOf(by, by == By::kPath ? member.path : member.base_name);
}

}  // namespace

bool AreFromOneFile(const ClassMember& old_name, const ClassMember& member,
                    const std::vector<std::string>& uniqs) {
  // ".__uniq.N" is a hash of the whole path, so it says as much as any file does.
  if (!old_name.uniq.empty() && !member.uniq.empty()) {
    if (llvm::is_contained(uniqs, member.uniq)) return true;
    if (old_name.base_name_only || member.base_name_only) return false;
  }
  if (old_name.has_file() || member.has_file()) return SameFile(old_name, member);
  return old_name.uniq == member.uniq && old_name.module_hash == member.module_hash;
}

EquivalenceClass::EquivalenceClass(std::vector<ClassMember> members)
    : members_(std::move(members)) {
  MarkUniqueSymbols(members_);
  for (const ClassMember& member : members_) all_have_files_ &= member.has_file();
  if (members_.size() <= kMaxScanned) return;
  for (uint32_t i = 0; i < members_.size(); ++i) {
    const ClassMember& member = members_[i];
    const auto add = [&](By by) { by_origin_[Origin(by, member)].push_back(i); };
    if (member.unique_symbol) with_unique_symbol_.push_back(i);
    if (!member.uniq.empty()) by_origin_[absl::HashOf(member.uniq)].push_back(i);
    add(!member.has_file() ? By::kSuffixes : member.base_name_only ? By::kBaseNameOnly : By::kPath);
    if (member.has_file()) add(By::kBaseName);
  }
}

std::vector<uint32_t> EquivalenceClass::Shortlist(const ClassMember& old_name,
                                                  const std::vector<std::string>& uniqs) const {
  std::vector<uint32_t> list;
  if (by_origin_.empty()) {
    list.resize(members_.size());
    std::iota(list.begin(), list.end(), 0);
    return list;
  }
  const auto add = [&](size_t origin) {
    const auto found = by_origin_.find(origin);
    if (found == by_origin_.end()) return;
    const auto size = static_cast<ptrdiff_t>(std::min(found->second.size(), kMaxCandidates + 1));
    list.insert(list.end(), found->second.begin(), found->second.begin() + size);
  };
  for (const std::string_view uniq : uniqs) add(absl::HashOf(uniq));
  if (old_name.has_file()) {
    add(Origin(old_name.base_name_only ? By::kBaseName : By::kPath, old_name));
    add(Origin(By::kBaseNameOnly, old_name));
  } else {
    add(Origin(By::kSuffixes, old_name));
  }
  // A loose candidate never beats one that is from the same file.
  if (list.empty() && old_name.unique_symbol) return with_unique_symbol_;
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
  return list;
}

std::vector<Candidate> EquivalenceClass::CandidatesFor(
    const ClassMember& old_name, const std::vector<std::string>& uniqs) const {
  std::vector<Candidate> candidates;
  for (const uint32_t index : Shortlist(old_name, uniqs)) {
    const ClassMember& member = members_[index];
    if (old_name.has_file() && member.has_file() && !SameFile(old_name, member)) continue;
    const bool loose = !AreFromOneFile(old_name, member, uniqs);
    if (!loose || SameFile(old_name, member) || (old_name.unique_symbol && member.unique_symbol)) {
      candidates.push_back({&member, loose});
    }
    if (candidates.size() > kMaxCandidates) break;
  }
  return candidates;
}

}  // namespace cxxremap
