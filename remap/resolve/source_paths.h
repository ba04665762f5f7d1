#ifndef REMAP_RESOLVE_SOURCE_PATHS_H_
#define REMAP_RESOLVE_SOURCE_PATHS_H_

#include <string_view>
#include <vector>

#include "llvm/Support/Allocator.h"
#include "remap/names/name_map.h"
#include "remap/names/rewrite/path_mover.h"

namespace cxxremap {

// An IR profile names a local function by the path that the compiler was given, or by its end under
// -static-func-full-module-prefix=false. DWARF has that path normalised and prefix-mapped, and
// bitcode has all of it. This works out from the profile's own files what clang will look for.
class SourcePaths {
 public:
  struct Spelling {
    std::string_view likeliest;
    std::string_view other;  // The second likeliest. Often empty.
  };

  // `as_given` if the new files are as the compiler was given them, and not from DWARF.
  SourcePaths(const std::vector<std::string_view>& profile_files,
              const std::vector<std::string_view>& new_files, bool as_given, const PathMover& mover,
              llvm::BumpPtrAllocator& arena);

  // Takes one of the new files.
  const Spelling& Of(std::string_view new_file) const { return spellings_.at(new_file); }

  // Where the rules put the one file of the profile with this base name. Empty if there is none.
  std::string_view WithBaseName(std::string_view base_name) const;

 private:
  struct OldFile {
    std::string_view path;
    std::string_view moved;
    bool found = false;
  };

  void FindEqual(const std::vector<std::string_view>& new_files, bool as_given);
  void FindByEnds(const std::vector<std::string_view>& new_files, bool as_given);
  void Extrapolate(const std::vector<std::string_view>& new_files, llvm::BumpPtrAllocator& arena);

  std::vector<OldFile> old_files_;
  NameMap<std::vector<OldFile*>> by_base_name_;
  NameMap<Spelling> spellings_;
  bool keeps_folders_ = false;  // The profile has some file with all of its folders.
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_SOURCE_PATHS_H_
