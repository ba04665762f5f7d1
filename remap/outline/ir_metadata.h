// The source locations in a module's debug metadata, as an outline keeps them.

#ifndef REMAP_OUTLINE_IR_METADATA_H_
#define REMAP_OUTLINE_IR_METADATA_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "remap/outline/builder.h"
#include "remap/outline/ir_tokens.h"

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

// The text of the source file that the compiler knew by this path, or nothing.
using SourceReader = absl::FunctionRef<std::string(const std::string& path)>;

// The metadata of one module in textual IR. A node is named as in the text, "!12", and is read
// when it is first asked for.
class Metadata {
 public:
  Metadata(SourceReader read_source, bool keeps_discriminators, Builder& out)
      : read_source_(read_source), keeps_discriminators_(keeps_discriminators), out_(out) {}

  // Takes a line "!12 = ...", which must outlive this.
  void Define(llvm::StringRef line);

  // These add to the builder. An empty or unknown node gives 0.
  Id LocationOf(llvm::StringRef node);
  Id SubprogramOf(llvm::StringRef node) { return ScopeOf(node).subprogram; }

  std::vector<uint32_t> BranchWeights(llvm::StringRef node) const;

 private:
  struct Source {
    Id file = 0;
    std::unique_ptr<SourceText> text;
  };
  struct Scope {
    Id subprogram = 0;
    uint32_t name = 0;  // As Line::scope.
    const Source* source = nullptr;
    uint32_t discriminator = 0;
  };

  llvm::StringRef TextOf(llvm::StringRef node) const { return nodes_.lookup(node); }
  const Source* SourceOf(llvm::StringRef node);
  Scope ScopeOf(llvm::StringRef node);
  Id LineIn(const Scope& scope, uint32_t number);

  SourceReader read_source_;
  bool keeps_discriminators_;
  Builder& out_;
  llvm::StringMap<llvm::StringRef> nodes_;
  llvm::StringMap<Source> sources_;
  llvm::StringMap<Scope> scopes_;
  llvm::StringMap<Id> locations_;
};

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_IR_METADATA_H_
