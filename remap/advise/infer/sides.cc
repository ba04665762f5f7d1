#include "remap/advise/infer/sides.h"

#include <algorithm>

#include "llvm/Support/MathExtras.h"
#include "remap/advise/infer/infer.h"
#include "remap/resolve/profile_style.h"

namespace cxxremap {
namespace {

// How the old side spells and hashes its functions, which the new side must follow to be compared.
struct Likeness {
  bool with_files = true;
  std::optional<ProfileKind> body_hash_kind;
};

bool SpellsFiles(const Profile& profile) {
  return IsInstrumentation(profile.convention()) || !ProfileStyle::Of({&profile}).files.empty();
}

Function& Find(std::string_view name, const Likeness& likeness, Side& side) {
  return side[likeness.with_files ? name : WithoutFile(name)];
}

void AddBody(Function& function, uint64_t hash, uint32_t counters) {
  auto& hashes = function.body_hashes;
  if (std::find(hashes.begin(), hashes.end(), hash) == hashes.end()) hashes.push_back(hash);
  function.counters = std::max(function.counters, counters);
}

void AddProfile(const Profile& profile, const Likeness& likeness, Side& side) {
  profile.ForEachUse([&](const NameUse& use) {
    if (use.name.empty()) return;
    Function& function = Find(use.name, likeness, side);
    if (use.role != NameUse::Role::kFunction) return;
    function.weight = llvm::SaturatingAdd(function.weight, use.weight);
    if (use.body_hash && likeness.body_hash_kind == profile.kind())
      AddBody(function, *use.body_hash, use.counters);
  });
}

void AddSymbols(const Symbols& file, const Likeness& likeness, Side& side) {
  side.Reserve(file.names.size());
  if (file.profile != nullptr) return AddProfile(*file.profile, likeness, side);
  for (const std::string_view name : file.names) Find(name, likeness, side);
  if (file.body_hash_kind != likeness.body_hash_kind) return;
  for (const BodyHash& body : file.body_hashes)
    AddBody(Find(body.name, likeness, side), body.hash, 0);
  for (const InstrumentedRecord& record : file.records) {
    AddBody(Find(record.name, likeness, side), record.hash, record.counters);
  }
}

InferredRules Run(const Side& old_side, const Side& new_side, const Rules& known) {
  const Inference inference = Infer(old_side, new_side, known);
  return {AsRuleFile(inference), inference.rules, inference.accepted.size()};
}

}  // namespace

InferredRules InferRules(const Profile& profile, absl::Span<const Symbols> old_files,
                         absl::Span<const Symbols> new_files, const Rules& known) {
  const Likeness likeness = {SpellsFiles(profile), profile.kind()};
  Side old_side;
  Side new_side;
  AddProfile(profile, likeness, old_side);
  for (const Symbols& file : old_files) AddSymbols(file, likeness, old_side);
  for (const Symbols& file : new_files) AddSymbols(file, likeness, new_side);
  return Run(old_side, new_side, known);
}

InferredRules InferRules(const Symbols& old_file, const Symbols& new_file, const Rules& known) {
  if (old_file.profile != nullptr) return InferRules(*old_file.profile, {}, {&new_file, 1}, known);
  const Likeness likeness = {true, old_file.body_hash_kind};
  Side old_side;
  Side new_side;
  AddSymbols(old_file, likeness, old_side);
  AddSymbols(new_file, likeness, new_side);
  return Run(old_side, new_side, known);
}

}  // namespace cxxremap
