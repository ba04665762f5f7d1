#include "remap/names/index/equivalence_class.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

#include "absl/hash/hash.h"
#include "llvm/ADT/STLExtras.h"

namespace cxxremap {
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
