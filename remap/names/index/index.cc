#include "cxxremap/index.h"

#include <utility>

#include "llvm/Support/MD5.h"
#include "remap/names/index/table.h"

namespace cxxremap {

std::string_view OutcomeName(Outcome outcome) {
  switch (outcome) {
    case Outcome::kExact:
      return "exact";
    case Outcome::kRemapped:
      return "remapped";
    case Outcome::kAmbiguous:
      return "ambiguous";
    case Outcome::kMissing:
      return "missing";
    case Outcome::kUnparseable:
      return "unparseable";
    case Outcome::kTooComplex:
      return "too complex";
  }
  return "";
}

uint64_t NameHash(std::string_view name) { return llvm::MD5Hash(name); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the list is freed once it is indexed.
Index::Index(Rules rules, std::vector<std::string_view> new_names, Threads threads)
    : table_(std::make_shared<Table>(std::move(rules), new_names, threads)) {}

Verdict Index::Table::MatchByKey(std::string_view old_name) const {
  if (reused_names_ != nullptr) return reused_names_->Match({old_name}, Threads::kOne)[0];
  const Probe probe = Find(old_name);
  return probe.tied ? Decide({old_name}, probe.first_member)[0] : probe.verdict;
}

Match Index::Find(std::string_view old_name) const {
  return table_->MatchOf(table_->matches_by_key_alone()
                             ? table_->MatchByKey(old_name)
                             : table_->MatchAll({old_name}, Threads::kOne)[0]);
}

std::vector<std::string_view> Index::Candidates(std::string_view old_name) const {
  const LeftoverMatcher* leftovers = table_->leftover_matcher();
  std::vector<uint32_t> positions;
  if (leftovers != nullptr) positions = leftovers->Candidates(old_name);
  if (positions.empty()) positions = table_->ClassOf(old_name, SIZE_MAX);
  std::vector<std::string_view> names;
  names.reserve(positions.size());
  for (const uint32_t position : positions) names.push_back(table_->name(position));
  return names;
}

}  // namespace cxxremap
