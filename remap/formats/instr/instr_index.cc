#include "remap/formats/instr/instr_index.h"

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "llvm/Support/MD5.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/indexed.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using instr::HashTable;

class InstrIndex final : public ProfileIndex {
 public:
  InstrIndex(Input input, instr::IndexedFile file)
      : input_(std::make_shared<Input>(std::move(input))), file_(std::move(file)) {}

  ProfileKind kind() const override { return ProfileKind::kInstrumentation; }

  Convention convention() const override {
    return (file_.sections().flags & instr::kIrLevel) != 0 ? Convention::kIr
                                                           : Convention::kFrontEnd;
  }

  bool Has(std::string_view name) const override {
    bool found = false;
    const auto compare = [&](const HashTable::Entry& entry) {
      found |= entry.key == name;
      return true;
    };
    return !file_.table().ForEachWithHash(llvm::MD5Hash(name), compare) || found;
  }

  absl::Status ForEachName(absl::FunctionRef<void(std::string_view)> visit) const override {
    return Checked(file_.table().ForEach([&](const HashTable::Entry& entry) {
      visit(entry.key);
      return true;
    }));
  }

  absl::StatusOr<std::unique_ptr<Profile>> Read(
      const std::vector<std::string_view>& names) const override {
    instr::Data data;
    data.file = input_->name();
    data.flags = file_.sections().flags & ~(instr::kHasMemProf | instr::kTemporal);
    data.versions = {file_.version()};
    if (!file_.summaries().empty()) data.summaries = file_.summaries();
    data.storage = file_.sections().storage;
    data.storage.push_back(input_);

    bool sound = true;
    for (const std::string_view name : names) {
      sound &=
          file_.table().ForEachWithHash(llvm::MD5Hash(name), [&](const HashTable::Entry& entry) {
            if (entry.key != name) return true;
            data.names.emplace(entry.hash, entry.key);
            return file_.Decode(entry, data.records);
          });
    }
    for (const InstrRecord& record : data.records) {
      instr::ForEachTarget(record, [&](size_t kind, const ValueCount& target) {
        sound &= NameTarget(kind, target.value, data);
      });
    }
    RETURN_IF_ERROR(Checked(sound));
    return MakeInstrProfile(std::move(data));
  }

 private:
  absl::Status Checked(bool sound) const {
    return sound ? absl::OkStatus() : FileError(input_->name(), "damaged in its records");
  }

  // Returns false if the table is damaged.
  bool NameTarget(size_t kind, uint64_t hash, instr::Data& data) const {
    if (kind == InstrRecord::kCallTargets) {
      return file_.table().ForEachWithHash(hash, [&](const HashTable::Entry& entry) {
        data.names.emplace(hash, entry.key);
        return !entry.key.empty();
      });
    }
    std::call_once(vtables_hashed_, [this] {
      for (const std::string_view name : file_.sections().vtables) {
        vtables_.emplace(llvm::MD5Hash(name), name);
      }
    });
    if (const auto vtable = vtables_.find(hash); vtable != vtables_.end())
      data.names.insert(*vtable);
    return true;
  }

  std::shared_ptr<const Input> input_;
  instr::IndexedFile file_;
  mutable std::once_flag vtables_hashed_;
  mutable absl::flat_hash_map<uint64_t, std::string_view> vtables_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ProfileIndex>> OpenInstrIndex(const Input& input) {
  Input indexed = input;
  if (!instr::IsIndexed(input.bytes())) {
    ASSIGN_OR_RETURN(const std::unique_ptr<Profile> whole, OpenInstrProfile(input));
    ASSIGN_OR_RETURN(const std::string bytes, whole->Encode({WriteOptions::Format::kIndexed, {}}));
    indexed = Input::FromBytes(bytes, input.name());
  }
  ASSIGN_OR_RETURN(instr::IndexedFile file, instr::IndexedFile::Open(indexed));
  return std::make_unique<InstrIndex>(std::move(indexed), std::move(file));
}

}  // namespace cxxremap
