#include "remap/cli/sides.h"

#include <algorithm>

#include "llvm/Support/MathExtras.h"

namespace cxxremap {
namespace {

Function& Find(std::string_view name, const Convention& convention, Side& side) {
  return side[convention.with_files ? name : WithoutFile(name)];
}

void AddBody(Function& function, uint64_t hash, uint32_t counters) {
  auto& hashes = function.body_hashes;
  if (std::find(hashes.begin(), hashes.end(), hash) == hashes.end()) hashes.push_back(hash);
  function.counters = std::max(function.counters, counters);
}

}  // namespace

void AddProfile(const Profile& profile, const Convention& convention, Side& side) {
  profile.ForEachUse([&](const NameUse& use) {
    if (use.name.empty()) return;
    Function& function = Find(use.name, convention, side);
    if (use.role != NameUse::Role::kFunction) return;
    function.weight = llvm::SaturatingAdd(function.weight, use.weight);
    if (use.body_hash && convention.body_hash_kind == profile.kind())
      AddBody(function, *use.body_hash, use.counters);
  });
}

void AddSymbols(const Symbols& file, const Convention& convention, Side& side) {
  side.Reserve(file.names.size());
  if (file.profile != nullptr) return AddProfile(*file.profile, convention, side);
  for (const std::string_view name : file.names) Find(name, convention, side);
  if (file.body_hash_kind != convention.body_hash_kind) return;
  for (const BodyHash& body : file.body_hashes)
    AddBody(Find(body.name, convention, side), body.hash, 0);
  for (const InstrumentedRecord& record : file.records) {
    AddBody(Find(record.name, convention, side), record.hash, record.counters);
  }
}

}  // namespace cxxremap
