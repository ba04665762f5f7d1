// An outline as a sample profile sees a build: each function by itself, whether it was inlined or
// not, with its code at line offsets and discriminators.

#ifndef REMAP_ESTIMATE_SAMPLES_DEFINITIONS_H_
#define REMAP_ESTIMATE_SAMPLES_DEFINITIONS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/change/build.h"
#include "remap/formats/sample/samples.h"

namespace cxxremap::estimate {

using outline::Id;

// How a profile's discriminators relate to those of the outlines.
enum class Discriminators : uint8_t {
  kBase,           // The profile has base discriminators, which the IR has in a prefix code.
  kFlowSensitive,  // The low eight bits are the IR's, and the back end adds the rest.
  kUnknown,        // They are GCC's, or an outline has none. Only lines can be moved.
};

// The bits of a profile's discriminator that outlines do not explain. They stay as they are.
uint32_t OpaqueBits(Discriminators kind, uint32_t discriminator);

inline Location WithoutOpaqueBits(Discriminators kind, Location place) {
  return {place.line, place.discriminator - OpaqueBits(kind, place.discriminator)};
}

inline constexpr uint32_t kNoCode = UINT32_MAX;

// One instruction.
struct Code {
  Location place;  // Without OpaqueBits().
  Id line = 0;
  Id callee = 0;  // 0 unless it is a direct call.
  uint32_t block = 0;
  uint16_t token = 0;
  uint16_t opcode = 0;
  bool is_call = false;      // Of a function, and not of an intrinsic.
  bool takes_count = false;  // clang looks up no samples for a branch or an intrinsic.
};

struct Definition {
  // These give positions in `code`.
  llvm::ArrayRef<uint32_t> At(Location place) const;
  llvm::ArrayRef<uint32_t> OnLine(uint32_t offset) const;

  // The offset of line 0, which stands for code that the compiler merged or made up.
  uint32_t LineZero() const { return -first_line & kMaxLineOffset; }

  bool SharesUnitWith(const Definition& other) const;

  Id symbol = 0;
  Id line = 0;  // Of its declaration.
  uint32_t first_line = 0;
  std::vector<Code> code;
  std::vector<uint32_t> by_place;        // Positions in `code`.
  std::vector<pairing::Hash> lines;      // As features, in the numbers that both builds share.
  llvm::SmallVector<uint32_t, 1> units;  // In order.

  // Its graph. Null if the outline was not made for samples, and so shows it only after inlining.
  const outline::Function* function = nullptr;
};

// Whether the compile of the caller can inline the callee. If an outline does not tell, it can.
bool CanInline(const Definition& caller, const Definition& callee);

// The namesake that has most of a function's lines. Null if there are none.
const Definition* ClosestTo(const Definition* definition,
                            llvm::ArrayRef<const Definition*> namesakes);

// A symbol as a profile of this convention has it.
std::string_view Spelled(std::string_view symbol, Convention convention);

class Definitions {
 public:
  using List = llvm::ArrayRef<const Definition*>;

  // The build must outlive this.
  Definitions(const change::Build& build, Discriminators discriminators);
  Definitions(const Definitions&) = delete;
  Definitions& operator=(const Definitions&) = delete;

  const change::Build& build() const { return build_; }
  std::string_view SymbolOf(const Definition& definition) const {
    return build_.outline.strings[definition.symbol];
  }

  // A hash of its name without scopes, template arguments and parameters.
  uint32_t PlainNameOf(const Definition& definition) const {
    return build_.outline.lines[definition.line].scope;
  }

  // Static functions of several files may have one symbol, and so one name in a profile.
  List WithSymbol(Id symbol) const { return by_symbol_[symbol]; }
  List Named(const SampleName& name) const;

  // What a call goes to. Null if it is indirect, or the outline lacks the callee's body.
  const Definition* CalleeOf(const Definition& caller, const Code& call) const;

  // Whether any code calls this function or takes its address.
  bool IsUsed(const SampleName& name) const;

  // Whether a profile would give this symbol that name.
  bool IsNameOf(Id symbol, const SampleName& name) const;

 private:
  void AddCodeOf(const outline::Function& function);
  void Index(Definition& definition);

  const change::Build& build_;
  const Discriminators discriminators_;
  std::vector<Definition> definitions_;  // By subprogram.
  std::vector<llvm::SmallVector<const Definition*, 1>> by_symbol_;
  absl::flat_hash_map<uint64_t, llvm::SmallVector<const Definition*, 1>> by_name_;
  absl::flat_hash_set<uint64_t> used_;
  absl::flat_hash_set<pairing::Hash> inlined_code_;  // So that its copies are added only once.
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SAMPLES_DEFINITIONS_H_
