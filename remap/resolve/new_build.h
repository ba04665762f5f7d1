#ifndef REMAP_RESOLVE_NEW_BUILD_H_
#define REMAP_RESOLVE_NEW_BUILD_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "cxxremap/index.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Allocator.h"
#include "remap/formats/profile.h"
#include "remap/names/index/lookup_name.h"
#include "remap/names/index/reused_names.h"
#include "remap/names/name_map.h"
#include "remap/resolve/body.h"
#include "remap/resolve/source_paths.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// How some profiles of one kind spell their names. A new build's names are made to follow.
struct ProfileStyle {
  // Points into the profile.
  static ProfileStyle Of(const Profile& profile);

  Convention convention = Convention::kIr;
  std::vector<std::string_view> files;  // Of the local functions, none twice.
  bool has_context_sensitive = false;
};

// The style of several profiles together, which need not outlive it.
class CommonStyle {
 public:
  void Add(const Profile& profile);
  const ProfileStyle& get() const { return *style_; }  // Once there is one.

 private:
  std::optional<ProfileStyle> style_;
  llvm::StringSet<> files_;
};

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

  // `name` is one of the file's names.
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

// What the files of a new build say, as far as it concerns profiles of one style.
class NewBuild {
 public:
  // The files hold just one module, so a name that they lack may well be in another.
  struct OneModule {
    // The rules whose old names the caller takes to be in use for other code now. One module's
    // names are too few to show that.
    ReusedNames::RuleGroup reused;
  };

  // `files` must outlive it.
  NewBuild(const Rules& rules, absl::Span<const Symbols> files, const ProfileStyle& style,
           const std::optional<OneModule>& module = std::nullopt, bool context_sensitive = false);

  Convention convention() const { return convention_; }
  bool is_whole() const { return is_whole_; }

  // Its clang is older than 18, and writes ':' after the file in an IR profile too.
  bool uses_colon() const { return uses_colon_; }

  const std::vector<NewName>& names() const { return names_; }
  std::vector<std::string_view> Spellings() const;
  const Index& index() const { return *index_; }

  // Whether the reader will look this name up.
  bool HasSpelling(std::string_view name) const;

  // The hashes of the function at this position of names(), if it has any of the profile's kind.
  absl::Span<const uint64_t> BodyHashes(uint32_t position) const;
  bool has_body_hashes() const { return !bodies_.empty(); }

  // The compile units that define the function at this position. Only for a profile of linked
  // symbols that names source files, as Propeller's does.
  std::vector<std::string_view> CompileUnits(uint32_t position) const;

  // The build as the context-sensitive pass sees it, perhaps after ThinLTO has changed linkages.
  // Null unless the profiles have such records.
  const NewBuild* context_sensitive() const { return context_sensitive_.get(); }

 private:
  void AddNames(const Symbols& file, const NameSpeller& speller, std::optional<HashKind> kind,
                bool some_file_has_kind);

  Convention convention_;
  bool is_whole_;
  bool uses_colon_ = false;
  llvm::BumpPtrAllocator arena_;
  std::vector<NewName> names_;
  std::optional<Index> index_;
  NameSet without_files_;  // For each "a.cc;f.__uniq.N" of a sample build, "f.__uniq.N".
  std::vector<absl::InlinedVector<uint64_t, 1>> bodies_;  // By position, or empty.
  absl::flat_hash_map<uint32_t, std::vector<std::string_view>> compile_units_;  // By position.
  std::unique_ptr<const NewBuild> context_sensitive_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_NEW_BUILD_H_
