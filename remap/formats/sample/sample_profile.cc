#include "remap/formats/sample/sample_profile.h"

#include <algorithm>

#include "llvm/Support/raw_ostream.h"
#include "remap/formats/sample/absolute_lines.h"
#include "remap/formats/sample/encodings.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using Role = NameUse::Role;
using Traits = Samples::Traits;

class NewNames : public SampleEdit {
 public:
  explicit NewNames(const Renaming& renaming) : renaming_(renaming) {}

  SampleName Name(const SampleName& name) const override {
    if (name.text.empty()) return {{}, renaming_.NewHash(name.hash)};
    return {renaming_.NewName(name.text)};
  }

 private:
  const Renaming& renaming_;
};

// Inlined functions have weights of their own, so that all weights add up to the profile's total.
uint64_t OwnSamples(const FunctionSamples& function) {
  uint64_t own = function.total;
  for (const auto& [site, callee] : function.inlined) own -= std::min(own, callee.total);
  return own;
}

// What only one of the two has, if that keeps them from adding up.
std::string_view Conflict(const Traits& a, const Traits& b) {
  if (a.contexts != b.contexts) return "calling contexts";
  if (a.probes != b.probes) return "pseudo-probes";
  if (a.flow_sensitive != b.flow_sensitive) return "flow-sensitive discriminators";
  return a.hashed_names != b.hashed_names ? "hashes in place of names" : "";
}

}  // namespace

absl::StatusOr<std::unique_ptr<Profile>> SampleProfile::Open(const Input& input) {
  ASSIGN_OR_RETURN(Samples samples, ReadSamples(input));
  return std::make_unique<SampleProfile>(std::move(samples), input.name());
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
  const auto visit_counts = [visit](Role role, const NamedCounts& counts) {
    for (const auto& [name, count] : counts) visit({role, name.text, name.hash, count, {}});
  };
  ForEachInstance(samples_, [&](const SampleName& name, const FunctionSamples& function) {
    visit({Role::kFunction, name.text, name.hash, OwnSamples(function),
           function.checksum != 0 ? std::optional(function.checksum) : std::nullopt});
    for (const auto& [place, line] : function.lines) visit_counts(Role::kCallTarget, line.targets);
    for (const auto& [place, counts] : function.vtables) visit_counts(Role::kVTable, counts);
  });
  for (const auto& [context, function] : samples_.functions) {
    for (size_t i = 0; i + 1 < context.size(); ++i) {
      visit({Role::kMention, context[i].first.text, context[i].first.hash, 0, {}});
    }
  }
  for (const std::string_view name : samples_.symbol_list) visit({Role::kMention, name, 0, 0, {}});
}

absl::Status SampleProfile::Rename(const Renaming& renaming) {
  const NewNames edit(renaming);
  for (const std::string_view name : std::exchange(samples_.symbol_list, {})) {
    samples_.symbol_list.insert(edit.Name({name}).text);
  }
  return AddFunctions(std::exchange(samples_.functions, {}), edit, samples_.functions);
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

absl::Status SampleProfile::Merge(std::unique_ptr<Profile> other) {
  auto& addend = static_cast<SampleProfile&>(*other);
  Samples& added = addend.samples_;
  if (const std::string_view what = Conflict(samples_.traits, added.traits); !what.empty()) {
    return FileError(addend.file_, "cannot be merged with " + file_ + ": only one of them has " +
                                       std::string(what));
  }
  for (const auto trait : {&Traits::preinlined, &Traits::partial, &Traits::uniq_suffixes,
                           &Traits::vtables, &Traits::split_layout}) {
    samples_.traits.*trait |= added.traits.*trait;
  }
  warnings_.insert(warnings_.end(), addend.warnings_.begin(), addend.warnings_.end());
  samples_.traits.compressed.merge(added.traits.compressed);
  samples_.encoding = std::max(samples_.encoding, added.encoding);
  samples_.symbol_list.merge(added.symbol_list);
  samples_.storage.insert(samples_.storage.end(), added.storage.begin(), added.storage.end());
  const absl::Status status =
      AddFunctions(std::move(added.functions), SampleEdit(), samples_.functions);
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
  if (encoding == Samples::Encoding::kGcc) {
    warnings_.push_back(file_ + ": GCC's format is only read, so the output is LLVM's extbinary");
  }
  const absl::StatusOr<std::string> bytes = WriteSamples(samples_, encoding);
  if (!bytes.ok()) return FileError(file_, std::string(bytes.status().message()));
  out << *bytes;
  return absl::OkStatus();
}

}  // namespace cxxremap
