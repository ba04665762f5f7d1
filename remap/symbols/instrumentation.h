// The sections that clang adds to a build so that a profile can be made of it.

#ifndef REMAP_SYMBOLS_INSTRUMENTATION_H_
#define REMAP_SYMBOLS_INSTRUMENTATION_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "remap/formats/instr/sections.h"
#include "remap/symbols/collector.h"

namespace llvm::object {
class ObjectFile;
}

namespace cxxremap {

enum class ProfilingSection : uint8_t { kNone, kNames, kRecords, kProbeDescriptors, kComment };

// Takes a section's name in ELF, Mach-O or COFF.
ProfilingSection ClassifySection(std::string_view name);

// Records refer to their function by the hash of its name.
using NamesByHash = absl::flat_hash_map<uint64_t, std::string_view>;

// Adds the names in a kNames section.
absl::Status CollectProfileNames(std::string_view section, std::string_view file,
                                 NamesByHash& names, Collector& out);

// Adds a function's record, if its name is among `names`.
void CollectRecord(const instr::RawFunction& function, const NamesByHash& names, Collector& out);

void WarnOfUnknownLayout(std::string_view file, Collector& out);

// Notes which compiler made the object, and adds its names and records if it is instrumented.
// Returns false if it is not.
absl::StatusOr<bool> CollectInstrumentation(const llvm::object::ObjectFile& object,
                                            std::string_view file, Collector& out);

// The checksum of each function that was built with pseudo-probes, even if inlined everywhere.
absl::StatusOr<std::vector<BodyHash>> ReadProbeChecksums(const llvm::object::ObjectFile& object,
                                                         std::string_view file);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_INSTRUMENTATION_H_
