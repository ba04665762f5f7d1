#ifndef REMAP_FORMATS_TEXT_PROFILE_H_
#define REMAP_FORMATS_TEXT_PROFILE_H_

// Checks that the adapters of text formats share.

#include <string>
#include <string_view>
#include <vector>

#include "remap/formats/profile.h"
#include "remap/support/input.h"
#include "remap/support/status.h"

namespace cxxremap {

// Fails if the options ask for anything but text, for a kind of profile that has no other format.
// `what` names the kind, as in "a BOLT profile".
inline absl::Status RequireText(const WriteOptions& options, std::string_view file,
                                std::string_view what) {
  const bool is_text = options.format == WriteOptions::Format::kAsRead ||
                       options.format == WriteOptions::Format::kText;
  if (is_text && !options.version) return absl::OkStatus();
  return FileError(
      file, std::string(what) + " has only one format; leave out --format and --profile-version");
}

// Warns if the file may have been cut short inside its last number. In a format with no end mark,
// "1234" cut to "12" would still parse.
inline void WarnIfCutInsideCount(const Input& text, std::vector<std::string>& warnings) {
  if (text.bytes().empty() || text.bytes().back() < '0' || text.bytes().back() > '9') return;
  warnings.push_back(text.name() +
                     ": may be cut short inside its last count, as the last line has no line end");
}

}  // namespace cxxremap

#endif  // REMAP_FORMATS_TEXT_PROFILE_H_
