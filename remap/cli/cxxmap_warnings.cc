#include "remap/cli/cxxmap_warnings.h"

#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "remap/cli/console.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

// Says where each name stands: "FILE:LINE" in a list, and "FILE" in anything else.
class Locations {
 public:
  Locations(const Input& file, const std::vector<std::string_view>& names) : file_(file.name()) {
    const absl::StatusOr<Input> text = file.AsText();
    if (!text.ok()) return;
    for (llvm::line_iterator line({text->bytes(), ""});
         lines_.size() < names.size() && !line.is_at_end(); ++line) {
      if (line->trim() == llvm::StringRef(names[lines_.size()])) {
        lines_.push_back(line.line_number());
      }
    }
    if (lines_.size() != names.size()) lines_.clear();
  }

  std::string Of(size_t position) const {
    return lines_.empty() ? file_ : file_ + ":" + std::to_string(lines_[position]);
  }

 private:
  std::string file_;
  std::vector<size_t> lines_;
};

}  // namespace

void WarnOfEquivalentNames(const Input& file, const std::vector<std::string_view>& names,
                           const Index& index) {
  const Locations locations(file, names);
  absl::flat_hash_map<std::string_view, std::string_view> earliest;  // Where there is a choice.
  for (size_t position = 0; position < names.size(); ++position) {
    const std::string_view name = names[position];
    if (!earliest.contains(name)) {
      const std::vector<std::string_view> candidates = index.Candidates(name);
      if (candidates.size() < 2) continue;
      // Functions that are local to different files are told apart by those.
      absl::flat_hash_map<std::string_view, std::string_view> by_file;
      for (const std::string_view each : candidates) {
        earliest[each] = by_file.try_emplace(ProfileName::Split(each).file, each).first->second;
      }
    }
    if (const std::string_view earlier = earliest[name]; earlier != name) {
      Warn(absl::StrFormat("%s: symbol %s is equivalent to earlier symbol %s",
                           locations.Of(position), name, earlier));
    }
  }
}

void WarnOfUnmatchedNames(const Input& file, const std::vector<std::string_view>& names,
                          const std::vector<std::string_view>& matches) {
  const Locations locations(file, names);
  for (size_t position = 0; position < names.size(); ++position) {
    if (!matches[position].empty()) continue;
    Warn(absl::StrFormat("%s: no new symbol matches old symbol %s", locations.Of(position),
                         names[position]));
  }
}

}  // namespace cxxremap
