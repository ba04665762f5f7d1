#include <algorithm>
#include <array>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "remap/formats/sample/binary_format.h"
#include "remap/formats/sample/samples.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace sample_binary {
namespace {

using Entry = std::pair<const Context, FunctionSamples>;

void Put(uint64_t number, std::string& out) {
  std::array<uint8_t, 10> bytes{};
  out.append(bytes.begin(), bytes.begin() + llvm::encodeULEB128(number, bytes.data()));
}

void PutFixed(uint64_t number, std::string& out) {
  out.resize(out.size() + sizeof(number));
  llvm::support::endian::write64le(&out[out.size() - sizeof(number)], number);
}

void Put(Location place, std::string& out) {
  Put(place.line, out);
  Put(place.discriminator, out);
}

std::string Compress(const std::string& bytes) {
  llvm::SmallVector<uint8_t, 0> compressed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(bytes), compressed,
                                    llvm::compression::zlib::BestSizeCompression);
  std::string out;
  Put(bytes.size(), out);
  Put(compressed.size(), out);
  return out.append(compressed.begin(), compressed.end());
}

struct Section {
  SectionType type;
  uint64_t flags = 0;
  std::string bytes = {};
  uint64_t offset = 0;
};

// Encodes the parts that both formats are made of.
class Encoder {
 public:
  Encoder(const Samples& samples, const Samples::Traits& traits)
      : samples_(samples), traits_(traits) {
    const auto add = [this](const SampleName& name) {
      if (name_index_.try_emplace({name.text, name.hash}).second) names_.push_back(name);
    };
    for (const auto& [context, function] : samples.functions) {
      context_index_.emplace(&context, context_index_.size());
      for (const auto& [name, place] : context) add(name);
    }
    ForEachInstance(samples, [&](const SampleName& name, const FunctionSamples& function) {
      add(name);
      has_attributes_ |= function.attributes != 0;
      for (const auto& [place, line] : function.lines) {
        for (const auto& target : line.targets) add(target.first);
      }
      for (const auto& [place, counts] : function.vtables) {
        for (const auto& vtable : counts) add(vtable.first);
      }
    });
    for (const SampleName& name : samples.sampled_elsewhere) add(name);
    std::sort(names_.begin(), names_.end());
    for (size_t i = 0; i < names_.size(); ++i) name_index_[{names_[i].text, names_[i].hash}] = i;
  }

  Section Summary() const {
    Section section{kSummary};
    for (const SummaryFlag& flag : kSummaryFlags)
      section.flags |= traits_.*flag.trait ? flag.bit : 0;
    for (const uint64_t figure : Summarize(samples_)) Put(figure, section.bytes);
    return section;
  }

  Section Names() const {
    Section section{kNames, traits_.uniq_suffixes ? kNamesUniq : 0};
    if (traits_.hashed_names) section.flags |= kNamesHashed | kNamesFixedLength;
    Put(names_.size(), section.bytes);
    for (const SampleName& name : names_) {
      if (name.text.find(kUniqMarker) != std::string_view::npos) section.flags |= kNamesUniq;
      if (traits_.hashed_names) {
        PutFixed(name.hash, section.bytes);
      } else {
        section.bytes.append(name.text).push_back('\0');
      }
    }
    return section;
  }

  Section Contexts() const {
    Section section{kContexts};
    Put(traits_.contexts ? samples_.functions.size() : 0, section.bytes);
    if (!traits_.contexts) return section;
    for (const auto& [context, function] : samples_.functions) {
      Put(context.size(), section.bytes);
      for (const auto& [name, place] : context) {
        PutName(name, section.bytes);
        Put(place, section.bytes);
      }
    }
    return section;
  }

  // The functions, and where each starts.
  std::pair<Section, Section> Functions(const std::vector<const Entry*>& entries,
                                        uint64_t flags) const {
    Section functions{kFunctions, flags};
    std::vector<std::pair<uint64_t, uint64_t>> starts;
    for (const Entry* entry : entries) {
      starts.emplace_back(IndexOf(entry->first), functions.bytes.size());
      Put(entry->second.head, functions.bytes);
      Put(starts.back().first, functions.bytes);
      PutBody(entry->second, functions.bytes);
    }
    // The compiler finds a function's callee contexts right behind its own.
    Section offsets{kOffsets, flags | (traits_.contexts ? kOffsetsOrdered : 0)};
    if (traits_.contexts) std::sort(starts.begin(), starts.end());
    Put(starts.size(), offsets.bytes);
    for (const auto& [index, start] : starts) {
      Put(index, offsets.bytes);
      Put(start, offsets.bytes);
    }
    return {std::move(functions), std::move(offsets)};
  }

  Section SymbolList() const {
    Section section{kSymbolList};
    for (const std::string_view name : samples_.symbol_list) {
      section.bytes.append(name).push_back('\0');
    }
    return section;
  }

