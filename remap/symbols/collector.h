#ifndef REMAP_SYMBOLS_COLLECTOR_H_
#define REMAP_SYMBOLS_COLLECTOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/Support/Allocator.h"
#include "remap/formats/instr/sections.h"
#include "remap/names/name_map.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// Gathers what the parts of a build product say, each fact once. It copies the names.
class Collector {
 public:
  // Both return the copy. An empty file leaves the symbol bare.
  std::string_view AddName(std::string_view name);
  std::string_view AddName(std::string_view file, std::string_view symbol);

  void AddBodyHash(ProfileKind kind, std::string_view name, uint64_t hash);
  void AddRecord(InstrumentedRecord record);

  void AddLinked(LinkedSymbol symbol, bool may_be_internalized);

  void AddPlainFunction(std::string_view file, std::string_view name, std::string_view stand_in);

  // `name` is a result of AddName().
  void NoteDefiningFile(std::string_view name, std::string_view file);

  void NoteUnknownLinkage(std::string_view name) { symbols_.of_unknown_linkage.push_back(name); }
  void NoteLackOfInlined() { symbols_.lacks_inlined = true; }
  void NoteLevel(InstrumentationLevel level) { symbols_.level = level; }
  void NoteLayout(const instr::RawLayout& layout) { layout_ = &layout; }

  // Takes any text in which compilers name themselves, such as the section .comment.
  void NoteProducers(std::string_view text);

  void Warn(std::string_view file, std::string_view cause);

  Symbols Finish() &&;

 private:
  std::optional<unsigned> ClangVersion() const;

  Symbols symbols_;
  const instr::RawLayout* layout_ = nullptr;
  std::set<unsigned> named_clangs_;
  std::shared_ptr<llvm::BumpPtrAllocator> arena_ = std::make_shared<llvm::BumpPtrAllocator>();
  NameSet names_;
  absl::flat_hash_set<std::pair<std::string_view, uint64_t>> body_hashes_;
};

// "file;symbol", or the symbol alone if there is no file.
std::string InFile(std::string_view file, std::string_view symbol);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_COLLECTOR_H_
