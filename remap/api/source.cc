#include "remap/api/source.h"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/hash/hash.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/object_files.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/open.h"
#include "remap/names/name_map.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;

uint64_t TargetKey(bool is_vtable, uint64_t name_hash) {
  return is_vtable ? ~name_hash : name_hash;
}

// From the hashes that it stores, which spares a pass over the names.
Census CensusOf(const instr::Data& data) {
  if (data.memprof) return {};  // Its functions are not all among the records.
  Census census;
  uint64_t& functions = census.functions.emplace(data.flags & instr::kIrLevel);
  for (const InstrRecord& record : data.records) {
    functions += absl::HashOf(record.name_hash, record.body_hash, record.counters.size());
    instr::ForEachTarget(record, [&](size_t kind, const ValueCount& target) {
      census.targets.push_back(TargetKey(kind == InstrRecord::kVTables, target.value));
    });
  }
  return census;
}

// Leaves out what is hidden, such as ".git" or an output that is being written.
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

Census Census::Of(const Profile& profile) {
  if (profile.kind() == ProfileKind::kInstrumentation) return CensusOf(InstrData(profile));
  if (profile.kind() != ProfileKind::kSample) return {};
  Census census;
  uint64_t& functions = census.functions.emplace(absl::HashOf(profile.convention()));
  profile.ForEachUse([&](const NameUse& use) {
    if (use.role == Role::kFunction) {
      functions += absl::HashOf(SpellingHash()(use.name), use.hash, use.body_hash.value_or(0));
    } else if (use.role != Role::kMention) {
      census.targets.push_back(
          TargetKey(use.role == Role::kVTable, use.name.empty() ? use.hash : NameHash(use.name)));
    }
  });
  return census;
}

void Source::Add(ProfileFile file, const Census& census) {
  files.push_back(std::move(file));
  for (const uint64_t target : census.targets) {
    auto& [count, last] = files_with[target];
    if (std::exchange(last, files.size()) != files.size()) ++count;
  }
}

uint64_t Source::FilesWith(const Finding& finding) const {
  const bool is_target = finding.role == Role::kCallTarget || finding.role == Role::kVTable;
  if (files.size() == 1 || !is_target) return files.size();
  const uint64_t hash = finding.hash != 0 ? finding.hash : NameHash(finding.old_name);
  const auto found = files_with.find(TargetKey(finding.role == Role::kVTable, hash));
  return found != files_with.end() ? found->second.first : 1;
}

}  // namespace cxxremap
