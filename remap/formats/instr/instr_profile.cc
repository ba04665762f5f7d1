#include "remap/formats/instr/instr_profile.h"

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/indexed.h"
#include "remap/formats/instr/raw.h"
#include "remap/formats/instr/sections.h"
#include "remap/formats/instr/text.h"
#include "remap/formats/instr/uses.h"
#include "remap/formats/instr/version.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace instr {
namespace {

using Format = WriteOptions::Format;

constexpr uint64_t kRawMemProfMagic = 0xff6d70726f667281;  // "\xffmprofr\x81"

bool IsRawMemProf(std::string_view bytes) { return Cursor(bytes).Word() == kRawMemProfMagic; }

// A file that ends inside a magic number.
bool IsStartOfMagic(std::string_view bytes) {
  const auto begins = [&](std::string_view magic) {
    return magic.substr(0, bytes.size()) == bytes;
  };
  return !bytes.empty() && (begins("\xfflprofi") || begins("\x81rforpl") || begins("\x81Rforpl"));
}

// The list would read back as other names. The counts go by hash, and stay.
void UnlistVTablesWithSeparator(Data& data) {
  const size_t listed = data.vtables.size();
  llvm::erase_if(data.vtables, [](llvm::StringRef name) { return name.contains(kNameSeparator); });
  if (data.vtables.size() == listed) return;
  data.Warn("an indexed profile has no room for byte 1 in a vtable's name; kept only the hash of " +
            std::to_string(listed - data.vtables.size()));
}

// These names go by their position in such a list, so none can be left out.
absl::Status CheckDataSymbols(const Data& data) {
  if (!data.memprof || !data.memprof->data_accesses) return absl::OkStatus();
  const DataAccesses& accesses = *data.memprof->data_accesses;
  std::vector<std::string_view> symbols = accesses.cold_symbols;
  for (const DataAccesses::Record& record : accesses.records) symbols.push_back(record.symbol);
  for (const std::string_view symbol : symbols) {
    if (symbol.find(kNameSeparator) == std::string_view::npos) continue;
    return FileError(
        data.file, "MemProf data has no room for byte 1 in the name '" + std::string(symbol) + "'");
  }
  return absl::OkStatus();
}

void KeepMostFrequentValues(Data& data) {
  size_t overfull = 0;
  for (InstrRecord& record : data.records) {
    for (std::vector<ValueSite>& sites : record.value_sites) {
      for (ValueSite& site : sites) {
        if (site.size() <= kMaxValuesPerSite) continue;
        site.resize(kMaxValuesPerSite);
        ++overfull;
      }
    }
  }
  if (overfull == 0) return;
  data.Warn("a value site has room for 255 values; left out the rarest at " +
            std::to_string(overfull) + (overfull == 1 ? " site" : " sites"));
}

// By their new hashes, so that it does not matter whether a record was added up before its renaming
// or after it, or in an earlier merge.
void SortTiedTargets(Data& data) {
  for (InstrRecord& record : data.records) {
    for (const size_t kind : {InstrRecord::kCallTargets, InstrRecord::kVTables})
      llvm::for_each(record.value_sites[kind], SortByCountThenValue);
  }
}

class InstrProfile final : public Profile {
 public:
  InstrProfile(Data data, Format format) : data_(std::move(data)), format_(format) {}

  const Data& data() const { return data_; }

  const std::vector<InstrRecord>& CombinedRecords() {
    sum_.reset();
    data_.Combine();
    return data_.records;
  }

  void AddEstimated(std::vector<InstrRecord> records, std::string summaries) {
    sum_.reset();
    data_.summaries = std::move(summaries);
    for (InstrRecord& record : records) {
      data_.AddName(record.name);
      data_.records.push_back(std::move(record));
    }
  }

  ProfileKind kind() const override { return ProfileKind::kInstrumentation; }

  Convention convention() const override {
    return data_.front_end() ? Convention::kFrontEnd : Convention::kIr;
  }

  void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const override {
    instr::ForEachUse(data_, visit);
  }

  size_t ExpectedNames() const override { return data_.names.size(); }

  absl::Status Rename(const Renaming& renaming) override {
    instr::Rename(renaming, data_);
    for (auto& [name, alias] : aliases_) name = renaming.NewName(name);
    llvm::append_range(aliases_, renaming.Aliases());
    sum_.reset();
    return absl::OkStatus();
  }

  absl::Status FinishOpening() override {
    if (!std::exchange(data_.names_unchecked, false)) return absl::OkStatus();
    return data_.CheckNames(0, data_.file);
  }

  absl::Status Scale(uint64_t weight) override {
    data_.Scale(weight);
    return absl::OkStatus();
  }

