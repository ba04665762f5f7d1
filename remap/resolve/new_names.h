#ifndef REMAP_RESOLVE_NEW_NAMES_H_
#define REMAP_RESOLVE_NEW_NAMES_H_

#include <optional>
#include <string_view>
#include <vector>

#include "llvm/Support/Allocator.h"
#include "remap/names/index/lookup_name.h"
#include "remap/names/name_map.h"
#include "remap/resolve/profile_style.h"
#include "remap/resolve/source_paths.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// One name of a new build, as near to what a profile's reader will look up as its file can tell.
struct NewName {
  std::string_view name;
  std::string_view given;       // As in Symbols::names.
  std::string_view other_file;  // Another way in which its file may be spelled.
  KnownPart known = KnownPart::kSymbol;
  Linkage binding = Linkage::kUnknown;
  bool is_function = true;
  bool may_be_local = false;       // It is static in the program, but perhaps only since the link.
  std::string_view stand_in = {};  // Only for a PlainFunction.
};

// Spells the names of one file of a new build in the style of a profile.
class NameSpeller {
 public:
  // The arguments must outlive this, and `arena` the names.
  NameSpeller(const Symbols& file, const ProfileStyle& style, const PathMover& mover,
              llvm::BumpPtrAllocator& arena);

  // Adds those that such a profile's reader can look up.
  void AddAll(std::vector<NewName>& names) const;

  // Takes one of the file's names.
  NewName Spell(std::string_view name) const;

 private:
  void AddLinked(std::vector<NewName>& names) const;
  NameSet AddStatic(std::vector<NewName>& names) const;
  void SpellForSamples(ProfileName parts, NewName& result) const;
  void SpellForInstrumentation(ProfileName parts, NewName& result) const;
  std::string_view Keep(const ProfileName& parts) const;

  const Symbols& file_;
  const ProfileStyle& style_;
  llvm::BumpPtrAllocator& arena_;
  bool is_list_;
  bool is_instrumented_alike_;
  bool shows_linkage_;
  bool has_underscores_;
  NameSet of_unknown_linkage_;
  std::optional<SourcePaths> paths_;  // For an IR profile.
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_NEW_NAMES_H_
