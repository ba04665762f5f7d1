#ifndef REMAP_FORMATS_PROFILE_INDEX_H_
#define REMAP_FORMATS_PROFILE_INDEX_H_

// Reads single functions out of a large profile, for the plugin and the lazy readers.

#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "remap/formats/profile.h"

namespace cxxremap {

// A profile whose records are read only on request. Safe to share between threads.
class ProfileIndex {
 public:
  virtual ~ProfileIndex() = default;

  virtual ProfileKind kind() const = 0;
  virtual Convention convention() const = 0;

  // Whether the profile has this very spelling. Damage counts as yes, so that Read() reports it.
  virtual bool Has(std::string_view name) const = 0;

  // Visits the names that the profile stores as text, and not those that it has only as hashes.
  virtual absl::Status ForEachName(absl::FunctionRef<void(std::string_view)> visit) const = 0;

  // A profile with the records of these functions alone, none given twice. It is written with the
  // whole profile's summary, so that the compiler judges hotness as it would by that.
  virtual absl::StatusOr<std::unique_ptr<Profile>> Read(
      const std::vector<std::string_view>& names) const = 0;
};

}  // namespace cxxremap

#endif  // REMAP_FORMATS_PROFILE_INDEX_H_
