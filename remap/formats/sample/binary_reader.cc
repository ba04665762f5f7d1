#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/sample/binary_file.h"
#include "remap/formats/sample/binary_format.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace format = sample_binary;

struct SectionHeader {
  uint64_t type;
  uint64_t flags;
  uint64_t offset;
  uint64_t size;
};

uint64_t KnownFlags(uint64_t type) {
  uint64_t flags = format::kCompressed | format::kFlat;
  if (type == format::kNames) {
    flags |= format::kNamesHashed | format::kNamesFixedLength | format::kNamesUniq;
  }
  if (type == format::kOffsets) flags |= format::kOffsetsOrdered;
  if (type == format::kMetadata) flags |= format::kMetadataChecksums | format::kMetadataAttributes;
  for (const format::SummaryFlag& flag : format::kSummaryFlags) {
    flags |= type == format::kSummary ? flag.bit : 0;
  }
  return flags;
}

// Names a layout that llvm-profdata writes only on request, with the flag that asks for it. Empty
// if the section has none of those.
std::string_view UnreadLayout(const SectionHeader& section) {
  const auto has = [&](uint64_t type, uint64_t flag) {
    return section.type == type && (section.flags & flag) != 0;
  };
  if (has(format::kNames, format::kNamesEytzinger) ||
      has(format::kOffsets, format::kOffsetsEytzinger)) {
    return "tables in Eytzinger order (--sample-profile-write-eytzinger-name-tables)";
  }
  if (has(format::kSymbolList, format::kSymbolListHashed)) {
    return "a symbol list of MD5 hashes (--md5-prof-sym-list)";
  }
  return "";
}

absl::Status Damaged(std::string_view file, std::string_view part) {
  return FileError(file, "the sample profile is cut short or damaged, in its " + std::string(part));
}

template <typename T>
T ReadEntryOf(const std::vector<T>& table, Cursor& in) {
  const uint64_t index = in.Leb128();
  if (index >= table.size()) in.Fail();
  return in.ok() ? table[index] : T();
}

Location ReadPlace(Cursor& in) {
  return {static_cast<uint32_t>(in.Leb128(kMaxLineOffset)),
          static_cast<uint32_t>(in.Leb128(UINT32_MAX))};
}

}  // namespace

class BinarySampleFile::SectionReader {
 public:
  SectionReader(const Input& input, BinarySampleFile& file)
      : bytes_(input.bytes()), in_(bytes_), file_(file), traits_(file.header_.traits) {}

  absl::Status Read() {
    const uint64_t magic = in_.Leb128();
    const uint64_t version = in_.Leb128();
    if (!in_.ok()) return Damaged(file_.file_, "header");
    if (magic != format::kPlainMagic && magic != format::kExtendedMagic) {
      return Error(
          "a sample profile in an unknown binary format; have the llvm-profdata that goes with "
          "it write it as text");
    }
    if (version != format::kVersion) {
      return Error("a sample profile of version " + std::to_string(version) +
                   ", and cxxremap reads only version 103; have the llvm-profdata that goes with "
                   "it write it as text, or with --sample-profile-format-version=103");
    }
    return magic == format::kPlainMagic ? ReadPlain() : ReadExtended();
  }

 private:
  absl::Status Error(std::string_view cause) const { return FileError(file_.file_, cause); }

  absl::Status ReadPlain() {
    file_.header_.encoding = Samples::Encoding::kBinary;
    ReadSummary();
    if (!in_.ok()) return Damaged(file_.file_, "summary");
    ReadNames(0);
    file_.function_sections_.push_back(in_.rest());
    return in_.ok() ? absl::OkStatus() : Damaged(file_.file_, "names");
  }

