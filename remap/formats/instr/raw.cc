#include "remap/formats/instr/raw.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "llvm/Support/MD5.h"
#include "remap/formats/instr/sections.h"
#include "remap/formats/instr/version.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

constexpr uint64_t kMagic64 = 0xff6c70726f667281;  // "\xfflprofr\x81"
constexpr uint64_t kMagic32 = 0xff6c70726f665281;  // "\xfflprofR\x81"

// The machine that wrote a profile.
struct Machine {
  llvm::endianness order;
  size_t pointer_size;
};

std::optional<Machine> MachineOf(std::string_view bytes) {
  for (const llvm::endianness order : {llvm::endianness::little, llvm::endianness::big}) {
    const uint64_t magic = Cursor(bytes, order).Word();
    if (magic == kMagic64) return Machine{order, 8};
    if (magic == kMagic32) return Machine{order, 4};
  }
  return std::nullopt;
}

std::string UnknownVersion(uint64_t version) {
  const RawLayout& oldest = kRawLayouts.front();
  const RawLayout& newest = kRawLayouts.back();
  return absl::StrFormat(
      "raw profile version %d cannot be read, only %d to %d (clang %d to %d); convert it first "
      "with "
      "`llvm-profdata merge%s` from the LLVM that built the program",
      version, oldest.version, newest.version, oldest.first_clang, newest.last_clang,
      version > newest.version ? " --text" : "");
}

struct Function : RawFunction {
  uint64_t counters_offset = 0;  // Both are from the start of their section.
  uint64_t bitmap_offset = 0;
};

// Reads one of the profiles in a file.
class RawReader {
 public:
  RawReader(std::string_view bytes, Machine machine, const std::string& file)
      : in_(bytes, machine.order), pointer_size_(machine.pointer_size) {
    data_.file = file;
  }

  absl::StatusOr<Data> Read() {
    RETURN_IF_ERROR(ReadHeader());
    RETURN_IF_ERROR(ReadSections());
    for (const Function& function : functions_) RETURN_IF_ERROR(ReadRecord(function));
    if (!first_calls_.empty()) {
      std::sort(first_calls_.begin(), first_calls_.end());
      Trace& trace = data_.traces.emplace_back();
      for (const auto& [time, function] : first_calls_) trace.functions.push_back(function);
      data_.traces_seen = 1;
    }
    return std::move(data_);
  }

  std::string_view rest() const { return in_.rest(); }

 private:
  absl::Status Error(const std::string& cause) const { return FileError(data_.file, cause); }

  size_t counter_size() const { return (data_.flags & kByteCoverage) != 0 ? 1 : kWord; }

  uint64_t ReadPointer(Cursor& in) const {
    return pointer_size_ == kWord ? in.Word() : in.Read<uint32_t>();
  }

  absl::Status ReadHeader() {
    in_.Word();
    const uint64_t version = in_.Word();
    if (!in_.ok()) return Error("cut short in its header");
    layout_ = RawLayout::OfVersion(version & kVersionMask);
    if (layout_ == nullptr) return Error(UnknownVersion(version & kVersionMask));
    data_.versions = {NewestVersionFor(layout_->first_clang)};
    data_.flags = version & ~kVersionMask & ~kHasMemProf;
    header_ = layout_->ReadHeader(in_);
    if (!in_.ok()) return Error("cut short in its header");
    // The number of kinds decides the size of each function's entry.
    if (header_.last_value_kind != layout_->value_kinds() - 1) {
      return Error(absl::StrFormat(
          "its last kind of value is %d, where a released clang's raw version %d has %d; it is "
          "damaged, or needs `llvm-profdata merge --text` from the LLVM that built the program",
          header_.last_value_kind, layout_->version, layout_->value_kinds() - 1));
    }
    if (header_.uniform_counters != 0) data_.Warn(kUniformityLeftOut);
    if ((data_.flags & kNeedsDebugInfo) != 0 || (header_.functions == 0 && header_.counters > 0)) {
      return Error(
          "has counters but no names, as it was built for correlation; index it first with "
          "`llvm-profdata merge --debug-info=PROGRAM` or `--binary-file=PROGRAM`");
    }
    return absl::OkStatus();
  }

