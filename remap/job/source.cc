#include "remap/job/source.h"

#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/gcov_file.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/instr_profile.h"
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

// Whether the output would be a new file in this input folder. Replacing the folder, or one of its
// files, adds nothing.
bool WouldAddTo(const std::string& folder, const std::string& output) {
  return output != "-" && !WouldReplace(output, folder) &&
         llvm::StringRef(RealPath(output)).starts_with(RealPath(folder) + "/");
}

absl::Status WouldCountAgain(const std::string& output, const std::string& folder) {
  return FileError(output, "is in the folder " + folder +
                               ", so an earlier output would count again; write elsewhere, or "
                               "name the files");
}

// Builds a Census. Each name is given to it as a hash.
class CensusTaker {
 public:
  CensusTaker(Convention convention, size_t expected_names) : sum_(absl::HashOf(convention)) {
    counted_.reserve(expected_names);
  }

  // Returns a hash of the function and of all that it is inlined into.
  uint64_t AddFunction(uint64_t name, uint64_t body, uint64_t caller) {
    const uint64_t function = absl::HashOf(name, body, caller);
    sum_ += function;
    counted_.insert(name);
    return function;
  }

  void AddTarget(Role role, uint64_t name, uint64_t caller) {
    census_.calls.push_back(absl::HashOf(role, name, caller));
    AddMention(name);
  }

  void AddMention(uint64_t name) { others_.push_back(name); }

  Census Finish() && {
    for (const uint64_t name : others_) {
      if (counted_.insert(name).second) sum_ += absl::HashOf(name);
    }
    census_.names = sum_;
    return std::move(census_);
  }

 private:
  Census census_;
  uint64_t sum_;
  absl::flat_hash_set<uint64_t> counted_;
  std::vector<uint64_t> others_;
};

// An instrumentation profile stores the hash of each name, so no name needs to be read.
Census CensusOfCounters(const Profile& profile) {
  const instr::Data& data = InstrData(profile);
  if (data.memprof) return {};  // Its functions are not all among the records.
  CensusTaker taker(profile.convention(), data.records.size());
  for (const InstrRecord& record : data.records) {
    const uint64_t body = absl::HashOf(record.body_hash, record.counters.size());
    const uint64_t caller = taker.AddFunction(record.name_hash, body, 0);
    instr::ForEachTarget(record, [&](size_t kind, const ValueCount& target) {
      const Role role = kind == InstrRecord::kVTables ? Role::kVTable : Role::kCallTarget;
      taker.AddTarget(role, target.value, caller);
    });
  }
  for (const std::string_view vtable : data.vtables) taker.AddMention(NameHash(vtable));
  for (const instr::Trace& trace : data.traces) {
    for (const uint64_t function : trace.functions) taker.AddMention(function);
  }
  return std::move(taker).Finish();
}

Census CensusOfSamples(const Profile& profile) {
  CensusTaker taker(profile.convention(), profile.ExpectedNames());
  std::vector<uint64_t> functions;
  profile.ForEachUse([&](const NameUse& use) {
    // A name that is spelled out may be matched where its hash alone is not.
    const uint64_t name = use.name.empty() ? use.hash : absl::HashOf(use.name);
    const uint64_t caller = use.caller == NameUse::kNoCaller ? 0 : functions[use.caller];
    if (use.role == Role::kFunction) {
      functions.push_back(taker.AddFunction(name, use.body_hash.value_or(0), caller));
    } else if (use.role == Role::kMention) {
      taker.AddMention(name);
    } else {
      taker.AddTarget(use.role, name, caller);
    }
  });
  return std::move(taker).Finish();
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

Census Census::Of(const Profile& profile) {
  if (profile.kind() == ProfileKind::kInstrumentation) return CensusOfCounters(profile);
  return profile.kind() == ProfileKind::kSample ? CensusOfSamples(profile) : Census();
}

}  // namespace cxxremap
