#include "remap/names/index/class_member.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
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

}  // namespace cxxremap
