#include "remap/resolve/source_paths.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Path.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

// More files than this with one base name are not told apart by the ends of their paths.
constexpr size_t kMaxNamesakes = 64;

bool IsAbsolute(std::string_view path) {
  return llvm::sys::path::is_absolute_gnu(path, llvm::sys::path::Style::windows);
}

bool HasFolder(std::string_view path) { return BaseName(path) != path; }

// The bytes of the whole components that two paths end with.
size_t CommonEnd(std::string_view a, std::string_view b) {
  const size_t equal = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  const auto starts_component = [](std::string_view path, size_t size) {
    return size == path.size() || BaseName(path.substr(0, path.size() - size)).empty();
  };
  size_t size = equal;
  while (size > 0 && !(starts_component(a, size) && starts_component(b, size))) --size;
  return size;
}

std::string_view FirstFolder(std::string_view path) {
  return path.substr(0, path.find_first_of("/\\", 1));
}

}  // namespace

SourcePaths::SourcePaths(const std::vector<std::string_view>& profile_files,
                         const std::vector<std::string_view>& new_files, bool as_given,
                         const PathMover& mover, llvm::BumpPtrAllocator& arena) {
  old_files_.reserve(profile_files.size());
  for (const std::string_view path : profile_files) {
    OldFile& file =
        old_files_.emplace_back(OldFile{path, llvm::StringRef(mover.Path(path).text).copy(arena)});
    by_base_name_[BaseName(file.moved)].push_back(&file);
  }
  FindEqual(new_files, as_given);
  FindByEnds(new_files, as_given);
  Extrapolate(new_files, arena);
}

void SourcePaths::FindEqual(const std::vector<std::string_view>& new_files, bool as_given) {
  absl::flat_hash_map<std::string, std::pair<OldFile*, std::string_view>> by_normal_path;
  for (OldFile& file : old_files_)
    by_normal_path.try_emplace(NormalPath(file.path), &file, file.path);
  for (OldFile& file : old_files_)
    by_normal_path.try_emplace(NormalPath(file.moved), &file, file.moved);

  for (const std::string_view path : new_files) {
    const auto found = by_normal_path.find(NormalPath(path));
    if (found == by_normal_path.end()) continue;
    const auto [file, spelled] = found->second;
    file->found = true;
    keeps_folders_ |= HasFolder(file->path);
    Spelling& spelling = spellings_[path] = {as_given ? path : spelled, ""};
    if (as_given) {
      // Stripped of its folders, "./a.cc" is "a.cc".
      if (spelled != path && !HasFolder(spelled)) spelling.other = spelled;
      continue;
    }
    // A rule from an absolute path may be there only to undo a prefix map.
    if (spelled != file->path && IsAbsolute(file->path)) {
      spelling.other = file->path;
    } else if (path != found->first) {
      spelling.other = path;
    }
  }
}

// Either the folders in front are stripped or mapped, and the profile's spelling still holds, or
// the build now spells the path otherwise.
void SourcePaths::FindByEnds(const std::vector<std::string_view>& new_files, bool as_given) {
  NameMap<std::vector<std::string_view>> left_over;
  for (const std::string_view path : new_files) {
    if (!spellings_.contains(path)) left_over[BaseName(path)].push_back(path);
  }
  for (const auto& [base_name, paths] : left_over) {
    const auto olds = by_base_name_.find(base_name);
    if (olds == by_base_name_.end() || olds->second.size() > kMaxNamesakes) continue;
    for (const std::string_view path : paths) {
      const OldFile* best = nullptr;
      size_t longest = 0;
      for (const OldFile* file : olds->second) {
        const size_t common = CommonEnd(file->moved, path);
        const bool stripped = !keeps_folders_ && common == file->moved.size();
        const bool mapped = !as_given && IsAbsolute(file->moved) &&
                            paths.size() <= olds->second.size() &&
                            FirstFolder(file->moved) != FirstFolder(path);
        if (file->found || !(stripped || mapped) || common < longest) continue;
        best = common > longest ? file : nullptr;
        longest = common;
      }
      if (best != nullptr) spellings_[path] = {best->moved, path};
    }
  }
}

// A file that had no local functions is most likely spelled as the others are.
void SourcePaths::Extrapolate(const std::vector<std::string_view>& new_files,
                              llvm::BumpPtrAllocator& arena) {
  const auto example = llvm::find_if(new_files, [&](std::string_view path) {
    return spellings_.contains(path) && spellings_[path].likeliest != path;
  });
  std::string_view from;
  std::string_view to;
  const bool may_be_stripped =
      !old_files_.empty() &&
      llvm::none_of(old_files_, [](const OldFile& file) { return HasFolder(file.path); });
  const bool base_names = may_be_stripped && example != new_files.end();
  if (example != new_files.end()) {
    const std::string_view spelled = spellings_[*example].likeliest;
    const size_t common = CommonEnd(*example, spelled);
    from = example->substr(0, example->size() - common);
    to = spelled.substr(0, spelled.size() - common);
  }
  for (const std::string_view path : new_files) {
    if (spellings_.contains(path)) continue;
    llvm::StringRef rest = path;
    const bool alike = rest.consume_front(from) && !IsAbsolute(rest);
    const std::string spelled(base_names ? BaseName(path)
                              : alike    ? std::string(to).append(rest)
                                         : path);
    const std::string_view other = may_be_stripped && HasFolder(path) ? BaseName(path) : "";
    spellings_[path] = spelled == path ? Spelling{path, other}
                                       : Spelling{llvm::StringRef(spelled).copy(arena), path};
  }
}

std::string_view SourcePaths::WithBaseName(std::string_view base_name) const {
  const auto files = by_base_name_.find(base_name);
  return files != by_base_name_.end() && files->second.size() == 1 ? files->second[0]->moved : "";
}

}  // namespace cxxremap
