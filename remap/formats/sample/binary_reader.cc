#include <algorithm>
#include <optional>

#include "remap/formats/sample/binary_format.h"
#include "remap/support/bytes.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace sample_binary {
namespace {

struct SectionHeader {
  uint64_t type;
  uint64_t flags;
  uint64_t offset;
  uint64_t size;
};

uint64_t KnownFlags(uint64_t type) {
  uint64_t flags = kCompressed | kFlat;
  if (type == kNames) flags |= kNamesHashed | kNamesFixedLength | kNamesUniq;
  if (type == kOffsets) flags |= kOffsetsOrdered;
  if (type == kMetadata) flags |= kMetadataChecksums | kMetadataAttributes;
  for (const SummaryFlag& flag : kSummaryFlags) flags |= type == kSummary ? flag.bit : 0;
  return flags;
}

class BinaryReader {
 public:
  explicit BinaryReader(const Input& input) : input_(input), in_(input.bytes()) {
    samples_.storage.push_back(input);
  }

  absl::StatusOr<Samples> Read() && {
    const uint64_t magic = in_.Leb128();
    const uint64_t version = in_.Leb128();
    if (!in_.ok()) return Damaged("header");
    if (version != kVersion || (magic != kPlainMagic && magic != kExtendedMagic)) {
      return Error(
          "a sample profile of an unknown version; have the llvm-profdata that goes with "
          "it write it as text");
    }
    RETURN_IF_ERROR(magic == kPlainMagic ? ReadPlain() : ReadExtended());
    return std::move(samples_);
  }

 private:
  absl::Status Error(std::string_view cause) const { return FileError(input_.name(), cause); }

  absl::Status Damaged(std::string_view part) const {
    if (too_deep_) return Error("functions are inlined over 1000 deep");
    return Error("the sample profile is cut short or damaged, in its " + std::string(part));
  }

  absl::Status ReadPlain() {
    samples_.encoding = Samples::Encoding::kBinary;
    const uint64_t functions = ReadSummary();
    if (!in_.ok()) return Damaged("summary");
    ReadNames(0);
    if (!in_.ok()) return Damaged("names");
    ReadFunctions();
    return in_.ok() && functions == samples_.functions.size() ? absl::OkStatus()
                                                              : Damaged("functions");
  }

  absl::Status ReadExtended() {
    samples_.encoding = Samples::Encoding::kExtBinary;
    std::vector<SectionHeader> sections;
    for (auto count = in_.Word(); count > 0 && in_.ok(); --count) {
      sections.push_back({in_.Word(), in_.Word(), in_.Word(), in_.Word()});
    }
    // The sections follow one another without a gap, though not in the order of the table.
    const uint64_t file_size = input_.bytes().size();
    uint64_t unclaimed = in_.rest().size();
    for (const SectionHeader& section : sections) {
      if (section.size > unclaimed || section.offset > file_size - section.size) in_.Fail();
      unclaimed -= std::min(section.size, unclaimed);
    }
    if (!in_.ok() || sections.empty()) return Damaged("table of sections");
    if (unclaimed != 0) return Error("the sample profile is followed by junk");
    for (const SectionHeader& section : sections) RETURN_IF_ERROR(ReadSection(section));
    return absl::OkStatus();
  }

  absl::Status ReadSection(const SectionHeader& section) {
    if ((section.flags & ~KnownFlags(section.type)) != 0) {
      return Error("a section of the sample profile has unknown flags, which would be lost");
    }
    in_ = Cursor(input_.bytes().substr(section.offset, section.size));
    samples_.traits.split_layout |= (section.flags & kFlat) != 0;
    if ((section.flags & kCompressed) != 0) {
      samples_.traits.compressed.insert(section.type);
      if (!in_.AtEnd() && !Decompress()) return Damaged("compressed data");
    }
    const std::string_view part = ReadContents(section.type, section.flags);
    if (part.empty()) {
      return Error("the sample profile has a section of unknown type " +
                   std::to_string(section.type) + ", which would be lost");
    }
    return in_.done() ? absl::OkStatus() : Damaged(part);
  }

  bool Decompress() {
    const uint64_t size = in_.Leb128();
    const std::optional<std::string> bytes = Inflate(in_.Take(in_.Leb128()), size);
    if (!bytes || !in_.done()) return false;
    in_ = Cursor(samples_.storage.emplace_back(Input::FromBytes(*bytes, "")).bytes());
    return true;
  }

  // Returns what messages call the section, or nothing for an unknown one.
  std::string_view ReadContents(uint64_t type, uint64_t flags) {
    switch (type) {
      case kSummary:
        if (!names_.empty()) in_.Fail();  // Its flags say how to read the rest.
        for (const SummaryFlag& flag : kSummaryFlags) {
          samples_.traits.*flag.trait = (flags & flag.bit) != 0;
        }
        ReadSummary();
        return "summary";
      case kNames:
        ReadNames(flags);
        return "names";
      case kContexts:
        ReadContexts();
        return "calling contexts";
      case kFunctions:
        ReadFunctions();
        return "functions";
      case kOffsets:  // They are worked out again for the output.
        for (uint64_t n = in_.AtEnd() ? 0 : 2 * in_.Leb128Count(); n > 0; --n) in_.Leb128();
        return "offsets";
      case kMetadata:
        ReadAllMetadata(flags);
        return "metadata";
      case kSymbolList:
        while (!in_.AtEnd()) samples_.symbol_list.insert(in_.CString());
        return "symbol list";
      default:
        return "";
    }
  }

