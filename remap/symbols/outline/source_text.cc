#include "remap/symbols/outline/source_text.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace cxxremap::outline {
namespace {

// Generated code may have a whole program on a line. Past this, a column stands for itself.
constexpr uint32_t kLongestLine = 1000;

bool IsInWord(char c) { return llvm::isAlnum(c) || c == '_'; }

// Takes a word, or one other character, off the front. Empty at the end of the line's code.
llvm::StringRef NextToken(llvm::StringRef& rest) {
  rest = rest.ltrim();
  if (rest.starts_with("//")) return "";
  const size_t size = std::max<size_t>(1, rest.take_while(IsInWord).size());
  const llvm::StringRef token = rest.take_front(size);
  rest = rest.substr(size);
  return token;
}

}  // namespace

SourceText::SourceText(std::string text)
    : text_(std::move(text)), digest_(text_.empty() ? 0 : llvm::xxh3_64bits(text_)) {
  if (!text_.empty()) llvm::StringRef(text_).split(lines_, '\n');
}

llvm::StringRef SourceText::TextOf(uint32_t line) const {
  return line - 1 < lines_.size() ? lines_[line - 1].take_front(kLongestLine) : "";
}

void SourceText::Describe(Line& line) const {
  llvm::StringRef rest = TextOf(line.number);
  line.text = rest.empty() ? line.number : 0;
  for (llvm::StringRef token; !(token = NextToken(rest)).empty();) {
    const uint64_t hash = llvm::xxh3_64bits(token);
    line.text = line.text * 31 + static_cast<uint32_t>(hash);
    line.tokens |= uint64_t{1} << (hash >> 58);
  }
}

uint16_t SourceText::TokenAt(uint32_t line, uint32_t column) const {
  const llvm::StringRef text = TextOf(line);
  if (column - 1 >= text.size()) return static_cast<uint16_t>(column);
  llvm::StringRef rest = text.substr(column - 1);
  const llvm::StringRef token = NextToken(rest);
  uint64_t hash = llvm::xxh3_64bits(token);
  rest = text.take_front(column - 1);
  for (llvm::StringRef earlier; !(earlier = NextToken(rest)).empty();) {
    if (earlier == token) ++hash;
  }
  return static_cast<uint16_t>(hash);
}

}  // namespace cxxremap::outline
