#include "remap/symbols/instrumentation.h"

#include <algorithm>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/MD5.h"
#include "remap/formats/instr/sections.h"
#include "remap/support/bytes.h"
#include "remap/support/llvm_error.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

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

// Reads the layout of raw version 10. Returns false if the section has another.
bool ReadRecords(const llvm::DataExtractor& section, const NamesByHash& names,
                 std::vector<InstrumentedRecord>& records) {
  const uint64_t pointers = uint64_t{4} * section.getAddressSize();
  const uint64_t size = 32 + pointers;
  if (section.size() % size != 0) return false;
  for (uint64_t start = 0; start < section.size(); start += size) {
    uint64_t offset = start;
    const uint64_t name_hash = section.getU64(&offset);
    if (name_hash == 0) continue;  // COFF marks both ends of the section with an empty record.
    const auto name = names.find(name_hash);
    if (name == names.end()) return false;
    InstrumentedRecord& record = records.emplace_back();
    record.name = name->second;
    record.hash = section.getU64(&offset);
    offset += pointers;
    record.counters = section.getU32(&offset);
    for (uint16_t& sites : record.value_sites) sites = section.getU16(&offset);
    offset += 2;
    record.bitmap_bytes = section.getU32(&offset);
  }
  return true;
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

absl::StatusOr<bool> CollectInstrumentation(const llvm::object::ObjectFile& object,
                                            std::string_view file, Collector& out) {
  NamesByHash names;
  ASSIGN_OR_RETURN(auto sections, Sections(object, ProfilingSection::kNames, file));
  for (const llvm::StringRef section : sections) {
    RETURN_IF_ERROR(CollectProfileNames(section, file, names, out));
  }
  if (names.empty()) return false;

  std::vector<InstrumentedRecord> records;
  ASSIGN_OR_RETURN(sections, Sections(object, ProfilingSection::kRecords, file));
  for (const llvm::StringRef section : sections) {
    if (!ReadRecords({section, object.isLittleEndian(), object.getBytesInAddress()}, names,
                     records)) {
      out.Warn(file, "its records are not laid out as in clang 19 to 22, so only names are read");
      return true;
    }
  }
  for (const InstrumentedRecord& record : records) out.AddRecord(record);
  return true;
}

absl::StatusOr<std::vector<BodyHash>> ReadProbeChecksums(const llvm::object::ObjectFile& object,
                                                         std::string_view file) {
  std::vector<BodyHash> checksums;
  ASSIGN_OR_RETURN(const auto sections,
                   Sections(object, ProfilingSection::kProbeDescriptors, file));
  for (const llvm::StringRef section : sections) {
    const auto order = object.isLittleEndian() ? llvm::endianness::little : llvm::endianness::big;
    for (Cursor reader(section, order); !reader.AtEnd();) {
      reader.Word();  // The hash of the name.
      const uint64_t checksum = reader.Word();
      checksums.push_back({reader.Take(reader.Leb128()), checksum});
      if (!reader.ok()) return FileError(file, "its pseudo-probe descriptors are damaged");
    }
  }
  return checksums;
}

}  // namespace cxxremap
