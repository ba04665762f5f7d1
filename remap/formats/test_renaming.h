#ifndef REMAP_FORMATS_TEST_RENAMING_H_
#define REMAP_FORMATS_TEST_RENAMING_H_

// Lets a test of an adapter rename a profile without rules.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"

namespace cxxremap {

// For the tests of adapters: a renaming from a table.
class TestRenaming final : public Renaming {
 public:
  std::string_view NewName(std::string_view old_name) const override {
    const auto found = names.find(old_name);
    return found != names.end() ? found->second : old_name;
  }
  uint64_t NewHash(uint64_t old_hash) const override { return old_hash; }
  Linkage NewLinkage(std::string_view /*old_name*/) const override { return linkage; }
  std::vector<Alias> Aliases() const override { return aliases; }

  // Renames the profile, and returns its bytes.
  std::string Apply(absl::StatusOr<std::unique_ptr<Profile>> profile) const {
    return profile.value()->Rename(*this).ok() ? (*profile)->Encode({}).value() : "";
  }

  std::map<std::string_view, std::string_view> names;
  Linkage linkage = Linkage::kUnknown;
  std::vector<Alias> aliases;
};

}  // namespace cxxremap

#endif  // REMAP_FORMATS_TEST_RENAMING_H_