  Section Metadata() const {
    Section section{kMetadata, traits_.probes ? kMetadataChecksums : 0};
    if (traits_.contexts || traits_.preinlined || has_attributes_) {
      section.flags |= kMetadataAttributes;
    }
    if (section.flags == 0) return section;
    for (const auto& [context, function] : samples_.functions) {
      Put(IndexOf(context), section.bytes);
      PutMetadata(function, section);
    }
    return section;
  }

 private:
  uint64_t IndexOf(const SampleName& name) const { return name_index_.at({name.text, name.hash}); }

  uint64_t IndexOf(const Context& context) const {
    return traits_.contexts ? context_index_.at(&context) : IndexOf(context.back().first);
  }

  void PutName(const SampleName& name, std::string& out) const { Put(IndexOf(name), out); }

  template <typename Counts>
  void PutCounts(const Counts& counts, std::string& out) const {
    Put(counts.size(), out);
    for (const auto& [name, count] : counts) {
      PutName(name, out);
      Put(count, out);
    }
  }

  void PutBody(const FunctionSamples& function, std::string& out) const {
    Put(function.total, out);
    Put(function.lines.size(), out);
    for (const auto& [place, line] : function.lines) {
      Put(place, out);
      Put(line.count, out);
      PutCounts(HottestFirst(line.targets), out);
    }
    Put(function.inlined.size(), out);
    for (const auto& [site, callee] : function.inlined) {
      Put(site.first, out);
      PutName(site.second, out);
      PutBody(callee, out);
    }
    if (!traits_.vtables) return;
    Put(function.vtables.size(), out);
    for (const auto& [place, counts] : function.vtables) {
      Put(place, out);
      PutCounts(counts, out);
    }
  }

  void PutMetadata(const FunctionSamples& function, Section& section) const {
    if ((section.flags & kMetadataChecksums) != 0) Put(function.checksum, section.bytes);
    if ((section.flags & kMetadataAttributes) != 0) Put(function.attributes, section.bytes);
    if (traits_.contexts) return;
    Put(function.inlined.size(), section.bytes);
    for (const auto& [site, callee] : function.inlined) {
      Put(site.first, section.bytes);
      PutName(site.second, section.bytes);
      PutMetadata(callee, section);
    }
  }

  const Samples& samples_;
  const Samples::Traits traits_;
  std::vector<SampleName> names_;
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, uint64_t> name_index_;
  absl::flat_hash_map<const Context*, uint64_t> context_index_;
  bool has_attributes_ = false;
};

std::string Header(uint64_t magic) {
  std::string out;
  Put(magic, out);
  Put(kVersion, out);
  return out;
}

// A reader takes the sections as `table` has them. In the file they lie in `order`, as LLVM's do.
std::string Assemble(std::vector<Section> table, const std::vector<size_t>& order,
                     const Samples::Traits& traits) {
  std::string out = Header(kExtendedMagic);
  PutFixed(table.size(), out);
  uint64_t offset = out.size() + table.size() * 4 * sizeof(uint64_t);
  for (const size_t index : order) {
    Section& section = table[index];
    if (traits.compressed.count(section.type) != 0) {
      section.flags |= kCompressed;
      if (!section.bytes.empty()) section.bytes = Compress(section.bytes);
    }
    section.offset = offset;
    offset += section.bytes.size();
  }
  for (const Section& section : table) {
    PutFixed(section.type, out);
    PutFixed(section.flags, out);
    PutFixed(section.offset, out);
    PutFixed(section.bytes.size(), out);
  }
  for (const size_t index : order) out += table[index].bytes;
  return out;
}

}  // namespace
}  // namespace sample_binary

std::string WriteBinarySamples(const Samples& samples) {
  const sample_binary::Encoder encoder(samples, {});
  return sample_binary::Header(sample_binary::kPlainMagic) + encoder.Summary().bytes +
         encoder.Names().bytes + encoder.Functions(HottestFirst(samples), 0).first.bytes;
}

std::string WriteExtBinarySamples(const Samples& samples) {
  const sample_binary::Encoder encoder(samples, samples.traits);
  const auto entries = HottestFirst(samples);
  if (!samples.traits.split_layout || samples.traits.contexts) {
    const auto [functions, offsets] = encoder.Functions(entries, 0);
    return sample_binary::Assemble({encoder.Summary(), encoder.Names(), encoder.Contexts(), offsets,
                                    functions, encoder.SymbolList(), encoder.Metadata()},
                                   {0, 1, 2, 4, 5, 3, 6}, samples.traits);
  }
  std::vector<const sample_binary::Entry*> nested;
  std::vector<const sample_binary::Entry*> flat;
  for (const auto* entry : entries)
    (entry->second.inlined.empty() ? flat : nested).push_back(entry);
  const auto [functions, offsets] = encoder.Functions(nested, 0);
  const auto [flat_functions, flat_offsets] = encoder.Functions(flat, sample_binary::kFlat);
  return sample_binary::Assemble(
      {encoder.Summary(), encoder.Names(), offsets, functions, flat_offsets, flat_functions,
       encoder.SymbolList(), encoder.Metadata()},
      {0, 1, 3, 2, 5, 4, 6, 7}, samples.traits);
}

}  // namespace cxxremap