  absl::Status ReadExtended() {
    file_.header_.encoding = Samples::Encoding::kExtBinary;
    std::vector<SectionHeader> sections;
    for (auto count = in_.Word(); count > 0 && in_.ok(); --count) {
      sections.push_back({in_.Word(), in_.Word(), in_.Word(), in_.Word()});
    }
    // The sections follow one another without a gap, though not in the order of the table.
    uint64_t unclaimed = in_.rest().size();
    for (const SectionHeader& section : sections) {
      if (section.size > unclaimed || section.offset > bytes_.size() - section.size) in_.Fail();
      unclaimed -= std::min(section.size, unclaimed);
    }
    if (!in_.ok() || sections.empty()) return Damaged(file_.file_, "table of sections");
    if (unclaimed != 0) return Error("the sample profile is followed by junk");
    for (const SectionHeader& section : sections) RETURN_IF_ERROR(ReadSection(section));
    return absl::OkStatus();
  }

  absl::Status ReadSection(const SectionHeader& section) {
    if (const std::string_view layout = UnreadLayout(section); !layout.empty()) {
      return Error("the sample profile has " + std::string(layout) +
                   ", which cxxremap does not read; have llvm-profdata write it without that flag");
    }
    if ((section.flags & ~KnownFlags(section.type)) != 0) {
      return Error("a section of the sample profile has unknown flags, which would be lost");
    }
    in_ = Cursor(bytes_.substr(section.offset, section.size));
    traits_.split_layout |= (section.flags & format::kFlat) != 0;
    if ((section.flags & format::kCompressed) != 0) {
      traits_.compressed.insert(section.type);
      if (!in_.AtEnd() && !Decompress()) return Damaged(file_.file_, "compressed data");
    }
    const std::string_view part = ReadContents(section.type, section.flags);
    if (part.empty()) {
      return Error("the sample profile has a section of unknown type " +
                   std::to_string(section.type) + ", which would be lost");
    }
    return in_.done() ? absl::OkStatus() : Damaged(file_.file_, part);
  }

  bool Decompress() {
    const uint64_t size = in_.Leb128();
    const std::optional<std::string> bytes = Inflate(in_.Take(in_.Leb128()), size);
    if (!bytes || !in_.done()) return false;
    in_ = Cursor(file_.header_.storage.emplace_back(Input::FromBytes(*bytes, "")).bytes());
    return true;
  }

  // Returns what messages call the section, or nothing for an unknown one.
  std::string_view ReadContents(uint64_t type, uint64_t flags) {
    switch (type) {
      case format::kSummary:
        if (!file_.names_.empty()) in_.Fail();  // Its flags say how to read the rest.
        for (const format::SummaryFlag& flag : format::kSummaryFlags) {
          traits_.*flag.trait = (flags & flag.bit) != 0;
        }
        ReadSummary();
        return "summary";
      case format::kNames:
        ReadNames(flags);
        return "names";
      case format::kContexts:
        ReadContexts();
        return "calling contexts";
      case format::kOffsets:
        for (uint64_t n = in_.AtEnd() ? 0 : in_.Leb128Count(); n > 0; --n) {
          offsets_.push_back({ReadIndex(), in_.Leb128()});
        }
        return "offsets";
      case format::kFunctions:
        ReadFunctions();
        return "functions";
      case format::kMetadata:
        ReadMetadata(flags);
        return "metadata";
      case format::kSymbolList:
        while (!in_.AtEnd()) file_.symbol_list_.push_back(in_.CString());
        return "symbol list";
      default:
        return "";
    }
  }

  void ReadSummary() {
    std::vector<uint64_t>& summary = file_.summary_ = {};
    for (int i = 0; i < 5; ++i) summary.push_back(in_.Leb128());
    for (uint64_t n = 3 * summary.emplace_back(in_.Leb128Count()); n > 0; --n) {
      summary.push_back(in_.Leb128());
    }
  }