  absl::Status Merge(std::unique_ptr<Profile> other) override {
    if (other->kind() != kind()) {
      return FileError(data_.file, "can be merged only with other instrumentation profiles");
    }
    auto& addend = static_cast<InstrProfile&>(*other);
    if (addend.format_ != format_) format_ = Format::kIndexed;
    KeepAliases(addend.aliases_, aliases_);
    is_sum_ = true;
    if (!sum_) sum_.emplace(data_);
    return sum_->Add(std::move(addend.data_), [this](std::string_view text) { return Keep(text); });
  }

  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override {
    sum_.reset();
    if (is_sum_) SortTiedTargets(data_);
    Format format = options.format;
    if (format == Format::kAsRead) format = options.version ? Format::kIndexed : format_;
    if (format == Format::kText) {
      if (options.version) {
        return absl::InvalidArgumentError("a text profile has no version; drop --profile-version");
      }
      if (data_.summaries) {
        data_.Warn(
            "a text profile has no summary, so the estimates will move the thresholds for hot and "
            "cold code; for a compiler, write it with --format indexed");
      }
      data_.Combine();
      AddAliases(aliases_, data_);
      return WriteText(data_, out);
    }
    if (format != Format::kIndexed) {
      return FileError(data_.file,
                       "an instrumentation profile can be written only as `text` or `indexed`");
    }
    ASSIGN_OR_RETURN(const unsigned version, ChooseVersionAndFit(options, data_));
    RETURN_IF_ERROR(CheckDataSymbols(data_));
    data_.Combine();
    KeepMostFrequentValues(data_);
    AddAliases(aliases_, data_);
    UnlistVTablesWithSeparator(data_);
    out << EncodeIndexed(data_, version);
    return absl::OkStatus();
  }

  std::vector<std::string> Warnings() const override { return data_.warnings; }

 private:
  Data data_;
  Format format_;
  std::optional<RunningSum> sum_;
  bool is_sum_ = false;
  std::vector<Alias> aliases_;
};

absl::StatusOr<Data> Read(const Input& input) {
  const std::string_view bytes = input.bytes();
  if (bytes.empty()) return EmptyProfileError(input);
  if (IsStartOfMagic(bytes)) return FileError(input.name(), "cut short in its header");
  if (IsRawMemProf(bytes)) {
    return FileError(input.name(),
                     "a raw MemProf profile has addresses and no names; index it first with "
                     "`llvm-profdata merge --profiled-binary=PROGRAM`");
  }
  if (IsIndexed(bytes)) {
    ASSIGN_OR_RETURN(IndexedFile file, IndexedFile::Open(input));
    return std::move(file).ReadAll();
  }
  if (!IsInstrProfile(input)) return FileError(input.name(), "not an instrumentation profile");
  ASSIGN_OR_RETURN(Data data, IsRaw(bytes) ? ReadRaw(input) : ReadText(input));
  NoteHashLength(data);
  return data;
}

}  // namespace
}  // namespace instr

bool IsInstrProfile(const Input& input) {
  const std::string_view bytes = input.bytes();
  return instr::IsIndexed(bytes) || instr::IsRaw(bytes) || instr::IsRawMemProf(bytes) ||
         instr::IsStartOfMagic(bytes) || instr::IsText(input);
}

absl::StatusOr<std::unique_ptr<Profile>> OpenInstrProfile(const Input& input) {
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, OpenInstrAddend(input));
  RETURN_IF_ERROR(profile->FinishOpening());
  return profile;
}

absl::StatusOr<std::unique_ptr<Profile>> OpenInstrAddend(const Input& input) {
  ASSIGN_OR_RETURN(instr::Data data, instr::Read(input));
  data.storage.push_back(std::make_shared<Input>(input));
  const bool binary = instr::IsIndexed(input.bytes()) || instr::IsRaw(input.bytes());
  return std::make_unique<instr::InstrProfile>(
      std::move(data), binary ? instr::Format::kIndexed : instr::Format::kText);
}

std::unique_ptr<Profile> MakeInstrProfile(instr::Data data) {
  return std::make_unique<instr::InstrProfile>(std::move(data), instr::Format::kIndexed);
}

absl::Status EmptyProfileError(const Input& input) {
  return FileError(input.name(),
                   "the file is empty; a program that is killed or calls _exit() writes no "
                   "profile, so run it again or leave this file out");
}

void AddEstimatedRecords(std::vector<InstrRecord> records, std::string summaries,
                         Profile& profile) {
  static_cast<instr::InstrProfile&>(profile).AddEstimated(std::move(records), std::move(summaries));
}

const std::vector<InstrRecord>& CombinedRecords(Profile& profile) {
  return static_cast<instr::InstrProfile&>(profile).CombinedRecords();
}

const instr::Data& InstrData(const Profile& profile) {
  return static_cast<const instr::InstrProfile&>(profile).data();
}

}  // namespace cxxremap
