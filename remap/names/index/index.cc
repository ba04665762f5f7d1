#include "cxxremap/index.h"

#include <utility>

#include "llvm/Support/MD5.h"
#include "remap/names/index/exact_position.h"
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

std::optional<uint32_t> ExactPosition(const Index& index, std::string_view name) {
  return Index::Table::Of(index).PositionOf(name);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the list is freed once it is indexed.
Index::Index(Rules rules, std::vector<std::string_view> new_names, Threads threads)
    : table_(std::make_shared<Table>(std::move(rules), new_names, threads)) {}

Match Index::Find(std::string_view old_name) const {
  const Table::Probe probe = table_->Look(old_name);
  return table_->MatchOf(probe.contested ? table_->Decide({old_name}, probe.family)[0]
                                         : probe.verdict);
}

std::vector<std::string_view> Index::Candidates(std::string_view old_name) const {
  const uint32_t family = table_->Look(old_name).family;
  if (family == Table::kNoFamily) return {};
  return table_->MembersOf(family);
}

}  // namespace cxxremap
