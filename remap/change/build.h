// One side of a change, in terms that can be compared with the other side's.

#ifndef REMAP_CHANGE_BUILD_H_
#define REMAP_CHANGE_BUILD_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/names/pairing/pairing.h"
#include "remap/outline/outline.h"

namespace cxxremap::change {

using outline::Block;
using outline::Function;
using outline::Id;
using outline::Outline;
using pairing::Hash;
using pairing::HashOf;

// An outline, with numbers for its lines and symbols that the other side shares. The old side keeps
// its own ids. On the new side, what has a counterpart gets that one's id, and what is new gets a
// number beyond all of those.
struct Build {
  // Numbers it as the old side.
  explicit Build(const Outline& outline);

  // The position in `functions` of the one with this name and hash.
  uint32_t PositionOf(const Function& function) const {
    return positions.at({function.name, function.hash});
  }

  // A file is foreign if it belongs to a library that the other side does not use, as libc++'s
  // headers do after a move from libstdc++. Code that looks alike in two such libraries does so by
  // chance. A block is foreign if any of its code is.
  bool IsForeign(Id line) const { return file_is_foreign[outline.lines[line].file]; }
  bool IsForeign(const Function& function) const {
    return IsForeign(outline.subprograms[function.subprogram].line);
  }
  bool IsForeign(const Block& block) const;

  // A hash of all of a block's instructions, wherever in the source they came from.
  Hash ShapeOf(const Block& block) const;

  const Outline& outline;
  uint32_t clang_version = 0;  // The newest among its units.

  // One for each name and hash, as a profile has one record for each.
  std::vector<const Function*> functions;
  absl::flat_hash_map<std::pair<Id, uint64_t>, uint32_t> positions;

  std::vector<uint32_t> lines;         // By line.
  std::vector<uint32_t> symbols;       // By string.
  std::vector<bool> symbol_is_shared;  // By string: the other side has it too.
  std::vector<bool> line_is_intact;    // By line: the other side has it, with the same text.
  std::vector<bool>
      file_is_edited;  // By file: the other side has some of its lines in another text.
  std::vector<bool> file_is_foreign;  // By file.
};

// Where an instruction came from: its own place in the source, and that of each call at which it
// was inlined. A place is a line and a token on it. The hashes mean the same in both builds.
//
// Say that `main` inlined `Sort`, which inlined `Swap`. An instruction of `Swap` has three frames,
// and the middle one, for the call to `Swap`, has these hashes.
struct InlineStack {
  struct Frame {
    Hash place = 0;     // Of that call alone.
    Hash outwards = 0;  // With the call to `Sort` in `main`.
    Hash inwards = 0;   // With the instruction's place in `Swap`. Any caller of `Sort` has this.
    Hash instance = 0;  // As `inwards`, but different for `Sort<int>` and `Sort<long>`.
    bool is_foreign = false;
  };

  InlineStack(const Build& build, Id location);

  // A hash of all the frames, or 0 if the instruction's own line is unknown.
  Hash Whole() const { return complete && !frames.empty() ? frames.back().outwards : 0; }

  llvm::SmallVector<Frame, 8> frames;  // The outermost is first.
  bool complete = true;  // Otherwise the innermost line is unknown, and so is `inwards`.
  bool intact = true;    // None of its lines is new or edited.
};

}  // namespace cxxremap::change

#endif  // REMAP_CHANGE_BUILD_H_