  void ReadNames(uint64_t flags) {
    if (!file_.names_.empty()) in_.Fail();
    traits_.hashed_names = (flags & (format::kNamesHashed | format::kNamesFixedLength)) != 0;
    traits_.uniq_suffixes = (flags & format::kNamesUniq) != 0;
    const bool fixed = (flags & format::kNamesFixedLength) != 0;
    for (uint64_t n = in_.Leb128Count(); n > 0 && in_.ok(); --n) {
      file_.names_.push_back(traits_.hashed_names
                                 ? SampleName{{}, fixed ? in_.Word() : in_.Leb128()}
                                 : SampleName{in_.CString()});
    }
  }

  void ReadContexts() {
    for (uint64_t n = in_.AtEnd() ? 0 : in_.Leb128Count(); n > 0 && in_.ok(); --n) {
      Context& context = file_.contexts_.emplace_back();
      for (uint64_t frames = in_.Leb128Count(); frames > 0 && in_.ok(); --frames) {
        context.push_back({ReadEntryOf(file_.names_, in_), ReadPlace(in_)});
      }
      if (context.empty()) in_.Fail();
    }
  }

  uint64_t ReadIndex() {
    const uint64_t index = in_.Leb128();
    if (index >= (traits_.contexts ? file_.contexts_.size() : file_.names_.size())) in_.Fail();
    return index;
  }

  // A table of offsets comes just before the functions that it is for.
  void ReadFunctions() {
    const std::string_view functions = in_.Take(in_.rest().size());
    file_.function_sections_.push_back(functions);
    for (const auto& [index, offset] : std::exchange(offsets_, {})) {
      if (offset >= functions.size()) return in_.Fail();
      file_.entries_.push_back({index, functions.substr(offset)});
    }
  }

  void ReadMetadata(uint64_t flags) {
    traits_.probes |= (flags & format::kMetadataChecksums) != 0;
    file_.metadata_flags_ = flags;
    const int fields =
        llvm::popcount(flags & (format::kMetadataChecksums | format::kMetadataAttributes));
    while (!in_.AtEnd()) {
      const uint64_t index = ReadIndex();
      file_.metadata_[index] = in_.rest();
      // Steps over the function's own, and those of all that is inlined into it.
      for (uint64_t pending = 1; pending > 0 && in_.ok();) {
        for (int i = 0; i < fields; ++i) in_.Leb128();
        pending += traits_.contexts ? 0 : in_.Leb128Count();
        for (int i = --pending > 0 ? 3 : 0; i > 0; --i) in_.Leb128();  // The next call and callee.
      }
    }
  }

  std::string_view bytes_;
  Cursor in_;
  BinarySampleFile& file_;
  Samples::Traits& traits_;
  std::vector<std::pair<uint64_t, uint64_t>> offsets_;
};

class BinarySampleFile::FunctionReader {
 public:
  explicit FunctionReader(const BinarySampleFile& file) : file_(file), samples_(file.header_) {}

  // Reads the function at the front, and its metadata.
  absl::Status Read(Cursor& in) {
    const uint64_t head = in.Leb128();
    const uint64_t index = Cursor(in).Leb128();
    const auto [entry, added] = samples_.functions.try_emplace(
        samples_.traits.contexts ? ReadEntryOf(file_.contexts_, in) : Context{{ReadName(in), {}}});
    if (!added) in.Fail();
    entry->second.head = head;
    ReadBody(in, entry->second, 0);
    if (too_deep_) return FileError(file_.file_, "functions are inlined over 1000 deep");
    if (!in.ok()) return Damaged(file_.file_, "functions");

    const auto metadata = file_.metadata_.find(index);
    if (metadata == file_.metadata_.end()) return absl::OkStatus();
    Cursor more(metadata->second);
    ReadMetadata(more, entry->second);
    ++with_metadata_;
    return more.ok() ? absl::OkStatus() : Damaged(file_.file_, "metadata");
  }

  size_t with_metadata() const { return with_metadata_; }
  Samples Finish() && { return std::move(samples_); }

 private:
  SampleName ReadName(Cursor& in) const { return ReadEntryOf(file_.names_, in); }

  void ReadCounts(Cursor& in, NamedCounts& counts) const {
    for (uint64_t n = in.Leb128Count(); n > 0 && in.ok(); --n) {
      uint64_t& count = counts[ReadName(in)];
      AddSaturating(count, in.Leb128());
    }
  }

