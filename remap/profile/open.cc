#include "remap/profile/open.h"

#include <array>

#include "remap/io/status.h"
#include "remap/profile/instr/instr_profile.h"

namespace cxxremap {
namespace {

struct Format {
  bool (*recognises)(const Input&);
  absl::StatusOr<std::unique_ptr<Profile>> (*open)(const Input&);
};

// The first that recognises a file opens it.
constexpr std::array kFormats = {
    Format{IsInstrProfile, OpenInstrProfile},
};

const Format* Recognise(const Input& input) {
  for (const Format& format : kFormats) {
    if (format.recognises(input)) return &format;
  }
  return nullptr;
}

}  // namespace

bool IsProfile(const Input& input) { return Recognise(input) != nullptr; }

absl::StatusOr<std::unique_ptr<Profile>> OpenProfile(const Input& input) {
  if (input.bytes().empty()) return EmptyProfileError(input);
  if (const Format* format = Recognise(input)) return format->open(input);
  return FileError(input.name(), "not a profile in any format that cxxremap reads");
}

}  // namespace cxxremap
