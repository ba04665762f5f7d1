// The bytes of each entry of an outline's tables. outline_file.h says how they make a file.

#ifndef REMAP_OUTLINE_LAYOUT_H_
#define REMAP_OUTLINE_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "llvm/Support/LEB128.h"
#include "remap/outline/outline.h"
#include "remap/outline/outline_file.h"
#include "remap/support/bytes.h"

namespace cxxremap::outline {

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
  void List(const std::vector<Item>& items, Each each) {
    Number(items.size());
    for (const Item& item : items) each(item);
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
  void List(std::vector<Item>& items, Each each) {
    for (size_t left = Count(); left > 0 && ok(); --left) each(items.emplace_back());
  }

  void Require(bool holds) {
    if (!holds) cursor_.Fail();
  }

  size_t Count() { return cursor_.Leb128Count(); }
  bool ok() const { return cursor_.ok(); }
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

  Layout(Stream& stream, const TableSizes& sizes, uint64_t version = kVersion)
      : io_(stream), sizes_(sizes), version_(version) {}

  void Entry(Ref<std::string> text, Id /*id*/) { io_.Text(text); }

  void Entry(Ref<File> file, Id /*id*/) {
    String(file.path);
    io_.Number(file.digest);
  }

  void Entry(Ref<Line> line, Id /*id*/) {
    io_.Number(line.file, SizeOf<File>());
    Numbers(line.number, line.scope, line.text, line.tokens);
  }

  void Entry(Ref<Subprogram> subprogram, Id /*id*/) {
    io_.Near(subprogram.symbol, last_string_, SizeOf<std::string>());
    io_.Number(subprogram.line, SizeOf<Line>());
  }

  void Entry(Ref<Location> location, Id id) {
    io_.Near(location.inlined_at, last_location_, id);
    io_.Near(location.subprogram, last_subprogram_, SizeOf<Subprogram>());
    io_.Number(location.line, SizeOf<Line>());
    io_.Number(location.token);
    if (version_ > 2) io_.Number(location.discriminator);
  }

  void Entry(Ref<Function> function, Id /*id*/) {
    String(function.name);
    io_.Near(function.subprogram, last_subprogram_, SizeOf<Subprogram>());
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
    if (function.IsForSamples()) {
      io_.Number(function.is_never_inlined);
      io_.Number(function.is_cold_without_samples);
    }
    io_.Require(function.name != 0 && !function.blocks.empty());
    io_.Require(function.counters > 0 || version_ > 2);
    io_.Require(function.counters <= counters + function.selects.size());
    for (const Block& block : function.blocks) {
      for (const Edge& edge : block.edges) {
        io_.Require(edge.target != 0 && edge.target < function.blocks.size());
      }
    }
  }

  void Entry(Ref<Unit> unit, Id /*id*/) {
    String(unit.source);
    Numbers(unit.command, unit.failed, unit.clang_version, unit.flags, unit.profiles_vtables);
    Id last = 0;
    io_.List(unit.inputs, [&](Ref<Id> id) { io_.Near(id, last, SizeOf<File>()); });
    io_.List(unit.functions, [&](Ref<Id> id) {
      io_.Near(id, last, SizeOf<Function>());
      io_.Require(id != 0);
    });
    Strings(unit.vtables);
    if (version_ == 1) return;
    io_.Number(unit.has_references);
    io_.List(unit.variables, [&](Ref<Variable> variable) {
      String(variable.symbol);
      Strings(variable.references);
    });
    if (version_ == 2) return;
    io_.Number(unit.ir_digest);
  }

  void Entry(Ref<Bucket> bucket, Id /*id*/) {
    io_.List(bucket.items, [&](Ref<Bucket::Item> item) { Numbers(item.key, item.id); });
  }

 private:
  template <typename Item>
  uint64_t SizeOf() const {
    return sizes_[kTableOf<Item>];
  }

  template <typename... Integers>
  void Numbers(Integers&... values) {
    (io_.Number(values), ...);
  }

  void String(Ref<Id> id) { io_.Number(id, SizeOf<std::string>()); }
  void Strings(Ref<std::vector<Id>> ids) {
    io_.List(ids, [&](Ref<Id> id) { String(id); });
  }
  void Where(Ref<Id> id) { io_.Near(id, last_location_, SizeOf<Location>()); }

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

  Stream& io_;
  const TableSizes& sizes_;
  const uint64_t version_;
  Id last_string_ = 0;
  Id last_subprogram_ = 0;
  Id last_location_ = 0;
};

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_LAYOUT_H_
