#ifndef REMAP_NAMES_INDEX_CLASS_MEMBER_H_
#define REMAP_NAMES_INDEX_CLASS_MEMBER_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "remap/names/itanium/equivalences.h"
#include "remap/names/itanium/fingerprint.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

// A name, taken apart to be compared with others of its equivalence class.
struct ClassMember {
  ClassMember(std::string_view full_name, uint32_t at, const Equivalences& rules);

  bool has_file() const { return parts.separator != '\0'; }

  std::string_view name;
  uint32_t position;  // Among its side's names.
  ProfileName parts;
  std::string_view uniq;
  std::string_view module_hash;
  bool cfi = false;
  bool base_name_only = false;
  bool unique_symbol = true;  // No other name on its side has this symbol.

  // Under the `path` rules. Zero without a file.
  Fingerprint path = kNoFingerprint;
  Fingerprint base_name = kNoFingerprint;
};

// Sets `unique_symbol` for all the names that one side has of an equivalence class.
void MarkUniqueSymbols(std::vector<ClassMember>& members);

// Whether both have a file, and those are the same under the rules.
bool SameFile(const ClassMember& a, const ClassMember& b);

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_CLASS_MEMBER_H_
