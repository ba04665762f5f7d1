#include "remap/symbols/instrumentation.h"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/MD5.h"
#include "remap/formats/instr/sections.h"
#include "remap/support/bytes.h"
#include "remap/support/llvm_error.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using instr::RawFunction;
using instr::RawLayout;

absl::StatusOr<std::vector<llvm::StringRef>> Sections(const llvm::object::ObjectFile& object,
                                                      ProfilingSection kind,
                                                      std::string_view file) {
  std::vector<llvm::StringRef> found;
  for (const llvm::object::SectionRef& section : object.sections()) {
    ASSIGN_OR_RETURN(const llvm::StringRef name, FromLlvm(section.getName(), file));
    if (ClassifySection(name) != kind || section.isVirtual()) continue;
    ASSIGN_OR_RETURN(const llvm::StringRef contents, FromLlvm(section.getContents(), file));
    if (!contents.empty()) found.push_back(contents);
  }
  return found;
}

llvm::endianness OrderOf(const llvm::object::ObjectFile& object) {
  return object.isLittleEndian() ? llvm::endianness::little : llvm::endianness::big;
}

// The records of an object, read in one of the layouts.
struct Reading {
  const RawLayout* layout;
  std::vector<RawFunction> functions;
};

// Empty if the sizes or the names show that the sections have another layout.
std::optional<Reading> ReadAs(const RawLayout& layout, const llvm::object::ObjectFile& object,
                              const std::vector<llvm::StringRef>& sections,
                              const NamesByHash& names) {
  Reading reading = {&layout, {}};
  for (const llvm::StringRef section : sections) {
    for (Cursor in(section, OrderOf(object)); !in.AtEnd();) {
      const RawFunction function = layout.ReadFunction(in, object.getBytesInAddress());
      if (!in.ok()) return std::nullopt;
      if (function.name_hash == 0) continue;  // COFF marks both ends with an empty record.
      if (!names.contains(function.name_hash)) return std::nullopt;
      reading.functions.push_back(function);
    }
  }
  return reading;
}

// An IR hash is two overlapping 32-bit checksums in 60 bits, and one flag.
bool HasFrontEndHash(const RawFunction& function) {
  return function.body_hash >> 32 == 0 || function.body_hash >> 61 != 0;
}

// IR instrumentation defines the constant __llvm_profile_raw_version, and the front end's does not.
// It is sought by its value, since a stripped binary has no symbol for it. Returns the version in
// each word of data that may be it.
std::set<uint64_t> DeclaredIrVersions(const llvm::object::ObjectFile& object) {
  constexpr uint64_t kOtherFlags = -instr::kLoopEntries & ~instr::kIrLevel;
  constexpr uint64_t kFarFuture = 32;
  std::set<uint64_t> versions;
  for (const llvm::object::SectionRef& section : object.sections()) {
    if (!section.isData() || section.isVirtual()) continue;
    const llvm::StringRef bytes = llvm::expectedToOptional(section.getContents()).value_or("");
    Cursor in = Cursor(bytes, OrderOf(object)).At(PaddingAfter(section.getAddress()));
    while (!in.AtEnd()) {
      const uint64_t version = (in.Word() & ~kOtherFlags) ^ instr::kIrLevel;
      if (version >= instr::kRawLayouts.front().version && version < kFarFuture)
        versions.insert(version);
    }
  }
  return versions;
}

// Records do not say which layout they have, and those of versions 9 and 10 are of one size.
// Returns null if none of the readings can be right.
const Reading* ChooseReading(const llvm::object::ObjectFile& object,
                             const std::vector<Reading>& readings, Collector& out) {
  if (readings.empty()) return nullptr;
  std::set<uint64_t> ir_versions;
  if (llvm::none_of(readings.back().functions, HasFrontEndHash))
    ir_versions = DeclaredIrVersions(object);
  for (const Reading& reading : llvm::reverse(readings)) {
    if (ir_versions.count(reading.layout->version) == 0) continue;
    out.NoteLevel(InstrumentationLevel::kIr);
    out.NoteLayout(*reading.layout);
    return &reading;
  }
  if (!ir_versions.empty()) return nullptr;

  // The front end never profiles vtables. Version 9 has the size of its bitmap in that place.
  const auto has_vtables = [](const RawFunction& function) {
    return function.value_sites[InstrRecord::kVTables] != 0;
  };
  for (const Reading& reading : llvm::reverse(readings)) {
    if (llvm::any_of(reading.functions, has_vtables)) continue;
    out.NoteLevel(InstrumentationLevel::kFrontEnd);
    if (readings.size() == 1) out.NoteLayout(*reading.layout);
    return &reading;
  }
  return nullptr;
}

}  // namespace

