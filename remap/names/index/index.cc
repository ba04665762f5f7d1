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

Match Index::Find(std::string_view old_name) const {
  if (const ReusedNames* reused = table_->reused_names()) {
    return table_->MatchOf(reused->Match({old_name}, Threads::kOne)[0]);
  }
  const Table::Probe probe = table_->Find(old_name);
  return table_->MatchOf(probe.tied ? table_->Decide({old_name}, probe.first_member)[0]
                                    : probe.verdict);
}

std::vector<std::string_view> Index::Candidates(std::string_view old_name) const {
  std::vector<std::string_view> names;
  for (const uint32_t position : table_->ClassOf(old_name, SIZE_MAX)) {
    names.push_back(table_->name(position));
  }
  return names;
}

}  // namespace cxxremap
