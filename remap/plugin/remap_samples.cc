#include <deque>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/names/profile_name.h"
#include "remap/plugin/module_matcher.h"
#include "remap/plugin/module_profile.h"
#include "remap/support/status.h"

namespace cxxremap::plugin {
namespace {

// Sample profiles do not say which file a symbol is in.
std::string_view SymbolOf(std::string_view name) {
  const ProfileName parts = ProfileName::Split(name);
  return parts.separator == '\0' ? name : name.substr(parts.file.size() + 1);
}

// A name with ".__uniq.N" keeps its file, which lets `path` rules settle that number.
ModuleNames ForSamples(ModuleNames module) {
  for (std::vector<std::string>* names : {&module.defined, &module.others}) {
    for (std::string& name : *names) {
      if (name.find(kUniqMarker) == std::string::npos) name = std::string(SymbolOf(name));
    }
  }
  return module;
}

class SampleRenaming final : public Renaming {
 public:
  SampleRenaming(const Profile& profile, const ModuleMatcher& matcher) {
    const std::vector<std::string_view> old_names = OldNames(profile, matcher);
    const ModuleMatcher::Owners owners = matcher.Match(old_names);
    for (const std::string_view name : matcher.names()) taken_.insert(SymbolOf(name));

    // Names that stay have the first claim, as a profile may hold both sides of the change.
    std::vector<std::pair<std::string_view, std::string_view>> moving;
    for (const std::string_view name : old_names) {
      if (const auto owner = owners.find(name); owner != owners.end()) {
        Give(name, SymbolOf(owner->second));
      } else if (std::string elsewhere = matcher.Elsewhere(name); elsewhere == name) {
        GiveIfFree(name, name);
      } else {
        moving.emplace_back(name, storage_.emplace_back(std::move(elsewhere)));
      }
    }
    for (const auto& [name, elsewhere] : moving) GiveIfFree(name, elsewhere);
  }

  std::string_view NewName(std::string_view old_name) const override {
    const auto found = names_.find(old_name);
    return found == names_.end() ? old_name : found->second;
  }

  uint64_t NewHash(uint64_t old_hash) const override {
    const auto found = unhashed_.find(old_hash);
    return found == unhashed_.end() ? old_hash : NameHash(NewName(found->second));
  }

 private:
  // A bare hash is recognised if it is that of some spelling of a name in the module.
  std::vector<std::string_view> OldNames(const Profile& profile, const ModuleMatcher& matcher) {
    std::vector<std::string_view> names;
    absl::flat_hash_set<std::string_view> seen;
    absl::flat_hash_set<uint64_t> hashes;
    profile.ForEachUse([&](const NameUse& use) {
      if (use.name.empty()) {
        hashes.insert(use.hash);
      } else if (seen.insert(use.name).second) {
        names.push_back(use.name);
      }
    });
    if (hashes.empty()) return names;
    for (const std::string_view name : matcher.names()) {
      for (const std::string& spelling : matcher.SpellingsOf(name).names) {
        const uint64_t hash = NameHash(SymbolOf(spelling));
        if (hashes.erase(hash) == 0) continue;
        names.push_back(unhashed_[hash] = storage_.emplace_back(SymbolOf(spelling)));
      }
    }
    return names;
  }

  void Give(std::string_view old_name, std::string_view new_name) {
    if (new_name != old_name) names_[old_name] = new_name;
  }

  // What may not have a name gets one that no function has.
  void GiveIfFree(std::string_view old_name, std::string_view new_name) {
    if (!taken_.insert(new_name).second) {
      new_name = storage_.emplace_back(std::string("unmatched.").append(old_name));
    }
    Give(old_name, new_name);
  }

  std::deque<std::string> storage_;
  absl::flat_hash_set<std::string_view> taken_;
  absl::flat_hash_map<std::string_view, std::string_view> names_;
  absl::flat_hash_map<uint64_t, std::string_view> unhashed_;
};

}  // namespace

absl::StatusOr<std::string> RemapSamples(Profile& profile, const Rules& rules,
                                         const ModuleNames& module) {
  const ModuleNames names = ForSamples(module);
  const SampleRenaming renaming(profile, ModuleMatcher(rules, names));
  RETURN_IF_ERROR(profile.Rename(renaming));
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  RETURN_IF_ERROR(profile.Write({}, out));
  return std::string(bytes);
}

}  // namespace cxxremap::plugin
