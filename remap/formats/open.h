#ifndef REMAP_FORMATS_OPEN_H_
#define REMAP_FORMATS_OPEN_H_

// Recognises a profile by its content, whatever its file is called.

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

// A list of names or an order file has no mark of its own, and any text would pass for one. This
// tells by its entries whether it is something else.
class SymbolCheck {
 public:
  // `text` is the result of Input::AsText().
  explicit SymbolCheck(Input text) : text_(std::move(text)) {}

  // `entry` must outlive this.
  void Add(std::string_view entry);

  // The same for one that starts with "_Z", and has no blank or comma.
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

// The same, without the work that is wasted on a profile that is only merged into its like. Until
// FinishOpening() it serves for that alone, and its call targets may lack their names.
absl::StatusOr<std::unique_ptr<Profile>> OpenAddend(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_OPEN_H_
