#include "remap/formats/sample/sample_profile.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <utility>

#include "absl/status/statusor.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/profile.h"
#include "remap/formats/sample/encodings.h"
#include "remap/formats/sample/samples.h"
#include "remap/formats/text_profile.h"
#include "remap/support/status.h"

namespace cxxremap {

namespace {

// A sample profile counts lines from the start of each function. A profiler that finds no
// declaration lines counts from the start of the file instead, and clang does not notice.

// The lowest line with samples. Line 0 counts only if it is alone, since it also stands for code
// that the compiler made up.
std::optional<uint32_t> FirstLine(const FunctionSamples& function) {
  std::optional<uint32_t> first;
  const auto consider = [&first](Location place) {
    if (!first || *first == 0 || (place.line != 0 && place.line < *first)) first = place.line;
  };
  for (const auto& line : function.lines) consider(line.first);
  for (const auto& callee : function.inlined) consider(callee.first.first);
  return first;
}

class RelativeLines : public SampleEdit {
 public:
  RelativeLines(DeclarationLineOf line_of, std::set<SampleName>& unknown)
      : line_of_(line_of), unknown_(unknown) {}

  Location Place(const SampleName& function, Location place) const override {
    const std::optional<uint32_t> start = line_of_(function.Hash());
    if (!start) unknown_.insert(function);
    return {(place.line - start.value_or(0)) & kMaxLineOffset, place.discriminator};
  }

 private:
  DeclarationLineOf line_of_;
  std::set<SampleName>& unknown_;
};

// Most functions have samples in their first few lines, and few start in a file's first few.
bool LinesLookAbsolute(const Samples& samples) {
  constexpr uint32_t kFewLines = 5;
  // An offset this large is a negative one that has wrapped, which only relative lines have.
  constexpr uint32_t kNegative = 0xf000;
  // On its own, one function may just have a loop that lies some way down.
  constexpr uint32_t kManyLines = 30;
  if (samples.traits.probes) return false;
  size_t early = 0;
  size_t late = 0;
  uint32_t latest = 0;
  ForEachInstance(samples, [&](const SampleName&, const FunctionSamples& function) {
    const std::optional<uint32_t> first = FirstLine(function);
    if (!first) return;
    ++(*first <= kFewLines || *first >= kNegative ? early : late);
    latest = std::max(latest, *first);
  });
  return late > 0 && late >= 2 * early && (late > 1 || latest > kManyLines);
}

// Returns the functions whose lines stay as they were, for want of a declaration line.
absl::StatusOr<std::set<SampleName>> SubtractDeclarationLines(DeclarationLineOf line_of,
                                                              Samples& samples) {
  std::set<SampleName> unknown;
  RETURN_IF_ERROR(AddFunctions(std::exchange(samples.functions, {}),
                               RelativeLines(line_of, unknown), samples.functions));
  return unknown;
}

using Role = NameUse::Role;
using Traits = Samples::Traits;

class CopiedNames : public SampleEdit {
 public:
  using Copy = std::function<std::string_view(std::string_view)>;
  explicit CopiedNames(Copy copy) : copy_(std::move(copy)) {}

  SampleName Name(const SampleName& name) const override {
    return name.text.empty() ? name : SampleName{copy_(name.text)};
  }

