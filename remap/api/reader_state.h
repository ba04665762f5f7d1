#ifndef REMAP_API_READER_STATE_H_
#define REMAP_API_READER_STATE_H_

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "remap/api/lazy_profile.h"
#include "remap/support/status.h"

namespace cxxremap {

// What InstrReader and SampleReader share. `Records` is made from a ResolvedProfile: of the whole
// profile, or of the part that one name needs when it is first asked for.
template <typename Records>
class ReaderState {
 public:
  explicit ReaderState(std::unique_ptr<ResolvedProfile> whole)
      : whole_(std::in_place, std::move(whole)) {}
  ReaderState(std::unique_ptr<const ProfileIndex> index, const Rules& rules)
      : lazy_(std::in_place, std::move(index), rules) {}

  // Null if that part of the profile is damaged.
  const Records* For(std::string_view new_name) const {
    if (whole_) return &*whole_;
    const std::string key(new_name);
    {
      const std::lock_guard lock(mutex_);
      if (const auto known = parts_.find(key); known != parts_.end()) return &known->second;
    }
    absl::StatusOr<std::unique_ptr<ResolvedProfile>> part = lazy_->Read({{new_name}, {}});
    if (!part.ok()) return nullptr;
    const std::lock_guard lock(mutex_);
    return &parts_.try_emplace(key, *std::move(part)).first->second;
  }

 private:
  std::optional<Records> whole_;
  std::optional<LazyProfile> lazy_;
  mutable std::mutex mutex_;
  mutable absl::node_hash_map<std::string, Records> parts_;
};

}  // namespace cxxremap

#endif  // REMAP_API_READER_STATE_H_
