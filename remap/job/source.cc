#include "remap/job/source.h"

#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/hash/hash.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/gcov_file.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/open.h"
#include "remap/names/index/hash_numbers.h"
#include "remap/names/name_map.h"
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

// Builds a Census from the uses in the order of ForEachUse(). Each name is given to it as a hash.
class CensusTaker {
 public:
  CensusTaker(Convention convention, size_t expected_names) : sum_(absl::HashOf(convention)) {
    functions_.reserve(expected_names);
    census_.uses.reserve(2 * expected_names);
  }

  // Returns a hash of the function and of all that it is inlined into.
  uint64_t AddFunction(uint64_t name, uint64_t body, uint64_t caller) {
    const uint64_t function = absl::HashOf(name, body, caller);
    census_.uses.push_back(function);
    sum_ += function;
    functions_.push_back(absl::HashOf(name));
    return function;
  }

  // A call target, a vtable or a mention.
  void AddOther(Role role, uint64_t name, uint64_t caller = 0) {
    census_.uses.push_back(absl::HashOf(role, name, caller));
    others_.push_back(absl::HashOf(name));
  }

  const Addends::Uses& uses() const { return census_.uses; }

  Census Finish(std::optional<uint64_t> family) && {
    HashNumbers names;
    names.Add(functions_);
    const size_t of_functions = names.hashes().size();
    names.Add(others_);
    for (const uint64_t name : llvm::drop_begin(names.hashes(), of_functions)) sum_ += name;
    census_.names = sum_;
    census_.family = family;
    return std::move(census_);
  }

 private:
  Census census_;
  uint64_t sum_;
  // The names, hashed again, since a damaged file may have hashes that are all alike.
  std::vector<uint64_t> functions_;
  std::vector<uint64_t> others_;
};

// An instrumentation profile stores the hash of each name, so no name needs to be read.
Census CensusOfCounters(const Profile& profile) {
  const instr::Data& data = InstrData(profile);
  if (data.memprof) return {};  // Its functions are not all among the records.
  CensusTaker taker(profile.convention(), data.records.size());
  uint64_t body_bits = 0;
  for (const InstrRecord& record : data.records) {
    taker.AddFunction(record.name_hash, absl::HashOf(record.body_hash, record.counters.size()), 0);
    body_bits |= record.body_hash;
  }
  for (size_t i = 0; i < data.records.size(); ++i) {
    instr::ForEachTarget(data.records[i], [&](size_t kind, const ValueCount& target) {
      const Role role = kind == InstrRecord::kVTables ? Role::kVTable : Role::kCallTarget;
      taker.AddOther(role, target.value, taker.uses()[i]);
    });
  }
  for (const std::string_view vtable : data.vtables)
    taker.AddOther(Role::kMention, NameHash(vtable));
  for (const instr::Trace& trace : data.traces) {
    for (const uint64_t function : trace.functions) taker.AddOther(Role::kMention, function);
  }
  // What becomes of a context-sensitive record or of a hash in a trace depends on the records that
  // are beside it.
  const bool is_context_sensitive =
      !data.front_end() && (body_bits & instr::kContextSensitiveHash) != 0;
  if (is_context_sensitive || !data.traces.empty()) return std::move(taker).Finish(std::nullopt);
  return std::move(taker).Finish(absl::HashOf(profile.convention()));
}

Census CensusOfSamples(const Profile& profile) {
  CensusTaker taker(profile.convention(), profile.ExpectedNames());
  std::vector<uint64_t> functions;
  bool has_names = false;
  bool has_hashes = false;
  profile.ForEachUse([&](const NameUse& use) {
    // A name that is spelled out may be matched where its hash alone is not.
    const uint64_t name = use.name.empty() ? use.hash : SpellingHash()(use.name);
    (use.name.empty() ? has_hashes : has_names) = true;
    const uint64_t caller = use.caller == NameUse::kNoCaller ? 0 : functions[use.caller];
    if (use.role == Role::kFunction) {
      functions.push_back(taker.AddFunction(name, use.body_hash.value_or(0), caller));
    } else {
      taker.AddOther(use.role, name, caller);
    }
  });
  // Its names would explain the hashes of other profiles.
  if (has_names && has_hashes) return std::move(taker).Finish(std::nullopt);
  return std::move(taker).Finish(absl::HashOf(profile.convention(), has_hashes));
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

std::vector<std::string> Source::Warnings() const {
  std::vector<std::string> warnings;
  if (addends.differ()) {
    for (const auto& [addend, text] : addends_warnings)
      warnings.push_back(files[addend].name() + ": " + text);
  } else {
    for (const std::string& text : resolution->warnings()) warnings.push_back(name() + ": " + text);
  }
  return warnings;
}

void Source::CountFindings(Tally& tally) const {
  if (files.size() > 1) return addends.Count(*resolution, tally);
  for (const Finding& finding : resolution->Findings()) tally.Add(finding);
}

Census Census::Of(const Profile& profile) {
  if (profile.kind() == ProfileKind::kInstrumentation) return CensusOfCounters(profile);
  return profile.kind() == ProfileKind::kSample ? CensusOfSamples(profile) : Census();
}

}  // namespace cxxremap
