#ifndef REMAP_FORMATS_OPEN_H_
#define REMAP_FORMATS_OPEN_H_

// Recognises a profile or a list of names by its content, whatever its file is called, and opens a
// profile with the right adapter.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/support/input.h"

namespace cxxremap {

// A list of names or an order file has no magic number, so any text would pass for one. This looks
// at the entries, to catch a file that is something else, such as a script.
class SymbolCheck {
 public:
  // `text` is the result of Input::AsText().
  explicit SymbolCheck(Input text) : text_(std::move(text)) {}

  // `entry` must outlive this.
  void Add(std::string_view entry);

  // A quicker Add(), for an entry that starts with "_Z" and has no blank or comma.
  void AddMangled() { ++entries_; }

  // Says what the file is instead, if it is a script or most entries cannot be symbols.
  absl::Status Verdict() const;

  // "FILE:LINE: cause" for the first entry that cannot be a symbol. Empty if there is none.
  std::string FirstDoubt() const;

 private:
  Input text_;
  size_t entries_ = 0;
  size_t doubts_ = 0;
  std::string_view first_doubt_;
};

// Whether the file starts like a profile, sound or damaged. A plain list of names does not.
bool IsProfile(const Input& input);

// Reads and checks the whole file. A plain list of names is taken for an order file, so ask
// IsProfile() first where a list is a list. The profile keeps `input` alive.
absl::StatusOr<std::unique_ptr<Profile>> OpenProfile(const Input& input);

// A quicker OpenProfile(), for a profile that will only be added to another of the same build.
// Until FinishOpening() is called, it can only be merged, and its call targets may lack their
// names.
absl::StatusOr<std::unique_ptr<Profile>> OpenAddend(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_OPEN_H_