 private:
  Copy copy_;
};

void ScaleFunction(uint64_t weight, FunctionSamples& function) {
  const auto scale = [&](uint64_t& count) { count = llvm::SaturatingMultiply(count, weight); };
  scale(function.total);
  scale(function.head);
  for (auto& [place, line] : function.lines) {
    scale(line.count);
    for (auto& [target, count] : line.targets) scale(count);
  }
  for (auto& [place, counts] : function.vtables) {
    for (auto& [vtable, count] : counts) scale(count);
  }
  for (auto& [site, callee] : function.inlined) ScaleFunction(weight, callee);
}

// `use` says where the function is called.
void VisitFunction(NameUse use, const SampleName& name, const FunctionSamples& function,
                   uint32_t& visited, UseVisitor visit) {
  use.name = name.text;
  use.hash = name.hash;
  use.weight = OwnSamples(function);
  if (function.checksum != 0) use.body_hash = function.checksum;
  visit(use, &function.total);

  const uint32_t self = visited++;
  const auto call = [self](Role role, Location place, const SampleName& callee = {},
                           uint64_t count = 0) {
    return NameUse{role,  callee.text, callee.hash,
                   count, {},          0,
                   self,  false,       uint64_t{place.line} << 32 | place.discriminator};
  };
  for (const auto& [place, line] : function.lines) {
    for (const auto& [target, count] : line.targets)
      visit(call(Role::kCallTarget, place, target, count), &count);
  }
  for (const auto& [place, counts] : function.vtables) {
    for (const auto& [vtable, count] : counts)
      visit(call(Role::kVTable, place, vtable, count), &count);
  }
  for (const auto& [site, callee] : function.inlined) {
    VisitFunction(call(Role::kFunction, site.first), site.second, callee, visited, visit);
  }
}

using AliasMap = std::multimap<SampleName, SampleName>;

// Copies each entry whose key ends in a name with aliases.
template <typename Key, typename NameIn>
void CopyUnderAliases(const AliasMap& aliases, std::map<Key, FunctionSamples>& functions,
                      NameIn name_in) {
  std::map<Key, FunctionSamples> copies;
  for (auto& [key, function] : functions) {
    Key other = key;
    const auto [first, last] = aliases.equal_range(name_in(other));
    for (auto alias = first; alias != last; ++alias) {
      name_in(other) = alias->second;
      copies.emplace(other, function);
    }
  }
  functions.merge(copies);
}

// Innermost calls only, since copies within copies would grow exponentially.
void AliasInlined(const AliasMap& aliases, FunctionSamples& function, bool& found) {
  bool below = false;
  for (auto& [site, callee] : function.inlined) AliasInlined(aliases, callee, below);
  const size_t calls = function.inlined.size();
  if (!below) {
    CopyUnderAliases(aliases, function.inlined,
                     [](auto& site) -> SampleName& { return site.second; });
  }
  found |= below || function.inlined.size() != calls;
}

void AddAliases(const std::vector<Alias>& aliases, Samples& samples) {
  if (aliases.empty()) return;
  samples.summary = Summarize(samples);
  const auto stored = [&](std::string_view name) {
    return samples.traits.hashed_names ? SampleName{{}, SampleName{name}.Hash()} : SampleName{name};
  };
  AliasMap by_name;
  for (const auto& [name, alias] : aliases) by_name.emplace(stored(name), stored(alias));
  bool found = false;
  for (auto& [context, function] : samples.functions) AliasInlined(by_name, function, found);
  CopyUnderAliases(by_name, samples.functions,
                   [](Context& context) -> SampleName& { return context.back().first; });
}

// What only one of the two has, if that keeps them from adding up.
std::string_view Conflict(const Traits& a, const Traits& b) {
  if (a.contexts != b.contexts) return "calling contexts";
  if (a.probes != b.probes) return "pseudo-probes";
  if (a.flow_sensitive != b.flow_sensitive) return "flow-sensitive discriminators";
  return a.hashed_names != b.hashed_names ? "hashes in place of names" : "";
}

}  // namespace

SampleName RenamingEdit::Name(const SampleName& name) const {
  if (name.text.empty()) return {{}, renaming_.NewHash(name.hash)};
  return {renaming_.NewName(name.text)};
}

void ForEachUse(const Samples& samples, UseVisitor visit) {
  uint32_t visited = 0;
  for (const auto& [context, function] : samples.functions) {
    VisitFunction({}, context.back().first, function, visited, visit);
  }
  for (const auto& [context, function] : samples.functions) {
    for (size_t i = 0; i + 1 < context.size(); ++i) {
      visit({Role::kMention, context[i].first.text, context[i].first.hash, 0, {}}, nullptr);
    }
  }
  for (const std::string_view name : samples.symbol_list)
    visit({Role::kMention, name, 0, 0, {}}, nullptr);
  for (const SampleName& name : samples.sampled_elsewhere) {
    visit({Role::kMention, name.text, name.hash, 0, {}}, nullptr);
  }
}

absl::StatusOr<std::unique_ptr<Profile>> SampleProfile::Open(const Input& input) {
  ASSIGN_OR_RETURN(Samples samples, ReadSamples(input));
  auto profile = std::make_unique<SampleProfile>(std::move(samples), input.name());
  if (profile->samples_.encoding == Samples::Encoding::kText) {
    WarnIfCutInsideCount(*input.AsText(), profile->warnings_);
  }
  return profile;
}

SampleProfile::SampleProfile(Samples samples, std::string file)
    : samples_(std::move(samples)), file_(std::move(file)) {
  if (LinesLookAbsolute(samples_)) {
    warnings_.push_back(file_ +
                        ": seems to hold absolute line numbers, which clang misapplies; convert it "
                        "with --absolute-lines and --to a binary built with -g");
  }
}

void SampleProfile::ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const {
  cxxremap::ForEachUse(samples_, [&](const NameUse& use, const uint64_t*) { visit(use); });
}

absl::Status SampleProfile::Rename(const Renaming& renaming) {
  const RenamingEdit edit(renaming);
  for (const std::string_view name : std::exchange(samples_.symbol_list, {})) {
    samples_.symbol_list.insert(edit.Name({name}).text);
  }
  for (const SampleName& name : std::exchange(samples_.sampled_elsewhere, {})) {
    samples_.sampled_elsewhere.insert(edit.Name(name));
  }
  aliases_ = renaming.Aliases();
  return AddFunctions(std::exchange(samples_.functions, {}), edit, samples_.functions);
}

absl::Status SampleProfile::Replace(std::map<Context, FunctionSamples> functions,
                                    const Renaming& renaming) {
  samples_.summary = Summarize(samples_);
  samples_.functions.clear();
  RETURN_IF_ERROR(Rename(renaming));
  samples_.functions = std::move(functions);
  return absl::OkStatus();
}

absl::Status SampleProfile::MakeLinesRelative(DeclarationLineOf line_of) {
  if (samples_.traits.probes) return FileError(file_, "counts pseudo-probes, so it has no lines");
  warnings_.clear();
  if (!LinesLookAbsolute(samples_)) {
    warnings_.push_back(file_ +
                        ": its lines seem to be offsets already, which --absolute-lines spoils");
  }
  ASSIGN_OR_RETURN(const std::set<SampleName> unknown, SubtractDeclarationLines(line_of, samples_));
  if (!unknown.empty()) {
    const std::string others =
        unknown.size() > 1 ? " and " + std::to_string(unknown.size() - 1) + " more" : "";
    warnings_.push_back(file_ + ": the lines of " + unknown.begin()->ToString() + others +
                        " stay absolute: the new build has no declaration line, or several");
  }
  return absl::OkStatus();
}

absl::Status SampleProfile::Scale(uint64_t weight) {
  for (auto& [context, function] : samples_.functions) ScaleFunction(weight, function);
  samples_.gcc.summary.clear();
  return absl::OkStatus();
}

absl::Status SampleProfile::Merge(std::unique_ptr<Profile> other) {
  auto& addend = static_cast<SampleProfile&>(*other);
  Samples& added = addend.samples_;
  if (const std::string_view what = Conflict(samples_.traits, added.traits); !what.empty()) {
    return FileError(addend.file_, "cannot be merged with " + file_ + ": only one of them has " +
                                       std::string(what));
  }
  if (samples_.gcc.version != 0 && added.gcc.version != 0 &&
      samples_.gcc.version != added.gcc.version) {
    return FileError(addend.file_, "cannot be merged with " + file_ + ", of another version");
  }
  for (const auto trait : {&Traits::preinlined, &Traits::partial, &Traits::uniq_suffixes,
                           &Traits::vtables, &Traits::split_layout}) {
    samples_.traits.*trait |= added.traits.*trait;
  }
  KeepAliases(addend.aliases_, aliases_);
  warnings_.insert(warnings_.end(), addend.warnings_.begin(), addend.warnings_.end());
  samples_.traits.compressed.merge(added.traits.compressed);
  samples_.encoding = EncodingOfSum(samples_, added);
  samples_.summary.clear();
  samples_.gcc.summary.clear();
  samples_.gcc.version = std::max(samples_.gcc.version, added.gcc.version);
  for (const std::string_view name : added.symbol_list) samples_.symbol_list.insert(Keep(name));
  const CopiedNames edit([this](std::string_view name) { return Keep(name); });
  const absl::Status status = AddFunctions(std::move(added.functions), edit, samples_.functions);
  return status.ok() ? status : FileError(addend.file_, std::string(status.message()));
}

absl::Status SampleProfile::Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) {
  using Format = WriteOptions::Format;
  if (options.format == Format::kIndexed || options.version) {
    return FileError(file_,
                     "a sample profile has no indexed format or version; --format may be text, "
                     "binary or extbinary");
  }
  Samples::Encoding encoding = samples_.encoding;
  if (options.format == Format::kText) encoding = Samples::Encoding::kText;
  if (options.format == Format::kBinary) encoding = Samples::Encoding::kBinary;
  if (options.format == Format::kExtBinary) encoding = Samples::Encoding::kExtBinary;
  AddAliases(aliases_, samples_);
  const absl::StatusOr<std::string> bytes = WriteSamples(samples_, encoding);
  if (!bytes.ok()) return FileError(file_, std::string(bytes.status().message()));
  out << *bytes;
  return absl::OkStatus();
}

}  // namespace cxxremap
