#include "remap/api/source.h"

#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/gcov_file.h"
#include "remap/formats/open.h"
#include "remap/support/folder.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;

bool IsGccs(const fs::path& file) {
  return file.extension() == gcov::kCountsExtension || file.extension() == gcov::kNotesExtension;
}

// The profiles in a folder, or none if it is one profile of GCC's. Hidden files are left out, such
// as those of ".git" or an output that is being written.
absl::StatusOr<std::vector<fs::path>> ProfilesIn(const fs::path& folder) {
  ASSIGN_OR_RETURN(std::vector<fs::path> files,
                   ListFolder(folder, Hidden::kSkipped, [](const fs::path&) { return true; }));
  if (llvm::any_of(files, IsGccs)) files.clear();
  if (files.empty()) return files;
  // GCC's may all be hidden, as libtool's are.
  const absl::StatusOr<std::vector<fs::path>> gccs = ListFolder(folder, Hidden::kListed, IsGccs);
  if (gccs.ok() && !gccs->empty()) files.clear();
  for (fs::path& file : files) file = folder / file;
  return files;
}

// Converting a folder of GCC's counts, or one of its files, in place is fine.
bool WouldAddTo(const std::string& folder, const std::string& output) {
  return output != "-" && !WouldReplace(output, folder) &&
         llvm::StringRef(RealPath(output)).starts_with(RealPath(folder) + "/");
}

absl::Status WouldCountAgain(const std::string& output, const std::string& folder) {
  return FileError(output, "is in the folder " + folder +
                               ", so an earlier output would count again; write elsewhere, or "
                               "name the files");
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
      ASSIGN_OR_RETURN(files, ProfilesIn(path));
      if (files.empty() && WouldAddTo(path, output)) return WouldCountAgain(output, path);
    }
    if (files.empty()) profiles.emplace_back(path, weight);
    for (const fs::path& file : files) {
      if (WouldReplace(output, file)) return WouldCountAgain(output, path);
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
