#ifndef REMAP_NAMES_RULES_WORDS_H_
#define REMAP_NAMES_RULES_WORDS_H_

// Splits a line of a rule file into words, and quotes words for rules and messages.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace cxxremap {

// The words of a line of a rule file, without quotes and comment.
absl::StatusOr<std::vector<std::string_view>> SplitWords(std::string_view line);

// A word as a rule file has to spell it.
std::string QuoteIfNeeded(std::string_view word);

// A word for a message: in single quotes, and cut short if it is long.
std::string Quoted(std::string_view word);

// The choice that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> Nearest(std::string_view word,
                                        const std::vector<std::string_view>& choices);

// "unknown WHAT 'word'; did you mean ...?"
absl::Status Unknown(const std::string& what, std::string_view word,
                     const std::vector<std::string_view>& choices);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_WORDS_H_
