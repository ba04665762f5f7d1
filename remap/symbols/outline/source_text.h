#ifndef REMAP_SYMBOLS_OUTLINE_SOURCE_TEXT_H_
#define REMAP_SYMBOLS_OUTLINE_SOURCE_TEXT_H_

#include <cstdint>
#include <string>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "remap/symbols/outline/outline.h"

namespace cxxremap::outline {

// Turns places in a source file into hashes that outlive edits elsewhere in it. Spacing and `//`
// comments do not count.
class SourceText {
 public:
  // The text is empty if the file cannot be read. Lines and columns then stand for themselves.
  explicit SourceText(std::string text);

  SourceText(const SourceText&) = delete;
  SourceText& operator=(const SourceText&) = delete;

  uint64_t digest() const { return digest_; }

  // Fills in `text` and `tokens`.
  void Describe(Line& line) const;

  // For Location::token. Both numbers start at 1.
  uint16_t TokenAt(uint32_t line, uint32_t column) const;

 private:
  llvm::StringRef TextOf(uint32_t line) const;

  std::string text_;
  uint64_t digest_;
  llvm::SmallVector<llvm::StringRef, 0> lines_;
};

}  // namespace cxxremap::outline

#endif  // REMAP_SYMBOLS_OUTLINE_SOURCE_TEXT_H_
