#include "remap/symbols/object_names.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "llvm/Object/COFF.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/ObjectFile.h"
#include "remap/names/index/lookup_name.h"
#include "remap/names/profile_name.h"
#include "remap/support/llvm_error.h"
#include "remap/support/status.h"
#include "remap/symbols/debug_info.h"
#include "remap/symbols/instrumentation.h"

namespace cxxremap {
namespace {

// What an ELF, Mach-O or COFF file defines. The object must outlive the views.
struct SymbolTable {
  struct Symbol {
    std::string_view name;  // Without the platform's underscore, or a version.
    uint64_t address = 0;
    bool is_function = false;
    bool is_static = false;  // Neither global nor merely hidden, as far as the table says.
    bool is_local = false;   // Static, or hidden and so made local by a linker.
    bool is_hidden = false;
    size_t source = 0;  // Its place in `sources`.
  };

  static absl::StatusOr<SymbolTable> Read(const llvm::object::ObjectFile& object,
                                          std::string_view file);

  std::vector<Symbol> symbols;

  // ELF groups local symbols under their file's base name. The first group is of all the others.
  std::vector<std::string_view> sources = {""};

  // The table is gone, so `symbols` has only what a shared library exports.
  bool stripped = false;
};

using llvm::object::ObjectFile;
using llvm::object::SymbolRef;

// The name as the compiler knows it, or nothing for a label of the assembler or the linker.
llvm::StringRef SourceName(const ObjectFile& object, llvm::StringRef name) {
  if (object.isMachO()) {
    if (name.ends_with("]")) return name;  // An Objective-C method.
    return name.consume_front("_") && !name.starts_with("_mh_") ? name : "";
  }
  if (name.starts_with(".") || name.starts_with("$") || name.starts_with("@")) return "";
  if (object.isELF()) return name.split('@').first;
  if (object.isCOFF() && object.getArch() == llvm::Triple::x86) name.consume_front("_");
  return name;
}

absl::Status Add(const ObjectFile& object, const SymbolRef& symbol, std::string_view file,
                 SymbolTable& table) {
  ASSIGN_OR_RETURN(const uint32_t flags, FromLlvm(symbol.getFlags(), file));
  ASSIGN_OR_RETURN(const SymbolRef::Type type, FromLlvm(symbol.getType(), file));
  ASSIGN_OR_RETURN(const llvm::StringRef spelled, FromLlvm(symbol.getName(), file));
  if (type == SymbolRef::ST_File && object.isELF()) table.sources.emplace_back(spelled);
  if ((flags & (SymbolRef::SF_Undefined | SymbolRef::SF_FormatSpecific)) != 0) {
    return absl::OkStatus();
  }
  const llvm::StringRef name = SourceName(object, spelled);
  // GNU ld makes hidden symbols local, and lists them under a file with no name.
  const bool was_hidden = table.sources.size() > 1 && table.sources.back().empty();
  const bool is_local = (flags & (SymbolRef::SF_Global | SymbolRef::SF_Hidden)) == 0;
  const bool is_global = (flags & SymbolRef::SF_Global) != 0;
  const bool is_static = is_local && !was_hidden;
  if (name.empty() || (is_local && type == SymbolRef::ST_Unknown)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const uint64_t address, FromLlvm(symbol.getAddress(), file));
  table.symbols.push_back({name, address, type == SymbolRef::ST_Function, is_static, !is_global,
                           (flags & SymbolRef::SF_Hidden) != 0,
                           is_global ? 0 : table.sources.size() - 1});
  return absl::OkStatus();
}

bool HasInterpreter(const ObjectFile& object) {
  return llvm::any_of(object.sections(), [](const llvm::object::SectionRef& section) {
    return llvm::expectedToOptional(section.getName()) == llvm::StringRef(".interp");
  });
}

absl::Status AddExports(const ObjectFile& object, std::string_view file, SymbolTable& table) {
  if (const auto* elf = llvm::dyn_cast<llvm::object::ELFObjectFileBase>(&object)) {
    if (HasInterpreter(object)) return absl::OkStatus();  // An executable exports next to nothing.
    for (const SymbolRef& symbol : elf->getDynamicSymbolIterators()) {
      RETURN_IF_ERROR(Add(object, symbol, file, table));
    }
  } else if (const auto* coff = llvm::dyn_cast<llvm::object::COFFObjectFile>(&object)) {
    for (const llvm::object::ExportDirectoryEntryRef& entry : coff->export_directories()) {
      llvm::StringRef name;
      RETURN_IF_ERROR(FromLlvm(entry.getSymbolName(name), file));
      if (!name.empty()) table.symbols.push_back({name});
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<SymbolTable> SymbolTable::Read(const ObjectFile& object, std::string_view file) {
  SymbolTable table;
  for (const SymbolRef& symbol : object.symbols())
    RETURN_IF_ERROR(Add(object, symbol, file, table));
  table.stripped = table.symbols.empty() && !object.isRelocatableObject();
  if (table.stripped) RETURN_IF_ERROR(AddExports(object, file, table));
  return table;
}

using FileAndSymbol = std::pair<std::string_view, std::string_view>;

// The symbol as debug info has it: without what the optimiser or the linker appended.
std::string_view SourceSymbol(std::string_view name) {
  const size_t uniq = name.find(kUniqMarker);
  return name.substr(0, name.find('.', uniq == name.npos ? 1 : uniq + kUniqMarker.size()));
}

// Tells which source file a symbol is local to. The symbol table cannot: it has only base names,
// linkers make hidden symbols local, and ThinLTO makes local ones global.
class LocalFiles {
 public:
  LocalFiles(const SymbolTable& table, const DebugInfo& debug, bool may_be_internalized)
      : debug_(debug), may_be_internalized_(may_be_internalized) {
    for (const DebugFunction& function : debug.functions()) {
      if (function.linkage == Linkage::kUnknown) continue;
      const bool local = function.linkage == Linkage::kLocal;
      described_.insert(function.symbol);
      if (local) locals_.emplace(function.file, function.symbol);
      if (!local) described_external_.insert(function.symbol);
    }
    externals_ = described_external_;
    for (const SymbolTable::Symbol& symbol : table.symbols) {
      if (!symbol.is_static) externals_.insert(symbol.name);
    }
    FindSourceFiles(table);
  }

  // Empty if the symbol is external, or its file unknown.
  std::string_view FileOf(const SymbolTable::Symbol& symbol) const {
    const std::string_view source_symbol = SourceSymbol(symbol.name);
    const std::string_view file =
        symbol.is_function ? debug_.FileAt(symbol.address) : source_files_[symbol.source];
    if (locals_.contains({file, source_symbol})) return file;
    // A linker that folds identical code leaves a function at an address in another file.
    if (locals_.contains({source_files_[symbol.source], source_symbol})) {
      return source_files_[symbol.source];
    }
    const bool undescribed =
        !described_.contains(source_symbol) && !externals_.contains(source_symbol);
    const bool internalized =
        may_be_internalized_ && MangledLinkage(source_symbol) == Linkage::kExternal;
    return symbol.is_static && undescribed && !internalized ? file : "";
  }

  // Takes the result of FileOf().
  bool KnowsLinkage(const SymbolTable::Symbol& symbol, std::string_view file) const {
    if (!file.empty())
      return !may_be_internalized_ || described_.contains(SourceSymbol(symbol.name));
    if (!Suffixes::Parse(ProfileName::Split(symbol.name).suffixes).module_hash.empty())
      return false;
    return !symbol.is_static || described_external_.contains(SourceSymbol(symbol.name));
  }

 private:
  // A group of static symbols is from the one unit with its base name, or else from the unit that
  // holds its functions.
  void FindSourceFiles(const SymbolTable& table) {
    absl::flat_hash_map<std::string_view, std::string_view> by_base_name;
    for (const std::string_view file : debug_.files()) {
      const auto [entry, added] = by_base_name.emplace(BaseName(file), file);
      if (entry->second != file) entry->second = {};
    }
    for (const std::string_view source : table.sources) {
      source_files_.push_back(by_base_name[BaseName(source)]);
    }
    if (table.sources.size() == 1 && debug_.files().size() == 1) {
      source_files_[0] = debug_.files()[0];
    }
    for (const SymbolTable::Symbol& symbol : table.symbols) {
      if (symbol.source == 0 || !symbol.is_function || !source_files_[symbol.source].empty()) {
        continue;
      }
      const std::string_view file = debug_.FileAt(symbol.address);
      if (BaseName(file) == BaseName(table.sources[symbol.source])) {
        source_files_[symbol.source] = file;
      }
    }
  }

  const DebugInfo& debug_;
  bool may_be_internalized_;
  absl::flat_hash_set<FileAndSymbol> locals_;
  absl::flat_hash_set<std::string_view> externals_;
  absl::flat_hash_set<std::string_view> described_;
  absl::flat_hash_set<std::string_view> described_external_;
  std::vector<std::string_view> source_files_;
};

// Adds each function once, though several parts of the object name it and not all know its file.
class Functions {
 public:
  explicit Functions(Collector& out) : out_(out) {}

  std::string_view AddSymbol(std::string_view file, std::string_view name) {
    const std::string_view spelled = out_.AddName(file, name);
    const std::string_view symbol = SourceSymbol(name);
    const bool is_part = !Suffixes::Parse(name.substr(symbol.size())).identity.empty();
    if (!is_part && added_.emplace(file, symbol).second) spellings_[symbol].push_back(spelled);
    return spelled;
  }

  void AddUnlessPresent(std::string_view file, std::string_view symbol) {
    if (!added_.contains({file, symbol})) AddSymbol(file, symbol);
  }

  // Returns every name that the symbol has been added under.
  std::vector<std::string_view> AddUnlessInAnyFile(std::string_view symbol) {
    if (!spellings_.contains(symbol)) out_.NoteUnknownLinkage(AddSymbol("", symbol));
    return spellings_[symbol];
  }

 private:
  Collector& out_;
  absl::flat_hash_set<FileAndSymbol> added_;
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> spellings_;
};

// Finds the included file that defines a local function of GCC's. The debug information may have
// only the function's plain name, so a symbol is looked up by that.
class IncludedFiles {
 public:
  explicit IncludedFiles(const DebugInfo& debug) {
    for (const DebugFunction& function : debug.functions()) {
      if (function.defining_file.empty()) continue;
      const std::string_view name = function.short_name.substr(0, function.short_name.find('<'));
      const std::string_view file =
          IsIncluded(function) ? function.defining_file : std::string_view();
      const auto entry = files_.try_emplace({function.file, name}, file).first;
      if (entry->second != file) entry->second = {};  // Overloads in several files.
    }
  }

  static bool IsIncluded(const DebugFunction& function) {
    return BaseName(function.defining_file) != BaseName(function.file);
  }

  // Empty if it is the source itself, or unknown.
  std::string_view Of(std::string_view source, std::string_view symbol) const {
    if (files_.empty() || source.empty()) return {};
    const std::string name = PlainNameOf(SourceSymbol(symbol));
    const auto found = files_.find(FileAndSymbol(source, name));
    return found != files_.end() ? found->second : std::string_view();
  }

 private:
  absl::flat_hash_map<FileAndSymbol, std::string_view> files_;
};

// Whether a hidden symbol ends up local is the linker's choice.
Linkage BindingOf(const SymbolTable::Symbol& symbol) {
  if (symbol.is_local) return Linkage::kLocal;
  return symbol.is_hidden ? Linkage::kUnknown : Linkage::kExternal;
}

absl::Status CheckUsable(const SymbolTable& table, const DebugInfo& debug, std::string_view file,
                         Collector& out) {
  if (!debug.problem().empty()) {
    out.Warn(file, "some of its debug info cannot be read: " + debug.problem());
  }
  if (table.symbols.size() == 1 && table.symbols[0].name == "__gnu_lto_slim") {
    return FileError(file, "holds only GCC's intermediate code; pass the linked binary instead");
  }
  if (!table.stripped || !debug.functions().empty()) return absl::OkStatus();
  const std::string advice =
      "pass the binary before it is stripped, its separate debug file, the instrumented build, "
      "its object files or a list of names";
  if (table.symbols.empty()) return FileError(file, "stripped, so it has no names; " + advice);
  out.Warn(file, "stripped, so it has only the names that it exports; for the rest, " + advice);
  return absl::OkStatus();
}

}  // namespace

absl::Status CollectObjectNames(const llvm::object::ObjectFile& object, std::string_view file,
                                Collector& out) {
  ASSIGN_OR_RETURN(const bool instrumented, CollectInstrumentation(object, file, out));
  if (instrumented) return absl::OkStatus();

  ASSIGN_OR_RETURN(const SymbolTable table, SymbolTable::Read(object, file));
  ASSIGN_OR_RETURN(const std::vector<BodyHash> probes, ReadProbeChecksums(object, file));
  const DebugInfo debug(object);
  RETURN_IF_ERROR(CheckUsable(table, debug, file, out));

  Functions functions(out);
  const LocalFiles local_files(table, debug, !object.isRelocatableObject());
  const IncludedFiles included_files(debug);
  const auto note_defining_file = [&](std::string_view source, std::string_view symbol) {
    const std::string_view defining_file = included_files.Of(source, symbol);
    if (!defining_file.empty()) out.NoteDefiningFile(out.AddName(source, symbol), defining_file);
  };
  for (const SymbolTable::Symbol& symbol : table.symbols) {
    const std::string_view source_file = local_files.FileOf(symbol);
    const std::string_view name = functions.AddSymbol(source_file, symbol.name);
    note_defining_file(source_file, symbol.name);
    if (!local_files.KnowsLinkage(symbol, source_file)) out.NoteUnknownLinkage(name);
    out.AddLinked({name, table.sources[symbol.source], BindingOf(symbol), symbol.is_function,
                   symbol.is_function ? debug.FileAt(symbol.address) : ""},
                  !object.isRelocatableObject());
  }
  bool has_inlined = !probes.empty();
  for (const DebugFunction& function : debug.functions()) {
    if (function.symbol.empty() && function.is_inlined && !function.short_name.empty()) {
      out.AddPlainFunction(
          IncludedFiles::IsIncluded(function) ? function.defining_file : function.file,
          function.short_name, function.stand_in);
    }
    if (function.symbol.empty()) continue;
    has_inlined = true;
    if (function.linkage == Linkage::kUnknown) {
      functions.AddUnlessInAnyFile(function.symbol);
    } else {
      functions.AddUnlessPresent(function.linkage == Linkage::kLocal ? function.file : "",
                                 function.symbol);
      if (function.is_inlined) note_defining_file(function.file, function.symbol);
    }
  }
  for (const BodyHash& probe : probes) {
    for (const std::string_view name : functions.AddUnlessInAnyFile(probe.name)) {
      out.AddBodyHash(ProfileKind::kSample, name, probe.hash);
    }
  }
  const bool has_code = std::any_of(table.symbols.begin(), table.symbols.end(),
                                    [](const auto& symbol) { return symbol.is_function; });
  if (!has_inlined && (has_code || table.stripped)) out.NoteLackOfInlined();
  return absl::OkStatus();
}

}  // namespace cxxremap
