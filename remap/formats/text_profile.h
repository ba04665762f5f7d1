#ifndef REMAP_FORMATS_TEXT_PROFILE_H_
#define REMAP_FORMATS_TEXT_PROFILE_H_

#include <string>
#include <string_view>
#include <vector>

#include "remap/formats/profile.h"
#include "remap/support/input.h"
#include "remap/support/status.h"

namespace cxxremap {

// For a kind of profile that has one format, and that text. `what` is such as "a BOLT profile".
inline absl::Status RequireText(const WriteOptions& options, std::string_view file,
                                std::string_view what) {
  const bool is_text = options.format == WriteOptions::Format::kAsRead ||
                       options.format == WriteOptions::Format::kText;
  if (is_text && !options.version) return absl::OkStatus();
  return FileError(
      file, std::string(what) + " has only one format; leave out --format and --profile-version");
}

// For a format without an end mark, where a cut in the last count leaves a smaller one.
inline void WarnIfCutInsideCount(const Input& text, std::vector<std::string>& warnings) {
  if (text.bytes().empty() || text.bytes().back() < '0' || text.bytes().back() > '9') return;
  warnings.push_back(text.name() +
                     ": may be cut short inside its last count, as the last line has no line end");
}

}  // namespace cxxremap

#endif  // REMAP_FORMATS_TEXT_PROFILE_H_