ProfilingSection ClassifySection(std::string_view name) {
  // Bitcode for Mach-O has the segment in front, and a COFF object a place in the order behind.
  const llvm::StringRef bare = llvm::StringRef(name).split('$').first;
  const llvm::StringRef section =
      bare.contains(',') ? bare.split(',').second.split(',').first : bare;
  const auto is = [section](std::initializer_list<llvm::StringRef> names) {
    return llvm::is_contained(names, section);
  };
  if (is({"__llvm_prf_names", "__llvm_prf_vns", "__llvm_covnames", ".lprfn", ".lprfvn",
          ".lcovn"})) {
    return ProfilingSection::kNames;
  }
  if (is({"__llvm_prf_data", "__llvm_covdata", ".lprfd", ".lcovd"})) {
    return ProfilingSection::kRecords;
  }
  if (is({".comment"})) return ProfilingSection::kComment;
  return is({".pseudo_probe_desc"}) ? ProfilingSection::kProbeDescriptors : ProfilingSection::kNone;
}

absl::Status CollectProfileNames(std::string_view section, std::string_view file,
                                 NamesByHash& names, Collector& out) {
  // COFF marks the start of the section with a zero.
  section.remove_prefix(std::min(section.find_first_not_of('\0'), section.size()));
  instr::Storage storage;
  const auto decoded = instr::ReadNameStrings(section, storage);
  if (!decoded) return FileError(file, "its section of profile names is damaged");
  for (const std::string_view name : *decoded) {
    if (!name.empty()) names.emplace(llvm::MD5Hash(name), out.AddName(name));
  }
  return absl::OkStatus();
}

void CollectRecord(const RawFunction& function, const NamesByHash& names, Collector& out) {
  const auto name = names.find(function.name_hash);
  if (name == names.end()) return;
  out.AddRecord({name->second, function.body_hash, function.counters, function.value_sites,
                 function.bitmap_size});
}

void WarnOfUnknownLayout(std::string_view file, Collector& out) {
  out.Warn(file, absl::StrFormat(
                     "its records are not laid out as in clang %d to %d, so only names are read",
                     instr::kRawLayouts.front().first_clang, instr::kRawLayouts.back().last_clang));
}

absl::StatusOr<bool> CollectInstrumentation(const llvm::object::ObjectFile& object,
                                            std::string_view file, Collector& out) {
  ASSIGN_OR_RETURN(auto sections, Sections(object, ProfilingSection::kComment, file));
  for (const llvm::StringRef section : sections) out.NoteProducers(section);

  NamesByHash names;
  ASSIGN_OR_RETURN(sections, Sections(object, ProfilingSection::kNames, file));
  for (const llvm::StringRef section : sections) {
    RETURN_IF_ERROR(CollectProfileNames(section, file, names, out));
  }
  if (names.empty()) return false;

  ASSIGN_OR_RETURN(sections, Sections(object, ProfilingSection::kRecords, file));
  if (sections.empty()) return true;
  std::vector<Reading> readings;
  for (const RawLayout& layout : instr::kRawLayouts) {
    std::optional<Reading> reading = ReadAs(layout, object, sections, names);
    if (reading) readings.push_back(*std::move(reading));
  }
  if (const Reading* reading = ChooseReading(object, readings, out)) {
    for (const RawFunction& function : reading->functions) CollectRecord(function, names, out);
  } else {
    WarnOfUnknownLayout(file, out);
  }
  return true;
}

absl::StatusOr<std::vector<BodyHash>> ReadProbeChecksums(const llvm::object::ObjectFile& object,
                                                         std::string_view file) {
  std::vector<BodyHash> checksums;
  ASSIGN_OR_RETURN(const auto sections,
                   Sections(object, ProfilingSection::kProbeDescriptors, file));
  for (const llvm::StringRef section : sections) {
    for (Cursor reader(section, OrderOf(object)); !reader.AtEnd();) {
      reader.Word();  // The hash of the name.
      const uint64_t checksum = reader.Word();
      checksums.push_back({reader.Take(reader.Leb128()), checksum});
      if (!reader.ok()) return FileError(file, "its pseudo-probe descriptors are damaged");
    }
  }
  return checksums;
}

}  // namespace cxxremap
