#include "remap/cli/profile_list.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "remap/names/rules/words.h"
#include "remap/support/input.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

// A spreadsheet quotes what it saves, and so does "Copy as path".
llvm::StringRef Unquoted(llvm::StringRef field) {
  field = field.trim();
  const bool is_quoted = field.size() > 1 && field.front() == '"' && field.back() == '"';
  return is_quoted ? field.drop_front().drop_back() : field;
}

}  // namespace

void ProfileList::Add(std::string_view path, uint64_t weight) {
  paths.emplace_back(path);
  weights.push_back(weight);
}

bool ProfileList::AddWeighted(std::string_view entry) {
  const auto [number, path] = llvm::StringRef(entry).split(',');
  uint64_t weight = 0;
  if (Unquoted(number).getAsInteger(10, weight) || weight == 0 || path.empty()) return false;
  Add(Unquoted(path), weight);
  return true;
}

absl::Status ProfileList::AddFile(const std::string& path) {
  ASSIGN_OR_RETURN(const Input file, Input::Read(path));
  ASSIGN_OR_RETURN(const Input text, file.AsText());
  const size_t before = paths.size();
  for (llvm::line_iterator lines({text.bytes(), ""}); !lines.is_at_end(); ++lines) {
    const llvm::StringRef line = lines->trim();
    if (line.empty() || line.starts_with("#")) continue;
    if (!AddWeighted(line)) Add(Unquoted(line), 1);
    if (paths.back() == "-" || llvm::sys::fs::exists(paths.back())) continue;
    return LineError(text.name(), lines.line_number(),
                     "there is no file " + Quoted(paths.back()) +
                         "; a line is a path, or a whole number from 1, a comma and a path");
  }
  return paths.size() > before ? absl::OkStatus() : FileError(text.name(), "lists no profile");
}

}  // namespace cxxremap
