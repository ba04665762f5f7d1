#include "remap/outline/outline_file.h"

#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"
#include "remap/support/bytes.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

constexpr std::string_view kMagic = "\xff\x01outline";

// Writer and Reader have the same methods, so that Layout describes the file once for both.
class Writer {
 public:
  template <typename Integer>
  void Number(Integer value, uint64_t /*end*/ = 0) {
    uint8_t encoded[10];
    bytes_.append(encoded, encoded + llvm::encodeULEB128(static_cast<uint64_t>(value), encoded));
  }

  // An id that is likely to be close to the last one, as the difference with its sign in bit 0.
  void Near(Id id, Id& last, uint64_t /*end*/) {
    Number(id >= last ? 2 * uint64_t{id - last} : 2 * uint64_t{last - id} - 1);
    last = id;
  }

  void Counter(uint32_t counter, uint64_t /*end*/) { Number(static_cast<uint32_t>(counter + 1)); }

  void Text(const std::string& text) {
    Number(text.size());
    bytes_ += text;
  }

  template <typename Item, typename Each>
  void List(const std::vector<Item>& items, Each each, size_t blanks = 0) {
    Number(items.size() - blanks);
    for (size_t i = blanks; i < items.size(); ++i) each(items[i]);
  }

  void Require(bool /*holds*/) {}

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : cursor_(bytes) {}

  template <typename Integer>
  void Number(Integer& value) {
    value = static_cast<Integer>(cursor_.Leb128(std::numeric_limits<Integer>::max()));
  }

  template <typename Integer>
  void Number(Integer& value, uint64_t end) {
    Require(end > 0);
    value = static_cast<Integer>(cursor_.Leb128(end - 1));
  }

  void Near(Id& id, Id& last, uint64_t end) {
    const uint64_t step = cursor_.Leb128(uint64_t{1} << 33);
    const uint64_t value = step % 2 == 0 ? last + step / 2 : last - (step + 1) / 2;
    Require(value < end);
    id = last = static_cast<Id>(value);
  }

  void Counter(uint32_t& counter, uint64_t end) {
    counter = static_cast<uint32_t>(cursor_.Leb128(end)) - 1;
  }

  void Text(std::string& text) { text = cursor_.Take(cursor_.Leb128()); }

  template <typename Item, typename Each>
  void List(std::vector<Item>& items, Each each, size_t /*blanks*/ = 0) {
    for (size_t left = cursor_.Leb128Count(); left > 0 && cursor_.ok(); --left) {
      each(items.emplace_back());
    }
  }

  void Require(bool holds) {
    if (!holds) cursor_.Fail();
  }

  bool done() const { return cursor_.done(); }

 private:
  Cursor cursor_;
};

// The order of the fields, and the range of each. A table refers only to those before it.
template <typename Stream>
class Layout {
 public:
  template <typename T>
  using Ref = std::conditional_t<std::is_same_v<Stream, Writer>, const T&, T&>;

  Layout(Stream& stream, Ref<Outline> outline, uint64_t version = kVersion)
      : io_(stream), outline_(outline), version_(version) {}

  void AllTables() {
    Table(outline_.strings, [&](Ref<std::string> text) { io_.Text(text); });
    Table(outline_.files, [&](Ref<File> file) {
      String(file.path);
      io_.Number(file.digest);
    });
    Table(outline_.lines, [&](Ref<Line> line) {
      io_.Number(line.file, outline_.files.size());
      Numbers(line.number, line.scope, line.text, line.tokens);
    });
    Table(outline_.subprograms, [&](Ref<Subprogram> subprogram) {
      io_.Near(subprogram.symbol, last_string_, outline_.strings.size());
      io_.Number(subprogram.line, outline_.lines.size());
    });
    Table(outline_.locations, [&](Ref<Location> location) {
      io_.Near(location.inlined_at, last_location_, outline_.locations.size() - 1);
      io_.Near(location.subprogram, last_subprogram_, outline_.subprograms.size());
      io_.Number(location.line, outline_.lines.size());
      io_.Number(location.token);
    });
    Table(outline_.functions, [&](Ref<Function> function) { OneFunction(function); });
    io_.List(outline_.units, [&](Ref<Unit> unit) { OneUnit(unit); });
  }

  void OneFunction(Ref<Function> function) {
    String(function.name);
    io_.Near(function.subprogram, last_subprogram_, outline_.subprograms.size());
    Numbers(function.hash, function.counters);
    size_t counters = 0;
    io_.List(function.blocks, [&](Ref<Block> block) {
      OneBlock(block);
      io_.Counter(block.counter, function.counters);
      counters += block.counter != kNoCounter ? 1 : 0;
    });
    io_.List(function.selects, [&](Ref<Select> select) {
      io_.Number(select.block, function.blocks.size());
      io_.Number(select.counter, function.counters);
      OneCondition(select.condition);
    });
    for (auto& sites : function.sites) {
      io_.List(sites, [&](Ref<Site> site) {
        io_.Number(site.block, function.blocks.size());
        Where(site.location);
      });
    }
    io_.Require(function.name != 0 && !function.blocks.empty());
    io_.Require(function.counters > 0 && function.counters <= counters + function.selects.size());
    for (const Block& block : function.blocks) {
      for (const Edge& edge : block.edges) {
        io_.Require(edge.target != 0 && edge.target < function.blocks.size());
      }
    }
  }

 private:
  template <typename Items, typename Each>
  void Table(Items& items, Each each) {
    io_.List(items, each, /*blanks=*/1);
  }

