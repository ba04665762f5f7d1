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
#include "remap/names/index/reused_names.h"
#include "remap/resolve/body.h"
#include "remap/resolve/new_names.h"

namespace cxxremap {

// What the files of a new build say, as far as it concerns profiles of one style.
class NewBuild {
 public:
  // The files hold just one module, so a name that they lack may well be in another.
  struct OneModule {
    // Its names cannot show that these are reused, but the caller takes them to be.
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
  NameSet without_files_;  // Of the names that have one only to settle their ".__uniq.N".
  std::vector<absl::InlinedVector<uint64_t, 1>> bodies_;  // By position, or empty.
  absl::flat_hash_map<uint32_t, std::vector<std::string_view>> compile_units_;  // By position.
  std::unique_ptr<const NewBuild> context_sensitive_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_NEW_BUILD_H_
