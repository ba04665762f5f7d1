#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "cxxremap/index.h"
#include "remap/names/index/family_key.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/rule_set.h"
#include "remap/plugin/module_matcher.h"
#include "remap/plugin/module_profile.h"
#include "remap/support/status.h"

namespace cxxremap::plugin {
namespace {

using Entry = instr::HashTable::Entry;

// The part of a profile that may concern one module.
class Excerpt {
 public:
  Excerpt(const instr::IndexedFile& file, const RuleSet& rules, const ModuleMatcher& matcher)
      : file_(file), rules_(rules), matcher_(matcher) {}

  // Returns false if the profile is damaged.
  bool Gather(const std::vector<std::string>& functions) {
    absl::flat_hash_set<Fingerprint> unsettled;
    for (const std::string& function : functions) {
      // Only a `rename` can take a name from the function that has the same spelling.
      const bool final = !rules_.Has(Rule::Kind::kRename) && Take(NameHash(function));
      if (!final && !TakeSpellings(function)) unsettled.insert(KeyOf(function));
    }
    if (!unsettled.empty()) {
      sound_ &= file_.table().ForEach([&](const Entry& entry) {
        if (unsettled.contains(KeyOf(entry.key))) Take(entry);
        return true;
      });
    }
    for (const Entry& entry : std::exchange(taken_, {})) sound_ &= file_.Decode(entry, records_);
    TakeTargets();
    return sound_;
  }

  std::vector<InstrRecord>& records() { return records_; }
  const std::vector<std::string_view>& names() const { return names_; }

  // Empty if the profile does not say.
  std::string_view NameOf(uint64_t hash) const {
    const auto name = by_hash_.find(hash);
    return name == by_hash_.end() ? "" : name->second;
  }

 private:
  Fingerprint KeyOf(std::string_view name) const {
    return FamilyKey::Of(name, rules_.equivalences()).key;
  }

  bool AddName(uint64_t hash, std::string_view name) {
    const bool added = by_hash_.try_emplace(hash, name).second;
    if (added) names_.push_back(name);
    return added;
  }

  void Take(const Entry& entry) {
    if (AddName(entry.hash, entry.key)) taken_.push_back(entry);
  }

  // Returns whether the profile has the name.
  bool Take(uint64_t hash) {
    if (const auto vtable = vtables_.find(hash); vtable != vtables_.end()) {
      AddName(hash, vtable->second);
    }
    sound_ &= file_.table().ForEachWithHash(hash, [&](const Entry& entry) {
      Take(entry);
      return true;
    });
    return by_hash_.contains(hash);
  }

  // Returns whether those were all.
  bool TakeSpellings(std::string_view name) {
    const Spellings spellings = matcher_.SpellingsOf(name);
    for (const std::string& spelling : spellings.names) {
      Take(NameHash(spelling));
      // LLVM 17 and earlier wrote a colon after the file.
      if (ProfileName parts = ProfileName::Split(spelling); parts.separator == ';') {
        parts.separator = ':';
        Take(NameHash(parts.Join()));
      }
    }
    return spellings.complete;
  }

  // A target comes with its other spellings, which may have the better claim to a new name.
  void TakeTargets() {
    for (const InstrRecord& record : records_) {
      instr::ForEachTarget(record, [&](size_t kind, const ValueCount& target) {
        if (kind == InstrRecord::kVTables && vtables_.empty()) {
          for (const std::string_view name : file_.sections().vtables) {
            vtables_.try_emplace(NameHash(name), name);
          }
        }
        if (by_hash_.contains(target.value)) return;
        if (Take(target.value)) {
          TakeSpellings(NameOf(target.value));
        } else {
          Recognise(target.value);
        }
      });
    }
  }

  // llvm-profdata drops the names of vtables by default, and with --sparse those of idle functions.
  void Recognise(uint64_t hash) {
    if (spellings_.empty()) {
      for (const std::string_view name : matcher_.names()) {
        for (const std::string& spelling : matcher_.SpellingsOf(name).names) {
          spellings_.try_emplace(NameHash(spelling), spelling);
        }
      }
    }
    if (const auto known = spellings_.find(hash); known != spellings_.end()) {
      AddName(hash, known->second);
    }
  }

  const instr::IndexedFile& file_;
  const RuleSet& rules_;
  const ModuleMatcher& matcher_;
  std::vector<Entry> taken_;
  std::vector<InstrRecord> records_;
  std::vector<std::string_view> names_;
  absl::flat_hash_map<uint64_t, std::string_view> by_hash_;
  absl::flat_hash_map<uint64_t, std::string_view> vtables_;
  absl::node_hash_map<uint64_t, std::string> spellings_;  // Of the module's names.
  bool sound_ = true;
};

}  // namespace

absl::StatusOr<std::string> RemapIndexed(const instr::IndexedFile& profile, const Rules& rules,
                                         const ModuleNames& module) {
  const ModuleMatcher matcher(rules, module);
  Excerpt excerpt(profile, RuleSet::Of(rules), matcher);
  if (!excerpt.Gather(module.defined)) {
    return FileError(profile.sections().file, "damaged in its records");
  }
  const ModuleMatcher::Owners owners = matcher.Match(excerpt.names());
  const absl::flat_hash_set<std::string_view> own(matcher.names().begin(), matcher.names().end());

  const auto rename_target = [&](size_t /*kind*/, ValueCount& target) {
    const std::string_view old_name = excerpt.NameOf(target.value);
    if (const auto owner = owners.find(old_name); owner != owners.end()) {
      target.value = NameHash(owner->second);
    } else if (!old_name.empty()) {
      // If that is a name of the module after all, the matcher has refused it.
      const std::string new_name = matcher.Elsewhere(old_name);
      target.value = own.contains(new_name) ? instr::kUnknownTarget : NameHash(new_name);
    }
  };

  instr::Data small;
  small.flags = profile.sections().flags & ~(instr::kHasMemProf | instr::kTemporal);
  for (InstrRecord& record : excerpt.records()) {
    const auto owner = owners.find(record.name);
    if (owner == owners.end()) continue;
    record.name = owner->second;
    record.name_hash = NameHash(record.name);
    instr::ForEachTarget(record, rename_target);
    small.records.push_back(std::move(record));
  }
  small.Combine();
  return instr::EncodeIndexed(small, profile.version(), profile.summaries());
}

}  // namespace cxxremap::plugin