  void ReadBody(Cursor& in, FunctionSamples& function, size_t depth) {
    too_deep_ |= depth > kMaxInlineDepth;
    if (too_deep_) in.Fail();
    AddSaturating(function.total, in.Leb128());
    for (uint64_t n = in.Leb128Count(); n > 0 && in.ok(); --n) {
      LineSamples& line = function.lines[ReadPlace(in)];
      AddSaturating(line.count, in.Leb128());
      ReadCounts(in, line.targets);
    }
    for (uint64_t n = in.Leb128Count(); n > 0 && in.ok(); --n) {
      ReadBody(in, function.inlined[{ReadPlace(in), ReadName(in)}], depth + 1);
    }
    for (uint64_t n = samples_.traits.vtables ? in.Leb128Count() : 0; n > 0 && in.ok(); --n) {
      const Location place = ReadPlace(in);
      ReadCounts(in, function.vtables[place]);
      if (function.vtables[place].empty()) function.vtables.erase(place);
    }
  }

  void ReadMetadata(Cursor& in, FunctionSamples& function) const {
    if ((file_.metadata_flags_ & format::kMetadataChecksums) != 0) function.checksum = in.Leb128();
    if ((file_.metadata_flags_ & format::kMetadataAttributes) != 0) {
      function.attributes = static_cast<uint32_t>(in.Leb128(UINT32_MAX));
    }
    for (uint64_t n = samples_.traits.contexts ? 0 : in.Leb128Count(); n > 0 && in.ok(); --n) {
      const auto callee = function.inlined.find({ReadPlace(in), ReadName(in)});
      if (callee == function.inlined.end()) return in.Fail();
      ReadMetadata(in, callee->second);
    }
  }

  const BinarySampleFile& file_;
  Samples samples_;
  size_t with_metadata_ = 0;
  bool too_deep_ = false;
};

absl::StatusOr<BinarySampleFile> BinarySampleFile::Open(const Input& input) {
  BinarySampleFile file;
  file.file_ = input.name();
  file.header_.storage.push_back(input);
  RETURN_IF_ERROR(SectionReader(input, file).Read());
  return file;
}

Context BinarySampleFile::ContextOf(const Entry& entry) const {
  return header_.traits.contexts ? contexts_[entry.index] : Context{{names_[entry.index], {}}};
}

absl::StatusOr<Samples> BinarySampleFile::ReadAll() const {
  FunctionReader reader(*this);
  for (const std::string_view section : function_sections_) {
    for (Cursor in(section); !in.AtEnd();) RETURN_IF_ERROR(reader.Read(in));
  }
  if (reader.with_metadata() != metadata_.size()) return Damaged(file_, "metadata");
  Samples samples = std::move(reader).Finish();
  // The plain format has no other mark of its end.
  constexpr size_t kFunctionCount = 4;
  if (samples.encoding == Samples::Encoding::kBinary &&
      samples.functions.size() != summary_[kFunctionCount]) {
    return Damaged(file_, "functions");
  }
  samples.symbol_list.insert(symbol_list_.begin(), symbol_list_.end());
  return samples;
}

absl::StatusOr<Samples> BinarySampleFile::Read(const std::vector<const Entry*>& entries) const {
  FunctionReader reader(*this);
  for (const Entry* entry : entries) {
    Cursor in(entry->bytes);
    RETURN_IF_ERROR(reader.Read(in));
  }
  return std::move(reader).Finish();
}

bool IsBinarySamples(std::string_view bytes) {
  return Cursor(bytes).Leb128() >> 8 == format::kMagic >> 8;
}

absl::StatusOr<Samples> ReadBinarySamples(const Input& input) {
  ASSIGN_OR_RETURN(const BinarySampleFile file, BinarySampleFile::Open(input));
  return file.ReadAll();
}

}  // namespace cxxremap
