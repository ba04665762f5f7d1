// What the commands need of a profile, whatever its format. An adapter lists its names with their
// weights and applies a renaming. It never sees a rule.

#ifndef REMAP_FORMATS_PROFILE_H_
#define REMAP_FORMATS_PROFILE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "cxxremap/instr_record.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"
#include "remap/names/convention.h"

namespace llvm {
class raw_pwrite_stream;
}

namespace cxxremap {

// Only profiles of one kind can be merged.
enum class ProfileKind : uint8_t {
  kInstrumentation,
  kSample,
  kBoltData,
  kBoltYaml,
  kOrderFile,
  kGcda,
  kPropeller
};

// One place where a profile names a symbol.
struct NameUse {
  enum class Role : uint8_t {
    kFunction,    // The weight is the sum of the record's counters, or its samples.
    kCallTarget,  // The weight is the number of calls.
    kVTable,      // The weight is the number of loads.
    kMention,     // A trace, a frame or a list of symbols: renamed, but without weight.
  };

  Role role = Role::kFunction;
  std::string_view name;  // Empty where the profile has only the hash.
  uint64_t hash = 0;      // NameHash() of the name, where that is empty.
  uint64_t weight = 0;
  std::optional<uint64_t> body_hash;  // A function's control-flow hash or probe checksum.
  uint32_t counters = 0;              // How many an instrumented function has.

  // Which record holds this call target or inlined function. The compiler reaches it only through
  // that record. Records are the uses of role kFunction, numbered from 0 in the order of their
  // visits.
  static constexpr uint32_t kNoCaller = ~uint32_t{0};
  uint32_t caller = kNoCaller;

  // The record is of -fcs-profile-generate, which may run after the link has changed names.
  bool context_sensitive = false;

  // In a sample profile, where `caller` calls it: the line offset, then 32 bits of discriminator.
  uint64_t location = 0;
};

// Another name under which the reader may look for a function. It gets a copy of the record, which
// the profile's summary does not count.
struct Alias {
  std::string_view name;  // After renaming.
  std::string_view alias;
};

// The new name for each name and bare hash that a profile listed. Two get the same one only if they
// are one function, whose counts then add up. Several threads may ask at once.
class Renaming {
 public:
  virtual ~Renaming() = default;

  // Both return their argument if it does not change. The result outlives the profile's use of it.
  virtual std::string_view NewName(std::string_view old_name) const = 0;
  virtual uint64_t NewHash(uint64_t old_hash) const = 0;

  // Whether the new build has the function. If not, NewName() is only a name to store the record
  // under.
  virtual bool HasMatch(std::string_view /*old_name*/) const { return true; }

  // Whether a record's counts apply to one body of its match. GCC's inline functions have a body in
  // each object, and those may differ.
  virtual bool IsSameBody(uint64_t old_hash, uint64_t new_hash) const {
    return old_hash == new_hash;
  }

  // What an instrumentation record becomes, where that is more than NewName() says.
  struct NewRecord {
    std::string_view name;
    uint64_t body_hash;
  };
  virtual const NewRecord* Replacement(std::string_view /*old_name*/,
                                       uint64_t /*body_hash*/) const {
    return nullptr;
  }

  // Whether an instrumentation record is to be left out, since outlines show that it is stale.
  virtual bool Supersedes(std::string_view /*old_name*/, uint64_t /*body_hash*/) const {
    return false;
  }

  virtual Linkage NewLinkage(std::string_view /*old_name*/) const { return Linkage::kUnknown; }
  virtual std::vector<Alias> Aliases() const { return {}; }

  // The source files that the new build compiles the function in, as far as debug info shows them.
  virtual std::vector<std::string_view> NewCompileUnits(std::string_view /*old_name*/) const {
    return {};
  }
};

// What became of a use in a profile that has a file for each object, as GCC's has.
enum class Placed : uint8_t {
  kAsMatched,  // Its outcome is that of its name.
  kNowhere,    // No object that gets a file has a use for it.
  kOtherBody,  // Its object's copy of the function has changed, though another copy may not have.
  kUnlisted,   // The compiler will use it, though the new build does not list its function.
};

// The line at which the function with this NameHash() starts, if that is known.
using DeclarationLineOf = absl::FunctionRef<std::optional<uint32_t>(uint64_t name_hash)>;

struct WriteOptions {
  using Format = ConvertOptions::Format;

  Format format = Format::kAsRead;
  std::optional<unsigned> version;  // Of an indexed profile.

  // The compiler that will read it, if known. It limits the version where none is given.
  std::optional<unsigned> clang_version = std::nullopt;
};

class Profile {
 public:
  virtual ~Profile() = default;

  virtual ProfileKind kind() const = 0;
  virtual Convention convention() const = 0;

  // Visits every use, in an order that depends on the content alone. The names stay valid as long
  // as the profile does.
  virtual void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const = 0;

  // Roughly how many distinct names ForEachUse() visits, for sizing tables. Zero if that is not
  // known.
  virtual size_t ExpectedNames() const { return 0; }

  // Decides which file each record goes to, if there are several. The result has an entry for each
  // use in the order of ForEachUse(), or none. Comes before Rename().
  virtual std::vector<Placed> PlaceRecords(const Renaming& /*renaming*/) { return {}; }

  // Renames every use. `renaming` must outlive the profile.
  virtual absl::Status Rename(const Renaming& renaming) = 0;

  // Turns a sample profile's absolute line numbers into offsets. Warnings() then says how it went.
  virtual absl::Status MakeLinesRelative(DeclarationLineOf /*line_of*/) {
    return absl::InvalidArgumentError("--absolute-lines is for sample profiles alone");
  }

  // Does the work that OpenAddend() left out.
  virtual absl::Status FinishOpening() { return absl::OkStatus(); }

  // Multiplies every count, saturating. Comes before Rename().
  virtual absl::Status Scale(uint64_t /*weight*/) {
    return absl::InvalidArgumentError("profiles of this kind do not add up, so it takes no weight");
  }

  // Adds the counts of another profile of the same kind(), saturating. It copies the text that it
  // keeps, so that the other's file and renaming can go.
  virtual absl::Status Merge(std::unique_ptr<Profile> other) = 0;

  // Fails, rather than lose data, if the format cannot hold all of the profile. May consume it.
  virtual absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) = 0;
  absl::StatusOr<std::string> Encode(const WriteOptions& options);

  // What the user should know about the input, each a line that starts with the file's name.
  virtual std::vector<std::string> Warnings() const { return {}; }

 protected:
  // For Merge(): a copy that lives as long as this profile, made once for each text.
  std::string_view Keep(std::string_view text) { return saver_.save(llvm::StringRef(text)); }
  void KeepAliases(const std::vector<Alias>& added, std::vector<Alias>& own);

 private:
  llvm::BumpPtrAllocator arena_;
  llvm::UniqueStringSaver saver_{arena_};
};

}  // namespace cxxremap

#endif  // REMAP_FORMATS_PROFILE_H_
