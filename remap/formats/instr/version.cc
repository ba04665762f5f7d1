#include "remap/formats/instr/version.h"

#include <algorithm>
#include <string>

#include "llvm/Config/llvm-config.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

// What the LLVM that we are built against reads.
constexpr unsigned kNewestVersion = LLVM_VERSION_MAJOR >= 22 ? kShortHashVersion : kVTablesVersion;
constexpr uint64_t kShortHashMask = ~uint64_t{0} >> 4;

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

// The oldest version of any input, which every compiler that read one of them can read.
unsigned OldestThatHolds(const Data& data) {
  unsigned version = *data.versions.begin();
  if (version == 0) {  // Raw or text.
    const auto indexed = data.versions.upper_bound(0);
    version =
        std::min(kVTablesVersion, indexed == data.versions.end() ? kVTablesVersion : *indexed);
  }
  const auto need = [&](bool needed, unsigned first) {
    if (needed) version = std::max(version, first);
  };
  need(true, kSummaryVersion);
  need(data.memprof.has_value(), kMemProfVersion);
  need(!data.binary_ids.empty(), kBinaryIdsVersion);
  need((data.flags & kTemporal) != 0, kTracesVersion);
  need(!data.vtables.empty(), kVTablesVersion);
  for (const InstrRecord& record : data.records) {
    need(!record.bitmap.empty(), kBitmapVersion);
    need(data.versions.size() > 1 && !record.value_sites[InstrRecord::kVTables].empty(),
         kVTablesVersion);
  }
  return version;
}

// Raw and text profiles do not say which clang they are from, so their hashes must.
unsigned DefaultVersion(const Data& data) {
  const bool short_hashes =
      data.front_end() && (data.versions.count(kShortHashVersion) != 0 || data.short_digests > 0);
  return short_hashes ? kNewestVersion : OldestThatHolds(data);
}

absl::Status FitFrontEndHashes(unsigned version, bool chosen_by_user, Data& data) {
  const auto oldest = data.versions.upper_bound(0);
  if (oldest != data.versions.end() && *oldest < kLogicalCountersVersion &&
      (data.versions.size() > 1 || version != std::max(*oldest, kSummaryVersion))) {
    return FileError(data.file, "a front-end profile of version " + std::to_string(*oldest) +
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
  const bool inferred = !chosen_by_user && data.versions.count(kShortHashVersion) == 0;
  if (inferred && data.short_digests < kEnough) {
    data.Warn(
        "wrote version 13, as its few hashes look like clang 22's; for an earlier clang, "
        "pass --profile-version 12");
  }
  // Version 13 alone is kept as it is: llvm-profdata 22 also gives it to the profiles of clang 19.
  if (data.versions != std::set{kShortHashVersion}) {
    for (InstrRecord& record : data.records) record.body_hash &= kShortHashMask;
  }
  return absl::OkStatus();
}

void DropVTables(Data& data) {
  bool dropped = !data.vtables.empty();
  data.vtables.clear();
  for (InstrRecord& record : data.records) {
    dropped |= !record.value_sites[InstrRecord::kVTables].empty();
    record.value_sites[InstrRecord::kVTables].clear();
  }
  if (dropped) data.Warn("left out the vtable profile, which needs version 12");
}

}  // namespace

absl::Status CheckReadable(unsigned version, std::string_view file) {
  if (version == 0) return FileError(file, "damaged: it claims to be of version 0");
  if (version <= kNewestVersion) return absl::OkStatus();
  const std::string problem = "indexed profile version " + std::to_string(version) +
                              " is newer than this build reads (" + std::to_string(kNewestVersion) +
                              ", with LLVM " + std::to_string(LLVM_VERSION_MAJOR) + "); ";
  return FileError(
      file, problem + (version == kShortHashVersion ? "build cxxremap against LLVM 22, or " : "") +
                "turn it into text with `llvm-profdata merge --text` from the LLVM that wrote it");
}

void NoteHashLength(Data& data) {
  if (data.front_end()) data.short_digests = ShortDigests(data);
}

absl::StatusOr<unsigned> SettleVersion(std::optional<unsigned> requested, Data& data) {
  if (requested && (*requested < kBitmapVersion || *requested > kNewestVersion) &&
      *requested != OldestThatHolds(data)) {
    return absl::InvalidArgumentError(
        "cannot write profile version " + std::to_string(*requested) +
        "; choose 11 (clang 18 and later), 12 (clang 19 and later) or 13 (clang 22" +
        (kNewestVersion < kShortHashVersion ? ", which needs a build against LLVM 22)" : ")"));
  }
  const unsigned version = requested ? *requested : DefaultVersion(data);
  if (data.front_end()) RETURN_IF_ERROR(FitFrontEndHashes(version, requested.has_value(), data));
  if (requested && version < kVTablesVersion) DropVTables(data);
  return version;
}

}  // namespace cxxremap::instr