  absl::Status ReadSections() {
    Cursor binary_ids = in_.Part(header_.binary_ids_size);
    const Cursor functions = in_.Part(header_.functions, layout_->FunctionSize(pointer_size_));
    in_.Take(header_.padding_before_counters);
    counters_ = in_.Part(header_.counters, counter_size());
    in_.Take(header_.padding_after_counters);
    bitmap_ = in_.Part(header_.bitmap_size);
    in_.Take(header_.padding_after_bitmap);
    in_.Take(header_.uniform_counters, kWord);
    in_.Take(header_.padding_after_uniform_counters);
    const std::string_view function_names = in_.TakePadded(header_.names_size);
    const Cursor vtables = in_.Part(header_.vtables, kWord + 2 * pointer_size_);
    const std::string_view vtable_names = in_.TakePadded(header_.vtable_names_size);
    if (!in_.ok()) return Error("cut short: its header describes more than the file holds");

    ReadBinaryIds(binary_ids, data_.binary_ids);
    if (!binary_ids.ok()) return Error("damaged in its binary ids");
    const auto names = ReadNameStrings(function_names, data_.storage);
    auto more_names = ReadNameStrings(vtable_names, data_.storage);
    if (!names || !more_names) return Error("damaged in its names");
    names_.reserve(names->size());
    for (const std::string_view name : *names) names_.try_emplace(llvm::MD5Hash(name), name);
    data_.vtables = *std::move(more_names);
    for (const std::string_view name : data_.vtables) data_.AddName(name);
    ReadFunctions(functions);
    ReadVTables(vtables);
    budget_ = kMostSharing * (counters_.rest().size() + bitmap_.rest().size());
    return absl::OkStatus();
  }

  void ReadFunctions(Cursor in) {
    const uint64_t pointer_mask = ~uint64_t{0} >> (8 * (kWord - pointer_size_));
    functions_.reserve(header_.functions);
    while (!in.AtEnd()) {
      // Pointers are relative to their entry, and the deltas to the first entry.
      const size_t entry = in.position();
      const RawFunction function = layout_->ReadFunction(in, pointer_size_);
      functions_.push_back(
          {function, (function.counters_pointer + entry - header_.counters_delta) & pointer_mask,
           (function.bitmap_pointer + entry - header_.bitmap_delta) & pointer_mask});
      if (function.address == 0) continue;
      // Where the linker folded functions together, LLVM takes the least hash.
      uint64_t& hash = function_at_.try_emplace(function.address, function.name_hash).first->second;
      hash = std::min(hash, function.name_hash);
    }
  }

  void ReadVTables(Cursor in) {
    while (!in.rest().empty()) {
      const uint64_t hash = in.Word();
      const uint64_t address = ReadPointer(in);
      const auto size = in.Read<uint32_t>();
      in.Take(PaddingAfter(in.position()));
      if (address != 0) vtable_at_.try_emplace(address, size, hash);
    }
  }

  uint64_t TargetAt(size_t kind, uint64_t address) const {
    if (kind == InstrRecord::kCallTargets) {
      const auto function = function_at_.find(address);
      return function == function_at_.end() ? kUnknownTarget : function->second;
    }
    const auto after = vtable_at_.upper_bound(address);
    if (after == vtable_at_.begin()) return kUnknownTarget;
    const auto& [start, vtable] = *std::prev(after);
    return address - start < vtable.first ? vtable.second : kUnknownTarget;
  }

  absl::Status ReadRecord(const Function& function) {
    const auto name = names_.find(function.name_hash);
    if (name == names_.end()) return Error("damaged: one of its functions has no name");
    InstrRecord record;
    record.name = data_.names[function.name_hash] = name->second;
    record.name_hash = function.name_hash;
    record.body_hash = function.body_hash;
    if (!ReadValues(function, record)) {
      return Error("cut short or damaged in the value profile of " + std::string(record.name));
    }

    // A weak function has an entry for each definition, and all point at the one that was linked.
    const auto [first, is_first] = first_entries_.try_emplace(
        {function.counters_offset, function.name_hash, function.body_hash}, &function);
    if (!is_first && first->second->values_address == function.values_address) {
      return absl::OkStatus();
    }
    if (!ReadCounters(function, is_first, record)) {
      return Error("damaged in the counters of " + std::string(record.name));
    }
    RETURN_IF_ERROR(CheckCounters(record, 0, data_.file));
    data_.records.push_back(std::move(record));
    return absl::OkStatus();
  }

