// The words of textual IR. LLVM's own parser reads only the syntax of its own release, and the
// user's clang may be years older or newer; the little that an outline needs has stayed the same.

#ifndef REMAP_OUTLINE_IR_TOKENS_H_
#define REMAP_OUTLINE_IR_TOKENS_H_

#include <cstdint>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace cxxremap::outline {

using Tokens = llvm::ArrayRef<llvm::StringRef>;

// A token is a word or a quoted string, with any of "@%!#" in front of it; or one other character.
llvm::SmallVector<llvm::StringRef, 32> Tokenize(llvm::StringRef text);

// The token after the first that is `key`, or after its colon if one follows. Empty without one.
llvm::StringRef After(Tokens tokens, llvm::StringRef key);

// A name or string without its sigil, quotes and escapes.
std::string Unquoted(llvm::StringRef token);

// A decimal, or the number of "!12". IR prints large ones as negative. 0 for anything else.
uint64_t NumberIn(llvm::StringRef token);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_IR_TOKENS_H_
