#include "remap/names/index/family.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/hash/hash.h"

namespace cxxremap {
namespace {

constexpr size_t kMaxScanned = 8;

enum class By : uint8_t { kPath, kBaseName, kBaseNameOnly, kUniq };

size_t Origin(By by, const Bearer& bearer, std::string_view uniq) {
  if (by == By::kUniq) return absl::HashOf(uniq, bearer.llvm);
  return absl::HashOf(by, by == By::kPath ? bearer.path : bearer.base_name, uniq, bearer.llvm);
}

}  // namespace

Family::Family(std::vector<Bearer> members) : members_(std::move(members)) {
  MarkSoleBearers(members_);
  for (const Bearer& member : members_) all_have_files_ &= member.has_file();
  if (members_.size() <= kMaxScanned) return;
  for (uint32_t i = 0; i < members_.size(); ++i) {
    const Bearer& member = members_[i];
    if (member.sole) sole_bearers_.push_back(i);
    by_origin_[Origin(member.base_name_only ? By::kBaseNameOnly : By::kPath, member, member.uniq)]
        .push_back(i);
    if (!member.uniq.empty()) by_origin_[Origin(By::kUniq, member, member.uniq)].push_back(i);
    if (member.has_file()) by_origin_[Origin(By::kBaseName, member, member.uniq)].push_back(i);
  }
}

std::vector<uint32_t> Family::Shortlist(const Bearer& old_name,
                                        const std::vector<std::string>& uniqs) const {
  std::vector<uint32_t> list;
  if (by_origin_.empty()) {
    list.resize(members_.size());
    std::iota(list.begin(), list.end(), 0);
    return list;
  }
  const auto add = [&](By by, std::string_view uniq) {
    const auto found = by_origin_.find(Origin(by, old_name, uniq));
    if (found == by_origin_.end()) return;
    const auto size = static_cast<ptrdiff_t>(std::min(found->second.size(), kMaxCandidates + 1));
    list.insert(list.end(), found->second.begin(), found->second.begin() + size);
  };
  for (const std::string& uniq : uniqs) {
    add(old_name.base_name_only ? By::kBaseName : By::kPath, uniq);
    add(By::kBaseNameOnly, uniq);
    if (!uniq.empty()) add(By::kUniq, uniq);
  }
  // A loose candidate never beats one that agrees.
  if (list.empty() && old_name.sole) return sole_bearers_;
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
  return list;
}

std::vector<Candidate> Family::CandidatesFor(const Bearer& old_name,
                                             const std::vector<std::string>& uniqs) const {
  std::vector<Candidate> candidates;
  for (const uint32_t index : Shortlist(old_name, uniqs)) {
    const Bearer& member = members_[index];
    if (old_name.has_file() && member.has_file() && !SameFile(old_name, member)) continue;
    // ".__uniq.N" says which file as well as the file does.
    const bool agrees = (old_name.has_file() == member.has_file() || !member.uniq.empty()) &&
                        old_name.llvm == member.llvm &&
                        std::count(uniqs.begin(), uniqs.end(), member.uniq) > 0;
    if (agrees || (old_name.sole && member.sole)) candidates.push_back({&member, !agrees});
    if (candidates.size() > kMaxCandidates) break;
  }
  return candidates;
}

bool Family::HasDoubtful(const Bearer& old_name) const {
  return !old_name.has_file() || !all_have_files_;
}

}  // namespace cxxremap