  bool ReadValues(const Function& function, InstrRecord& record) {
    if (function.value_sites == decltype(function.value_sites){}) return true;
    ReadValueSites(in_, record);
    ForEachTarget(record,
                  [&](size_t kind, ValueCount& seen) { seen.value = TargetAt(kind, seen.value); });
    for (std::vector<ValueSite>& sites : record.value_sites) {
      for (ValueSite& site : sites) SortByCount(site);
    }
    return in_.ok();
  }

  // Unless `counts`, leaves them all zero.
  bool ReadCounters(const Function& function, bool counts, InstrRecord& record) {
    Cursor in = counters_.At(function.counters_offset).Part(function.counters, counter_size());
    Cursor bitmap = bitmap_.At(function.bitmap_size == 0 ? 0 : function.bitmap_offset);
    const std::string_view bits = bitmap.Take(function.bitmap_size);
    const size_t size = in.rest().size() + bits.size();
    if (!bitmap.ok() || size > budget_) return false;
    budget_ -= size;

    record.bitmap.assign(bits.begin(), bits.end());
    if ((data_.flags & kTemporal) != 0) {
      const uint64_t time = in.Word();
      const bool called = time != 0 && time != ~uint64_t{0};
      if (called && counts) first_calls_.emplace_back(time, function.name_hash);
    }
    record.counters.resize(in.rest().size() / counter_size());
    if (!counts) return !record.counters.empty();
    for (uint64_t& count : record.counters) {
      // A coverage byte is cleared when its block runs.
      count = counter_size() == 1 ? static_cast<uint64_t>(in.Read<uint8_t>() == 0) : in.Word();
    }
    return !record.counters.empty();
  }

  // Different functions seldom share counters. A limit keeps a damaged file from taking quadratic
  // memory.
  static constexpr size_t kMostSharing = 16;

  Cursor in_;
  const size_t pointer_size_;
  const RawLayout* layout_ = nullptr;
  RawHeader header_;
  Cursor counters_{""};
  Cursor bitmap_{""};
  size_t budget_ = 0;
  std::vector<Function> functions_;
  absl::flat_hash_map<uint64_t, std::string_view> names_;
  absl::flat_hash_map<uint64_t, uint64_t> function_at_;
  std::map<uint64_t, std::pair<uint32_t, uint64_t>> vtable_at_;  // Size and hash, by address.
  absl::flat_hash_map<std::tuple<uint64_t, uint64_t, uint64_t>, const Function*> first_entries_;
  std::vector<std::pair<uint64_t, uint64_t>> first_calls_;  // Time and function.
  Data data_;
};

}  // namespace

bool IsRaw(std::string_view bytes) { return MachineOf(bytes).has_value(); }

const RawLayout* LayoutOfRaw(std::string_view bytes) {
  const std::optional<Machine> machine = MachineOf(bytes);
  if (!machine) return nullptr;
  return RawLayout::OfVersion(Cursor(bytes, machine->order).At(kWord).Word() & kVersionMask);
}

absl::StatusOr<Data> ReadRaw(const Input& input) {
  Data all;
  all.file = input.name();
  for (std::string_view rest = input.bytes(); !rest.empty();) {
    const std::optional<Machine> machine = MachineOf(rest);
    if (!machine) return JunkError(input, rest);
    RawReader reader(rest, *machine, input.name());
    ASSIGN_OR_RETURN(Data one, reader.Read());
    RETURN_IF_ERROR(all.Append(std::move(one)));
    rest = WithoutPadding(reader.rest());
  }
  all.Combine();
  return all;
}

}  // namespace cxxremap::instr
