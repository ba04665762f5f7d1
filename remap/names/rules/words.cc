#include "remap/names/rules/words.h"

#include <algorithm>

#include "absl/status/status.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cxxremap {
namespace {

constexpr std::string_view kTypographicQuote = "\xE2\x80\x9C";

// The size of the blank that `text` starts with, or zero. Rules get pasted from web pages, so
// Unicode's spaces count.
size_t BlankSize(llvm::StringRef text) {
  if (llvm::isSpace(text[0])) return 1;
  if (llvm::isASCII(text[0])) return 0;
  const llvm::StringRef three = text.take_front(3);
  if (three >= "\xE2\x80\x80" && three <= "\xE2\x80\x8B") return 3;
  for (const llvm::StringRef blank : {"\xC2\xA0", "\xE2\x80\xAF", "\xE3\x80\x80"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

bool EndsWord(llvm::StringRef rest) {
  return rest.empty() || rest[0] == '#' || BlankSize(rest) > 0;
}

}  // namespace

absl::StatusOr<std::vector<std::string_view>> SplitWords(std::string_view line) {
  std::vector<std::string_view> words;
  for (llvm::StringRef rest = line; !rest.empty() && rest[0] != '#';) {
    if (const size_t blank = BlankSize(rest)) {
      rest = rest.drop_front(blank);
    } else if (rest.starts_with(kTypographicQuote)) {
      return absl::InvalidArgumentError("a typographic quote in " + Quoted(rest) + "; write \"");
    } else if (rest[0] == '"') {
      const size_t close = rest.find('"', 1);
      if (close == llvm::StringRef::npos) {
        return absl::InvalidArgumentError("no closing quote in " + Quoted(rest));
      }
      if (!EndsWord(rest.drop_front(close + 1))) {
        return absl::InvalidArgumentError("quotes go around a whole operand: " + Quoted(rest));
      }
      words.push_back(rest.slice(1, close));
      rest = rest.drop_front(close + 1);
    } else {
      size_t size = 1;
      while (!EndsWord(rest.drop_front(size))) ++size;
      words.push_back(rest.take_front(size));
      rest = rest.drop_front(size);
    }
  }
  return words;
}

std::string QuoteIfNeeded(std::string_view word) {
  bool plain = !word.empty() && !llvm::StringRef(word).starts_with(kTypographicQuote);
  for (size_t i = 0; plain && i < word.size(); ++i) plain = !EndsWord(word.substr(i));
  return plain ? std::string(word) : '"' + std::string(word) + '"';
}

std::string Quoted(std::string_view word) {
  constexpr size_t kMaxShown = 200;
  return "'" + std::string(word.substr(0, kMaxShown)) + (word.size() > kMaxShown ? "...'" : "'");
}

std::optional<std::string_view> Nearest(std::string_view word,
                                        const std::vector<std::string_view>& choices) {
  constexpr size_t kMaxCompared = 256;
  std::optional<std::string_view> nearest;
  if (word.size() > kMaxCompared) return nearest;
  unsigned allowed = std::clamp<size_t>(word.size() / 3, 2, 8);
  for (const std::string_view choice : choices) {
    const unsigned distance =
        llvm::StringRef(word).edit_distance_insensitive(choice, true, allowed);
    if (distance >= std::max(word.size(), choice.size())) continue;
    if (distance < allowed || (distance == allowed && (!nearest || choice < *nearest))) {
      nearest = choice;
      allowed = distance;
    }
  }
  return nearest;
}

absl::Status Unknown(const std::string& what, std::string_view word,
                     const std::vector<std::string_view>& choices) {
  const std::optional<std::string_view> near = Nearest(word, choices);
  return absl::InvalidArgumentError("unknown " + what + " " + Quoted(word) +
                                    (near ? "; did you mean " + Quoted(*near) + "?"
                                          : "; expected one of: " + llvm::join(choices, ", ")));
}

}  // namespace cxxremap
