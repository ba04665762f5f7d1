#include <algorithm>
#include <string>
#include <tuple>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/instr/text.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

constexpr std::array kValueKindNames = {"IPVK_IndirectCallTarget", "IPVK_MemOPSize",
                                        "IPVK_VTableTarget"};

// Whether a reader would take the line for this name and nothing else.
bool FitsOnALine(llvm::StringRef name) {
  uint64_t number = 0;
  return name == name.trim() && name.find_first_of(llvm::StringRef("\n\r\0", 3)) == name.npos &&
         !name.starts_with("#") && !name.starts_with(":") &&
         name.ltrim("$ \t\v\f").getAsInteger(0, number) && name.getAsInteger(10, number);
}

class TextWriter {
 public:
  TextWriter(const Data& data, llvm::raw_ostream& out) : data_(data), out_(out) {}

  void WriteFlags() {
    uint64_t left = data_.flags;
    for (const TextFlag& flag : kTextFlags) {
      if ((left & flag.flags) != flag.flags) continue;
      left &= ~flag.flags;
      out_ << flag.comment << '\n' << flag.line << '\n';
    }
    if ((data_.flags & kTemporal) != 0) {
      WriteTraces();
    } else if (data_.records.empty() && left == data_.flags) {
      out_ << ":fe\n";  // An empty file would be no profile.
    }
  }

  void WriteRecord(const InstrRecord& record) {
    out_ << record.name << '\n' << kHashComment << '\n' << record.body_hash << '\n';
    out_ << "# Num Counters:\n" << record.counters.size() << "\n# Counter Values:\n";
    for (const uint64_t count : record.counters) out_ << count << '\n';
    if (!record.bitmap.empty()) {
      out_ << kBitmapComment << "\n$" << record.bitmap.size() << "\n# Bitmap Byte Values:\n";
      for (const uint8_t byte : record.bitmap) (out_ << "0x").write_hex(byte) << '\n';
      out_ << '\n';
    }
    const auto kinds = std::count_if(record.value_sites.begin(), record.value_sites.end(),
                                     [](const auto& sites) { return !sites.empty(); });
    if (kinds > 0) out_ << kValuesComment << '\n' << kinds << '\n';
    for (size_t kind = 0; kind < record.value_sites.size(); ++kind) {
      if (!record.value_sites[kind].empty()) WriteSites(kind, record.value_sites[kind]);
    }
    out_ << '\n';
  }

  size_t nameless() const { return nameless_; }

 private:
  std::string_view NameOf(uint64_t hash) {
    const auto name = data_.names.find(hash);
    if (name != data_.names.end()) return name->second;
    if (hash != kUnknownTarget) ++nameless_;
    return kUnknownTargetName;
  }

  void WriteTraces() {
    out_ << kTracesLine << "\n# Num Temporal Profile Traces:\n" << data_.traces.size() << '\n';
    out_ << "# Temporal Profile Trace Stream Size:\n" << data_.traces_seen << '\n';
    for (const Trace& trace : data_.traces) {
      out_ << "# Weight:\n" << trace.weight << '\n';
      for (const uint64_t function : trace.functions) out_ << NameOf(function) << ',';
      out_ << (trace.functions.empty() ? ",\n" : "\n");
    }
    out_ << '\n';
  }

  void WriteSites(size_t kind, const std::vector<ValueSite>& sites) {
    out_ << "# ValueKind = " << kValueKindNames[kind] << ":\n" << kind << '\n';
    out_ << "# NumValueSites:\n" << sites.size() << '\n';
    for (const ValueSite& site : sites) {
      out_ << site.size() << '\n';
      for (const ValueCount& seen : site) {
        (kind == InstrRecord::kMemOpSizes ? out_ << seen.value : out_ << NameOf(seen.value))
            << ':' << seen.count << '\n';
      }
    }
  }

  const Data& data_;
  llvm::raw_ostream& out_;
  size_t nameless_ = 0;
};

absl::Status CheckFitsInText(const Data& data) {
  const auto refuse = [&](const std::string& what) {
    return FileError(data.file, "a text profile cannot hold " + what + "; use --format indexed");
  };
  if (data.memprof) return refuse("its MemProf data");
  if ((data.flags & kEntryOnly) != 0) return refuse("coverage of function entries");
  std::string_view unfit;
  for (const auto& [hash, name] : data.names) {
    if (!FitsOnALine(name)) unfit = std::max(unfit, name);
  }
  for (const Trace& trace : data.traces) {
    for (const uint64_t function : trace.functions) {
      const auto name = data.names.find(function);
      const bool splits = name != data.names.end() && llvm::StringRef(name->second).contains(',');
      if (splits) unfit = std::max(unfit, name->second);
    }
  }
  return unfit.empty() ? absl::OkStatus() : refuse("the name '" + std::string(unfit) + "'");
}

}  // namespace

absl::Status WriteText(Data& data, llvm::raw_ostream& out) {
  RETURN_IF_ERROR(CheckFitsInText(data));
  std::vector<const InstrRecord*> sorted;
  sorted.reserve(data.records.size());
  for (const InstrRecord& record : data.records) sorted.push_back(&record);
  std::sort(sorted.begin(), sorted.end(), [](const InstrRecord* a, const InstrRecord* b) {
    return std::tie(a->name, a->body_hash) < std::tie(b->name, b->body_hash);
  });

  TextWriter writer(data, out);
  writer.WriteFlags();
  for (const InstrRecord* record : sorted) writer.WriteRecord(*record);
  if (writer.nameless() > 0) {
    data.Warn("text has no room for hashes, so " + std::to_string(writer.nameless()) +
              " targets without a name became '" + std::string(kUnknownTargetName) + "'");
  }
  if (!data.binary_ids.empty()) data.Warn("text has no room for its binary ids");
  return absl::OkStatus();
}

}  // namespace cxxremap::instr