  template <typename... Integers>
  void Numbers(Integers&... values) {
    (io_.Number(values), ...);
  }

  void String(Ref<Id> id) { io_.Number(id, outline_.strings.size()); }
  void Strings(Ref<std::vector<Id>> ids) {
    io_.List(ids, [&](Ref<Id> id) { String(id); });
  }
  void Where(Ref<Id> id) { io_.Near(id, last_location_, outline_.locations.size()); }

  void OneCondition(Ref<Condition> condition) {
    Where(condition.location);
    Numbers(condition.test, condition.negated, condition.equality, condition.with_null);
    if (version_ == 1) return;
    Numbers(condition.expression, condition.fields);
    String(condition.symbol);
  }

  void OneBlock(Ref<Block> block) {
    io_.List(block.instructions, [&](Ref<Instruction> instruction) {
      Numbers(instruction.opcode, instruction.operands);
      Where(instruction.location);
      String(instruction.callee);
    });
    io_.List(block.edges,
             [&](Ref<Edge> edge) { Numbers(edge.target, edge.case_value, edge.expected_weight); });
    io_.Number(block.terminator, static_cast<uint64_t>(Terminator::kOther) + 1);
    if (block.terminator == Terminator::kBranch || block.terminator == Terminator::kInvoke) {
      io_.Require(block.edges.size() == 2);
    }
    if (block.terminator == Terminator::kBranch || block.terminator == Terminator::kSwitch) {
      OneCondition(block.condition);
    }
    if (version_ > 1) Strings(block.references);
  }

  void OneUnit(Ref<Unit> unit) {
    String(unit.source);
    Numbers(unit.command, unit.failed, unit.clang_version, unit.flags, unit.profiles_vtables);
    Id last = 0;
    io_.List(unit.inputs, [&](Ref<Id> id) { io_.Near(id, last, outline_.files.size()); });
    io_.List(unit.functions, [&](Ref<Id> id) {
      io_.Near(id, last, outline_.functions.size());
      io_.Require(id != 0);
    });
    Strings(unit.vtables);
    if (version_ == 1) return;
    io_.Number(unit.has_references);
    io_.List(unit.variables, [&](Ref<Variable> variable) {
      String(variable.symbol);
      Strings(variable.references);
    });
  }

  Stream& io_;
  Ref<Outline> outline_;
  const uint64_t version_;
  Id last_string_ = 0;
  Id last_subprogram_ = 0;
  Id last_location_ = 0;
};

// Version 1 kept the calls to llvm.dbg.* that clang made before release 19, which are no code.
void DropDebugIntrinsics(Outline& outline) {
  for (Function& function : outline.functions) {
    for (Block& block : function.blocks) {
      llvm::erase_if(block.instructions, [&](const Instruction& each) {
        return llvm::StringRef(outline.strings[each.callee]).starts_with("llvm.dbg.");
      });
    }
  }
}

absl::Status Refuse(const Input& input, const std::string& cause) {
  return FileError(input.name(), cause + "; make it again with `cxxremap outline`");
}

}  // namespace

bool IsOutline(std::string_view bytes) {
  return bytes.size() >= 2 && bytes.substr(0, kMagic.size()) == kMagic.substr(0, bytes.size());
}

absl::StatusOr<Tables> UnwrapTables(const Input& input) {
  if (!IsOutline(input.bytes())) return FileError(input.name(), "not an outline");
  Cursor header(input.bytes());
  header.Take(kMagic.size());
  const uint64_t version = header.Leb128();
  const uint64_t size = header.Leb128();
  const uint64_t compressed_size = header.Leb128();
  if (header.ok() && (version == 0 || version > kVersion)) {
    return Refuse(input, "an outline of version " + std::to_string(version) +
                             ", and this release reads 1 to " + std::to_string(kVersion));
  }
  const std::string_view compressed = header.Take(compressed_size);
  if (!header.ok()) return Refuse(input, "the outline is cut short");
  if (!header.AtEnd()) return Refuse(input, "the outline has other bytes after its end");
  std::optional<std::string> tables = Inflate(compressed, size);
  if (!tables) return Refuse(input, "the outline is damaged: its checksum or size is wrong");
  return Tables{version, *std::move(tables)};
}

absl::StatusOr<Outline> ReadOutline(const Input& input) {
  ASSIGN_OR_RETURN(const Tables tables, UnwrapTables(input));
  Outline outline;
  Reader reader(tables.bytes);
  Layout<Reader>(reader, outline, tables.version).AllTables();
  if (!reader.done())
    return Refuse(input, "the outline is damaged: its tables do not fit together");
  if (tables.version == 1) DropDebugIntrinsics(outline);
  return outline;
}

std::string EncodeOutline(const Outline& outline) {
  Writer writer;
  Layout<Writer>(writer, outline).AllTables();
  return WrapTables({kVersion, writer.bytes()});
}

std::string WrapTables(const Tables& tables) {
  llvm::SmallVector<uint8_t, 0> compressed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(tables.bytes), compressed);
  Writer header;
  for (const uint64_t number : {tables.version, tables.bytes.size(), compressed.size()})
    header.Number(number);
  return std::string(kMagic) + header.bytes() + llvm::toStringRef(compressed).str();
}

uint64_t Digest(const Function& function) {
  static const Outline kNoTables;  // A writer checks no range.
  Writer writer;
  Layout<Writer>(writer, kNoTables).OneFunction(function);
  return llvm::xxh3_64bits(writer.bytes());
}

}  // namespace cxxremap::outline
