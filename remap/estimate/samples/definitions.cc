#include "remap/estimate/samples/definitions.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/profile_name.h"
#include "remap/outline/builder.h"

namespace cxxremap::estimate {
namespace {

constexpr uint32_t kBaseBitsIfFlowSensitive = 0xff;

// These keep the time linear, whatever an outline claims.
constexpr size_t kMostNamesakes = 64;
constexpr size_t kDeepestStack = 32;

// As DILocation::getBaseDiscriminator(), which asks a process-wide option for the encoding.
uint32_t BaseOf(Discriminators kind, uint32_t encoded) {
  if (kind == Discriminators::kFlowSensitive) return encoded & kBaseBitsIfFlowSensitive;
  if (kind == Discriminators::kUnknown || (encoded & 1) != 0) return 0;
  const bool is_long = (encoded & 0x40) != 0;
  return (encoded >> 1 & 0x1f) | (is_long ? encoded >> 2 & 0xfe0 : 0);
}

// A hash of the name without a file, which only GCC writes, and without what ThinLTO adds.
uint64_t KeyOf(const SampleName& name) {
  if (name.text.empty()) return name.hash;
  return SampleName{llvm::StringRef(AfterFile(name.text)).split(kLlvmMarker).first}.Hash();
}

// A profile may or may not have kept ".__uniq.N".
std::array<uint64_t, 2> KeysOf(std::string_view symbol) {
  const uint64_t whole = KeyOf({symbol});
  const std::string_view bare = Spelled(symbol, Convention::kSamplesWithoutUniq);
  return {whole, bare.size() != symbol.size() ? KeyOf({bare}) : whole};
}

}  // namespace

uint32_t OpaqueBits(Discriminators kind, uint32_t discriminator) {
  if (kind == Discriminators::kBase) return 0;
  return kind == Discriminators::kUnknown ? discriminator
                                          : discriminator & ~kBaseBitsIfFlowSensitive;
}

llvm::ArrayRef<uint32_t> Definition::OnLine(uint32_t offset) const {
  const auto first =
      llvm::partition_point(by_place, [&](uint32_t i) { return code[i].place.line < offset; });
  const auto last = std::partition_point(first, by_place.end(),
                                         [&](uint32_t i) { return code[i].place.line == offset; });
  return llvm::ArrayRef(by_place).slice(first - by_place.begin(), last - first);
}

llvm::ArrayRef<uint32_t> Definition::At(Location place) const {
  const llvm::ArrayRef<uint32_t> on_line = OnLine(place.line);
  const auto* first =
      llvm::partition_point(on_line, [&](uint32_t i) { return code[i].place < place; });
  return {first, std::partition_point(first, on_line.end(),
                                      [&](uint32_t i) { return code[i].place == place; })};
}

bool Definition::SharesUnitWith(const Definition& other) const {
  if (other.units.size() < units.size()) return other.SharesUnitWith(*this);
  return llvm::any_of(units, [&](uint32_t unit) { return llvm::binary_search(other.units, unit); });
}

bool CanInline(const Definition& caller, const Definition& callee) {
  if (caller.function == nullptr || callee.function == nullptr) return true;
  return !callee.function->is_never_inlined && caller.SharesUnitWith(callee);
}

const Definition* ClosestTo(const Definition* definition,
                            llvm::ArrayRef<const Definition*> namesakes) {
  if (namesakes.empty()) return nullptr;
  const auto likeness = [&](const Definition* each) {
    return pairing::Likeness(definition->lines, each->lines);
  };
  return *std::max_element(namesakes.begin(), namesakes.end(),
                           [&](auto* a, auto* b) { return likeness(a) < likeness(b); });
}

std::string_view Spelled(std::string_view symbol, Convention convention) {
  if (convention != Convention::kSamplesWithoutUniq) return symbol;
  return symbol.substr(0, symbol.find(kUniqMarker));
}

Definitions::Definitions(const change::Build& build, Discriminators discriminators)
    : build_(build),
      discriminators_(discriminators),
      definitions_(build.outline.subprograms.size()),
      by_symbol_(build.outline.strings.size()) {
  const outline::Outline& outline = build.outline;
  for (auto [subprogram, definition] : llvm::zip(outline.subprograms, definitions_)) {
    definition.symbol = subprogram.symbol;
    definition.line = subprogram.line;
    definition.first_line = outline.lines[subprogram.line].number;
  }
  for (const auto [position, unit] : llvm::enumerate(outline.units)) {
    for (const Id id : unit.functions)
      definitions_[outline.functions[id].subprogram].units.push_back(position);
  }
  std::vector<bool> is_used(outline.strings.size());
  for (const outline::Function& function : llvm::drop_begin(outline.functions)) {
    AddCodeOf(function);
    for (const outline::Block& block : function.blocks) {
      for (const outline::Instruction& each : block.instructions) is_used[each.callee] = true;
      for (const Id reference : block.references) is_used[reference] = true;
    }
  }
  for (const outline::Unit& unit : outline.units) {
    for (const outline::Variable& variable : unit.variables) {
      for (const Id reference : variable.references) is_used[reference] = true;
    }
  }
  inlined_code_ = {};
  for (Id id = 1; id < is_used.size(); ++id) {
    if (!is_used[id]) continue;
    for (const uint64_t key : KeysOf(outline.strings[id])) used_.insert(key);
  }
  for (Definition& definition : definitions_) {
    if (definition.symbol != 0 && (!definition.code.empty() || !definition.units.empty()))
      Index(definition);
  }
}

// Where the outline shows inlined code, each frame around it is a call in that frame's function.
void Definitions::AddCodeOf(const outline::Function& function) {
  const outline::Outline& outline = build_.outline;
  Definition& own = definitions_[function.subprogram];
  if (own.function != nullptr) return;
  if (function.IsForSamples()) own.function = &function;
  const uint16_t call = outline::ShortHash("call");
  for (const auto [number, block] : llvm::enumerate(function.blocks)) {
    for (const outline::Instruction& each : block.instructions) {
      const bool is_intrinsic = llvm::StringRef(outline.strings[each.callee]).starts_with("llvm.");
      const bool is_branch =
          &each == &block.instructions.back() && block.terminator == outline::Terminator::kBranch;
      Code code;
      code.block = number;
      code.opcode = each.opcode;
      code.is_call = each.opcode == call && !is_intrinsic;
      code.callee = code.is_call ? each.callee : 0;
      code.takes_count = !is_intrinsic && !is_branch;
      for (Id id = each.location, depth = 0; id != 0 && depth < kDeepestStack; ++depth) {
        const outline::Location& at = outline.locations[id];
        Definition& owner = definitions_[at.subprogram];
        code.line = at.line;
        code.token = at.token;
        code.place = {(outline.lines[at.line].number - owner.first_line) & kMaxLineOffset,
                      BaseOf(discriminators_, at.discriminator)};
        const auto is_new = [&] {
          return inlined_code_
              .insert(pairing::HashOf(at.subprogram, at.line, at.token, code.opcode, code.callee))
              .second;
        };
        if (function.IsForSamples() ? &owner == &own && at.inlined_at == 0 : is_new())
          owner.code.push_back(code);
        code.opcode = call;
        code.callee = owner.symbol;
        code.is_call = code.takes_count = true;
        id = at.inlined_at;
      }
    }
  }
}

void Definitions::Index(Definition& definition) {
  const std::vector<Code>& code = definition.code;
  definition.by_place.resize(code.size());
  std::iota(definition.by_place.begin(), definition.by_place.end(), 0);
  llvm::sort(definition.by_place, [&](uint32_t a, uint32_t b) {
    return std::pair(code[a].place, a) < std::pair(code[b].place, b);
  });
  std::vector<pairing::Hash> lines = {build_.lines[definition.line]};
  for (const Code& each : code) lines.push_back(build_.lines[each.line]);
  llvm::erase(lines, 0);
  definition.lines = pairing::AsFeatures(std::move(lines));

  const auto add_to = [&](auto& namesakes) {
    if (namesakes.size() < kMostNamesakes && !llvm::is_contained(namesakes, &definition))
      namesakes.push_back(&definition);
  };
  add_to(by_symbol_[definition.symbol]);
  for (const uint64_t key : KeysOf(SymbolOf(definition))) add_to(by_name_[key]);
}

Definitions::List Definitions::Named(const SampleName& name) const {
  const auto found = by_name_.find(KeyOf(name));
  return found != by_name_.end() ? List(found->second) : List();
}

const Definition* Definitions::CalleeOf(const Definition& caller, const Code& call) const {
  const List namesakes = WithSymbol(call.callee);
  if (namesakes.size() > 1) {
    for (const Definition* each : namesakes) {
      if (each->SharesUnitWith(caller)) return each;
    }
  }
  return namesakes.empty() ? nullptr : namesakes.front();
}

bool Definitions::IsUsed(const SampleName& name) const { return used_.contains(KeyOf(name)); }

bool Definitions::IsNameOf(Id symbol, const SampleName& name) const {
  const std::string& text = build_.outline.strings[symbol];
  return symbol != 0 && (text == name.text || llvm::is_contained(KeysOf(text), KeyOf(name)));
}

}  // namespace cxxremap::estimate
