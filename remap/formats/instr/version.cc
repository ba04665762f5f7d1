#include "remap/formats/instr/version.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

// Each clang that brought a version.
constexpr std::array<std::pair<unsigned, unsigned>, 8> kClangVersions = {{
    {14, kLogicalCountersVersion},
    {15, kMemProfVersion},
    {16, kBinaryIdsVersion},
    {17, kTracesVersion},
    {18, kBitmapVersion},
    {19, kVTablesVersion},
    {22, kShortHashVersion},
    {23, kUniformityVersion},
}};

// The front end's hash of a small function lists its statements, as 6-bit codes from 1 to 32. That
// of a larger one is an MD5 digest.
bool IsDigest(uint64_t hash) {
  for (; hash != 0; hash >>= 6) {
    if (hash % 64 == 0 || hash % 64 > 32) return true;
  }
  return false;
}

// How many different digests a front-end profile has, if all are short; otherwise none. clang 22
// shortens every digest, and an earlier clang one in 16 by chance. Stops counting at kEnough.
constexpr size_t kEnough = 4;
size_t ShortDigests(const Data& data) {
  std::set<uint64_t> digests;
  for (const InstrRecord& record : data.records) {
    if (record.body_hash > kShortHashMask) return 0;
    if (digests.size() < kEnough && IsDigest(record.body_hash)) digests.insert(record.body_hash);
  }
  return digests.size();
}

// The oldest version of any input, which every compiler that read one of them can read, unless the
// data needs a newer one. Binary ids do not count, as no compiler uses them.
unsigned OldestThatHolds(const Data& data) {
  unsigned version = *data.versions.begin();
  const auto need = [&](bool needed, unsigned first) {
    if (needed) version = std::max(version, first);
  };
  need(true, kSummaryVersion);
  need(data.memprof.has_value(), kMemProfVersion);
  need((data.flags & kTemporal) != 0, kTracesVersion);
  need(!data.vtables.empty(), kVTablesVersion);
  for (const InstrRecord& record : data.records) {
    need(!record.bitmap.empty(), kBitmapVersion);
    need(data.versions.size() > 1 && !record.value_sites[InstrRecord::kVTables].empty(),
         kVTablesVersion);
  }
  return version;
}

bool HasShortHashVersion(const Data& data) { return *data.versions.rbegin() >= kShortHashVersion; }

// clang 19 to 22 write the same raw version, and text has none, so their hashes must tell.
unsigned DefaultVersion(const Data& data) {
  const bool short_hashes =
      data.front_end() && (HasShortHashVersion(data) || data.short_digests > 0);
  return std::max(OldestThatHolds(data), short_hashes ? kShortHashVersion : 0);
}

absl::Status FitFrontEndHashes(unsigned version, const WriteOptions& options, Data& data) {
  const unsigned oldest = *data.versions.begin();
  if (oldest < kLogicalCountersVersion &&
      (data.versions.size() > 1 || version != std::max(oldest, kSummaryVersion))) {
    return FileError(data.file, "a front-end profile of version " + std::to_string(oldest) +
                                    " has hashes of its own kind, so it cannot change its version "
                                    "or be merged with another's");
  }
  if (version < kShortHashVersion) {
    if (ShortDigests(data) >= kEnough) {
      data.Warn(
          "its front-end hashes are clang 22's, which will not match larger functions in a "
          "profile of version " +
          std::to_string(version));
    }
    return absl::OkStatus();
  }
  const bool guessed = !options.version && !options.clang_version && !HasShortHashVersion(data);
  if (guessed && data.short_digests < kEnough) {
    data.Warn(
        "wrote version 13, as its few hashes look like clang 22's; for an earlier clang, "
        "pass --to with a binary that it built, or --profile-version 12");
  }
  // llvm-profdata 22 also labels the long hashes of clang 19 as version 13. Unless the compiler is
  // known they stay, so that a later conversion can still give them to clang 19.
  if (oldest < kShortHashVersion || options.clang_version) {
    for (InstrRecord& record : data.records) record.body_hash &= kShortHashMask;
  }
  return absl::OkStatus();
}

// A compiler that reads no newer version has no use for these either.
void DropWhatIsNewerThan(unsigned version, Data& data) {
  const auto drops = [&](bool present, unsigned first, const char* what) {
    if (!present || version >= first) return false;
    data.Warn(absl::StrFormat("left out the %s, which needs version %d", what, first));
    return true;
  };
  bool has_bitmaps = false;
  bool has_vtables = !data.vtables.empty();
  for (InstrRecord& record : data.records) {
    has_bitmaps |= !record.bitmap.empty();
    has_vtables |= !record.value_sites[InstrRecord::kVTables].empty();
    if (version < kBitmapVersion) record.bitmap.clear();
    if (version < kVTablesVersion) record.value_sites[InstrRecord::kVTables].clear();
  }
  drops(has_bitmaps, kBitmapVersion, "MC/DC coverage");
  if (drops(has_vtables, kVTablesVersion, "vtable profile")) data.vtables.clear();
  if (drops((data.flags & kTemporal) != 0, kTracesVersion, "temporal profile")) {
    data.flags &= ~kTemporal;
  }
  if (drops(data.memprof.has_value(), kMemProfVersion, "MemProf data")) {
    data.flags &= ~kHasMemProf;
    data.memprof.reset();
  }
}

}  // namespace

unsigned NewestVersionFor(unsigned clang) {
  unsigned newest = kClangVersions.front().second;
  for (const auto& [first_clang, version] : kClangVersions) {
    if (clang >= first_clang) newest = version;
  }
  return newest;
}

absl::Status CheckReadable(unsigned version, std::string_view file) {
  if (version == 0) return FileError(file, "damaged: it claims to be of version 0");
  if (version <= kNewestVersion) return absl::OkStatus();
  return FileError(
      file, absl::StrFormat("indexed profile version %d is newer than this cxxremap reads (%d, of "
                            "clang %d); turn it into text with `llvm-profdata merge --text` from "
                            "the LLVM that wrote it",
                            version, kNewestVersion, kClangVersions.back().first));
}

void NoteHashLength(Data& data) {
  if (data.front_end() && data.versions == std::set{kVTablesVersion}) {
    data.short_digests = ShortDigests(data);
  }
}

absl::StatusOr<unsigned> ChooseVersionAndFit(const WriteOptions& options, Data& data) {
  const unsigned by_default = DefaultVersion(data);
  const unsigned readable =
      options.clang_version ? NewestVersionFor(*options.clang_version) : kNewestVersion;
  const unsigned version = options.version.value_or(std::min(by_default, readable));
  if ((version < kLogicalCountersVersion || version > kNewestVersion) && version != by_default) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "cannot write profile version %d; choose from %d (clang %d and later) to %d (clang %d)",
        version, kLogicalCountersVersion, kClangVersions.front().first, kNewestVersion,
        kClangVersions.back().first));
  }
  if (data.front_end()) RETURN_IF_ERROR(FitFrontEndHashes(version, options, data));
  if (options.version || options.clang_version) DropWhatIsNewerThan(version, data);
  return version;
}

}  // namespace cxxremap::instr
