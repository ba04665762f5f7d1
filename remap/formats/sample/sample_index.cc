#include "remap/formats/sample/sample_index.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "remap/formats/sample/binary_file.h"
#include "remap/formats/sample/binary_format.h"
#include "remap/formats/sample/encodings.h"
#include "remap/formats/sample/sample_profile.h"
#include "remap/names/name_map.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using Entry = BinarySampleFile::Entry;

class SampleIndex final : public ProfileIndex {
 public:
  SampleIndex(BinarySampleFile file, std::string name)
      : file_(std::move(file)), name_(std::move(name)) {
    by_key_.reserve(file_.names().size());
    for (const SampleName& each : file_.names()) by_key_[KeyOf(each)].name = each;
    for (const Entry& entry : file_.entries()) {
      // The compiler wants the contexts below a function too, to know what to import for it.
      for (const auto& [frame, place] : file_.ContextOf(entry)) {
        by_key_[KeyOf(frame)].entries.push_back(&entry);
      }
    }
    listed_.insert(file_.symbol_list().begin(), file_.symbol_list().end());
  }

  ProfileKind kind() const override { return ProfileKind::kSample; }
  Convention convention() const override { return ConventionOf(file_.header()); }

  bool Has(std::string_view name) const override {
    return listed_.contains(name) || by_key_.contains(KeyOf({name}));
  }

  absl::Status ForEachName(absl::FunctionRef<void(std::string_view)> visit) const override {
    for (const SampleName& name : file_.names()) {
      if (!name.text.empty()) visit(name.text);
    }
    for (const std::string_view name : file_.symbol_list()) visit(name);
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Profile>> Read(
      const std::vector<std::string_view>& names) const override {
    std::vector<const Entry*> entries;
    std::set<SampleName> sampled;
    for (const std::string_view name : names) {
      const auto found = by_key_.find(KeyOf({name}));
      if (found == by_key_.end()) continue;
      sampled.insert(found->second.name);
      entries.insert(entries.end(), found->second.entries.begin(), found->second.entries.end());
    }
    std::sort(entries.begin(), entries.end());
    entries.erase(std::unique(entries.begin(), entries.end()), entries.end());

    ASSIGN_OR_RETURN(Samples samples, file_.Read(entries));
    samples.summary = file_.summary();
    samples.sampled_elsewhere = std::move(sampled);
    // Even a list of no use to this module changes how clang judges calls.
    if (!listed_.empty()) samples.symbol_list.insert("(the other modules)");
    for (const std::string_view name : names) {
      if (const auto found = listed_.find(name); found != listed_.end()) {
        samples.symbol_list.insert(*found);
      }
    }
    return std::make_unique<SampleProfile>(std::move(samples), name_);
  }

 private:
  struct Function {
    SampleName name;
    absl::InlinedVector<const Entry*, 1> entries;
  };
  using Key = std::pair<std::string_view, uint64_t>;

  Key KeyOf(const SampleName& name) const {
    return file_.header().traits.hashed_names ? Key("", name.Hash()) : Key(name.text, 0);
  }

  BinarySampleFile file_;
  std::string name_;
  absl::flat_hash_map<Key, Function> by_key_;
  NameSet listed_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ProfileIndex>> OpenSampleIndex(const Input& input) {
  if (IsBinarySamples(input.bytes())) {
    ASSIGN_OR_RETURN(BinarySampleFile file, BinarySampleFile::Open(input));
    if (!file.entries().empty())
      return std::make_unique<SampleIndex>(std::move(file), input.name());
  }
  ASSIGN_OR_RETURN(Samples samples, ReadSamples(input));
  samples.traits.uniq_suffixes = ConventionOf(samples) == Convention::kSamples;
  const Input indexed = Input::FromBytes(WriteExtBinarySamples(samples), input.name());
  ASSIGN_OR_RETURN(BinarySampleFile file, BinarySampleFile::Open(indexed));
  return std::make_unique<SampleIndex>(std::move(file), input.name());
}

}  // namespace cxxremap
