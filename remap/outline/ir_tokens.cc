#include "remap/outline/ir_tokens.h"

#include <algorithm>
#include <cctype>

#include "llvm/ADT/StringExtras.h"

namespace cxxremap::outline {
namespace {

bool IsSigil(char c) { return c == '@' || c == '%' || c == '!' || c == '#'; }

bool IsInWord(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || c == '-' ||
         c == '$';
}

}  // namespace

llvm::SmallVector<llvm::StringRef, 32> Tokenize(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef, 32> tokens;
  const char* const end = text.end();
  for (const char* next = text.begin(); next != end;) {
    const char* const start = next++;
    if (*start == ' ' || *start == '\n') continue;
    const char* word = IsSigil(*start) ? next : start;
    if (word != end && *word == '"') {
      next = std::find(word + 1, end, '"');  // One inside is written \22.
      if (next != end) ++next;
    } else {
      while (word != end && IsInWord(*word)) next = ++word;
    }
    tokens.emplace_back(start, next - start);
  }
  return tokens;
}

llvm::StringRef After(Tokens tokens, llvm::StringRef key) {
  const auto* next = std::find(tokens.begin(), tokens.end(), key);
  if (next != tokens.end()) ++next;
  if (next != tokens.end() && *next == ":") ++next;
  return next != tokens.end() ? *next : "";
}

std::string Unquoted(llvm::StringRef token) {
  if (!token.empty() && IsSigil(token.front())) token = token.drop_front();
  if (!token.consume_front("\"")) return token.str();
  token.consume_back("\"");
  std::string text;
  while (!token.empty()) {
    if (token.consume_front("\\\\")) {
      text += '\\';
    } else if (token.front() == '\\' && token.size() >= 3) {
      text += static_cast<char>(llvm::hexDigitValue(token[1]) * 16 + llvm::hexDigitValue(token[2]));
      token = token.drop_front(3);
    } else {
      text += token.front();
      token = token.drop_front();
    }
  }
  return text;
}

uint64_t NumberIn(llvm::StringRef token) {
  token.consume_front("!");
  int64_t value = 0;
  return token.getAsInteger(10, value) ? 0 : static_cast<uint64_t>(value);
}

}  // namespace cxxremap::outline
