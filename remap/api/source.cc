#include "remap/api/source.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/object_files.h"
#include "remap/formats/open.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;

// Leaves out what is hidden, such as ".git" or an output that is being written. A file that a link
// also leads to is listed once.
absl::StatusOr<std::vector<fs::path>> FilesIn(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::follow_directory_symlink, error),
       end;
       !error && entry != end; entry.increment(error)) {
    std::error_code broken_link;  // Reading it will say so.
    if (entry->path().filename().string().front() == '.') {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(broken_link)) {
      files.push_back(entry->path());
    }
  }
  if (error) return FileError(folder, "cannot list all of the folder: " + error.message());
  std::sort(files.begin(), files.end());
  std::set<fs::path> seen;
  llvm::erase_if(files, [&](const fs::path& file) {
    const fs::path real = fs::canonical(file, error);
    return !error && !seen.insert(real).second;
  });
  return files;
}

bool IsGccs(const fs::path& file) {
  return file.extension() == gcov::kCountsExtension || file.extension() == gcov::kNotesExtension;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Profile>> ProfileFile::Open() {
  ASSIGN_OR_RETURN(const Input input, piped_ ? *piped_ : Input::ReadFileOrFolder(path_));
  std::error_code ignored;
  if (path_ == "-" || fs::is_other(path_, ignored)) piped_ = input;
  name_ = input.name();
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, OpenAddend(input));
  const absl::Status scaled = weight_ != 1 ? profile->Scale(weight_) : absl::OkStatus();
  if (!scaled.ok()) return FileError(name_, std::string(scaled.message()));
  return profile;
}

absl::StatusOr<std::vector<ProfileFile>> ListProfiles(const std::vector<std::string>& paths,
                                                      const std::vector<uint64_t>& weights,
                                                      const std::string& output) {
  if (!weights.empty() && (weights.size() != paths.size() || llvm::is_contained(weights, 0U))) {
    return absl::InvalidArgumentError("if any profile has a weight, each needs one of at least 1");
  }
  std::vector<ProfileFile> profiles;
  for (const auto& [i, path] : llvm::enumerate(paths)) {
    const uint64_t weight = weights.empty() ? 1 : weights[i];
    std::vector<fs::path> files;
    if (std::error_code ignored; path != "-" && fs::is_directory(path, ignored)) {
      ASSIGN_OR_RETURN(files, FilesIn(path));
    }
    if (files.empty() || llvm::any_of(files, IsGccs)) {
      profiles.emplace_back(path, weight);
      continue;
    }
    for (const fs::path& file : files) {
      if (WouldReplace(output, file)) {
        return FileError(output, "is in the folder " + path +
                                     ", so an earlier output would count again; write elsewhere, "
                                     "or name the files");
      }
      profiles.emplace_back(file, weight);
    }
  }
  return profiles;
}

void Source::Add(ProfileFile file, const Census& census) {
  files.push_back(std::move(file));
  for (const uint64_t call : census.calls) {
    llvm::SmallBitVector& having = files_with[call];
    having.resize(files.size());
    having.set(files.size() - 1);
  }
}

Source::CountedFindings Source::Findings(const Census& sum) const {
  std::vector<uint32_t> of_calls;
  std::vector<Finding> findings = resolution->Findings(sum.calls.empty() ? nullptr : &of_calls);
  absl::flat_hash_map<uint32_t, llvm::SmallBitVector> having;
  for (const auto [call, position] : llvm::zip(sum.calls, of_calls)) {
    if (const auto found = files_with.find(call); found != files_with.end())
      having[position] |= found->second;
  }
  std::vector<uint64_t> counts(findings.size(), files.size());
  for (const auto& [position, bits] : having) counts[position] = bits.count();
  return {std::move(findings), std::move(counts)};
}

}  // namespace cxxremap