  // Returns the number of functions. The rest is worked out again for the output.
  uint64_t ReadSummary() {
    for (int i = 0; i < 4; ++i) in_.Leb128();
    const uint64_t functions = in_.Leb128();
    for (uint64_t n = 3 * in_.Leb128Count(); n > 0; --n) in_.Leb128();
    return functions;
  }

  void ReadNames(uint64_t flags) {
    if (!names_.empty()) in_.Fail();
    samples_.traits.hashed_names = (flags & (kNamesHashed | kNamesFixedLength)) != 0;
    samples_.traits.uniq_suffixes = (flags & kNamesUniq) != 0;
    for (uint64_t n = in_.Leb128Count(); n > 0 && in_.ok(); --n) {
      if (!samples_.traits.hashed_names) {
        names_.push_back({in_.CString()});
      } else {
        const bool fixed = (flags & kNamesFixedLength) != 0;
        names_.push_back({{}, fixed ? in_.Word() : in_.Leb128()});
      }
    }
  }

  void ReadContexts() {
    for (uint64_t n = in_.AtEnd() ? 0 : in_.Leb128Count(); n > 0 && in_.ok(); --n) {
      Context& context = contexts_.emplace_back();
      for (uint64_t frames = in_.Leb128Count(); frames > 0 && in_.ok(); --frames) {
        context.push_back({ReadName(), ReadPlace()});
      }
      if (context.empty()) in_.Fail();
    }
  }

  template <typename T>
  T ReadEntryOf(const std::vector<T>& table) {
    const uint64_t index = in_.Leb128();
    if (index >= table.size()) in_.Fail();
    return in_.ok() ? table[index] : T();
  }

  SampleName ReadName() { return ReadEntryOf(names_); }

  Context ReadContext() {
    return samples_.traits.contexts ? ReadEntryOf(contexts_) : Context{{ReadName(), {}}};
  }

  Location ReadPlace() {
    return {static_cast<uint32_t>(in_.Leb128(kMaxLineOffset)),
            static_cast<uint32_t>(in_.Leb128(UINT32_MAX))};
  }

  void ReadCounts(NamedCounts& counts) {
    for (uint64_t n = in_.Leb128Count(); n > 0 && in_.ok(); --n) {
      uint64_t& count = counts[ReadName()];
      AddSaturating(count, in_.Leb128());
    }
  }

  void ReadFunctions() {
    while (!in_.AtEnd()) {
      const uint64_t head = in_.Leb128();
      const auto [entry, added] = samples_.functions.try_emplace(ReadContext());
      if (!added) in_.Fail();
      entry->second.head = head;
      ReadBody(entry->second, 0);
    }
  }

  void ReadBody(FunctionSamples& function, size_t depth) {
    too_deep_ |= depth > kMaxInlineDepth;
    if (too_deep_) in_.Fail();
    AddSaturating(function.total, in_.Leb128());
    for (uint64_t n = in_.Leb128Count(); n > 0 && in_.ok(); --n) {
      LineSamples& line = function.lines[ReadPlace()];
      AddSaturating(line.count, in_.Leb128());
      ReadCounts(line.targets);
    }
    for (uint64_t n = in_.Leb128Count(); n > 0 && in_.ok(); --n) {
      ReadBody(function.inlined[{ReadPlace(), ReadName()}], depth + 1);
    }
    for (uint64_t n = samples_.traits.vtables ? in_.Leb128Count() : 0; n > 0 && in_.ok(); --n) {
      const Location place = ReadPlace();
      ReadCounts(function.vtables[place]);
      if (function.vtables[place].empty()) function.vtables.erase(place);
    }
  }

  void ReadAllMetadata(uint64_t flags) {
    samples_.traits.probes |= (flags & kMetadataChecksums) != 0;
    while (!in_.AtEnd()) ReadMetadata(samples_.functions, ReadContext(), flags);
  }

  template <typename Key>
  void ReadMetadata(std::map<Key, FunctionSamples>& functions, const Key& key, uint64_t flags) {
    const auto found = functions.find(key);
    if (found == functions.end()) return in_.Fail();
    FunctionSamples& function = found->second;
    if ((flags & kMetadataChecksums) != 0) function.checksum = in_.Leb128();
    if ((flags & kMetadataAttributes) != 0) {
      function.attributes = static_cast<uint32_t>(in_.Leb128(UINT32_MAX));
    }
    for (uint64_t n = samples_.traits.contexts ? 0 : in_.Leb128Count(); n > 0 && in_.ok(); --n) {
      ReadMetadata(function.inlined, {ReadPlace(), ReadName()}, flags);
    }
  }

  const Input& input_;
  Cursor in_;
  Samples samples_;
  std::vector<SampleName> names_;
  std::vector<Context> contexts_;
  bool too_deep_ = false;
};

}  // namespace
}  // namespace sample_binary

bool IsBinarySamples(std::string_view bytes) {
  return Cursor(bytes).Leb128() >> 8 == sample_binary::kMagic >> 8;
}

absl::StatusOr<Samples> ReadBinarySamples(const Input& input) {
  return sample_binary::BinaryReader(input).Read();
}

}  // namespace cxxremap
