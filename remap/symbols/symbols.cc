#include "remap/symbols/symbols.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/status/statusor.h"
#include "cxxremap/instr_record.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/COFF.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/instr/raw.h"
#include "remap/formats/open.h"
#include "remap/names/profile_name.h"
#include "remap/outline/outline_file.h"
#include "remap/support/input.h"
#include "remap/support/large_pages.h"
#include "remap/support/status.h"
#include "remap/symbols/bitcode.h"
#include "remap/symbols/build_product.h"
#include "remap/symbols/collector.h"
#include "remap/symbols/gcc_notes.h"
#include "remap/symbols/object_names.h"

namespace cxxremap {
namespace {

constexpr std::string_view kOnlyItanium =
    "cxxremap follows only Itanium's mangling, which clang and GCC use everywhere but for MSVC's "
    "ABI";

// link.exe and lld-link leave the symbols to a PDB. They call themselves version 14, and GNU ld 2.
bool IsLinkedAsByMsvc(const Input& input) {
  constexpr unsigned kGnuLinkerVersion = 2;
  const auto image =
      llvm::expectedToOptional(llvm::object::COFFObjectFile::create({input.bytes(), input.name()}));
  if (!image || (*image)->getNumberOfSymbols() != 0) return false;
  const auto is_msvc = [](const auto* header) {
    return header != nullptr && header->MajorLinkerVersion > kGnuLinkerVersion;
  };
  return is_msvc((*image)->getPE32Header()) || is_msvc((*image)->getPE32PlusHeader());
}

// What the file is, if it is one of MSVC's that has no names to read.
std::string_view NamelessKind(const Input& input) {
  switch (llvm::identify_magic(input.bytes())) {
    case llvm::file_magic::pdb:
      return "is a PDB of an MSVC build";
    case llvm::file_magic::coff_cl_gl_object:
      return "is an object of an MSVC build with /GL";
    case llvm::file_magic::pecoff_executable:
      return IsLinkedAsByMsvc(input) ? "has no symbols, like any MSVC build" : "";
    default:
      return "";
  }
}

bool HasMsvcMangling(std::string_view name) {
  if (name.substr(0, 2) == "_Z" || name.find('?') == std::string_view::npos) return false;
  const llvm::StringRef symbol = ProfileName::Split(name).symbol;
  return symbol.starts_with("?") && symbol.contains('@');
}

// No rule can follow the names of Microsoft's ABI. Takes the result of reading a file and, if the
// file is for that ABI, says so in a better error or in a warning.
absl::StatusOr<Symbols> ExplainMsvc(const Input& input, absl::StatusOr<Symbols> symbols) {
  if (!symbols.ok()) {
    const std::string kind(NamelessKind(input));
    if (!kind.empty()) return FileError(input.name(), kind + "; " + std::string(kOnlyItanium));
  } else if (llvm::any_of(symbols->names, HasMsvcMangling)) {
    symbols->warnings.push_back(input.name() +
                                ": has MSVC's names, which match only their own spelling; " +
                                std::string(kOnlyItanium));
  }
  return symbols;
}

using llvm::StringRef;

bool IsType(StringRef word) { return word.size() == 1 && (llvm::isAlpha(word[0]) || word == "?"); }

bool IsUndefined(StringRef type) { return type == "U" || type == "w" || type == "v"; }

// llvm-nm prints dashes for a symbol of bitcode.
bool IsNumber(StringRef word) {
  return llvm::all_of(word, [](char c) { return llvm::isHexDigit(c) || c == '-'; });
}

// The symbol on a line of nm's, "ADDRESS [SIZE] TYPE NAME" or "NAME TYPE [ADDRESS [SIZE]]". Empty
// if the symbol is undefined, and nothing if the line has neither form.
std::optional<StringRef> NmSymbol(StringRef line) {
  if (!line.contains(' ')) return std::nullopt;
  llvm::SmallVector<StringRef> all_words;
  llvm::SplitString(line, all_words);
  llvm::ArrayRef<StringRef> words = all_words;
  if (words.size() > 2 && words[0].ends_with(":")) words = words.drop_front();  // nm -A.
  if (words.size() < 2) return std::nullopt;

  const auto defined = [](StringRef type, StringRef name) {
    // ELF's version follows an "@", which is also a part of each of MSVC's names.
    if (!name.starts_with("?")) name = name.split('@').first;
    return IsUndefined(type) ? "" : name;
  };
  constexpr size_t kShortestAddress = 8;
  const StringRef address =
      words[0].substr(words[0].rfind(':') + 1);  // nm -A may put a file first.
  const bool has_address = address.size() >= kShortestAddress && IsNumber(address);
  const bool is_posix = words.size() == 2
                            ? IsUndefined(words[1])
                            : IsType(words[1]) && llvm::all_of(words.drop_front(2), IsNumber);
  if (!has_address && is_posix) {
    return defined(words[1], words[0]);
  }
  if (!has_address) return IsUndefined(words[0]) ? std::optional<StringRef>("") : std::nullopt;
  const size_t type = IsType(words[1]) ? 1 : 2;
  if (type + 1 >= words.size() || !IsType(words[type])) return std::nullopt;
  return defined(words[type], line.drop_front(words[type + 1].data() - line.data()));
}

// Reads one name a line, or the output of nm in its default or its POSIX form.
absl::StatusOr<Symbols> ReadNameList(const Input& input) {
  const absl::StatusOr<Input> text = input.AsText();
  if (!text.ok()) {
    return absl::InvalidArgumentError(std::string(text.status().message()) +
                                      ", and it is no known kind of binary or profile");
  }
  Symbols symbols;
  constexpr size_t kShortName = 48;  // Room that is never used costs nothing.
  ReserveOnLargePages(symbols.names, text->bytes().size() / kShortName);
  SymbolCheck check(*text);
  for (StringRef rest = text->bytes(); !rest.empty();) {
    // Most lines are one mangled name, and need only this pass.
    const StringRef word = rest.take_front(std::strcspn(rest.data(), "\n \t,:"));
    if (word.starts_with("_Z") && rest.drop_front(word.size()).starts_with("\n")) {
      check.AddMangled();
      symbols.names.push_back(word);
      rest = rest.drop_front(word.size() + 1);
      continue;
    }
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    line = line.trim(" \t");
    // nm heads each member of an archive with "member.o:".
    if (line.starts_with("#") || line.ends_with(":")) continue;
    const StringRef name = NmSymbol(line).value_or(line);
    if (name.empty()) continue;
    check.Add(name);
    symbols.names.push_back(name);
  }
  RETURN_IF_ERROR(check.Verdict());
  if (std::string doubt = check.FirstDoubt(); !doubt.empty()) {
    symbols.warnings.push_back(std::move(doubt));
  }
  symbols.storage = std::make_shared<Input>(*text);
  return symbols;
}

void CollectUnit(const outline::Outline& build, const outline::Unit& unit, Collector& out) {
  const bool has_counters = llvm::any_of(
      unit.functions, [&](outline::Id id) { return !build.functions[id].IsForSamples(); });
  for (const outline::Id id : unit.functions) {
    const outline::Function& function = build.functions[id];
    if (!has_counters) out.AddName(build.strings[function.name]);
    if (function.IsForSamples()) continue;
    InstrumentedRecord record = {build.strings[function.name], function.hash, function.counters};
    for (size_t kind = 0; kind < function.sites.size(); ++kind) {
      if (kind == InstrRecord::kVTables && !unit.profiles_vtables) continue;
      record.value_sites[kind] = static_cast<uint16_t>(function.sites[kind].size());
    }
    out.AddRecord(record);
  }
  for (const outline::Id id : unit.vtables) out.AddName(build.strings[id]);
}

// The names and records that the outlined build would have, if it were instrumented and linked.
absl::StatusOr<Symbols> ReadOutlineNames(const Input& input) {
  ASSIGN_OR_RETURN(outline::Outline build, outline::ReadOutline(input));
  Collector out;
  out.NoteLevel(InstrumentationLevel::kIr);
  std::optional<unsigned> oldest;
  for (const outline::Unit& unit : build.units) {
    if (unit.failed) {
      out.Warn(input.name(), "lacks " + build.strings[unit.source] + ", whose compile failed");
      continue;
    }
    CollectUnit(build, unit, out);
    oldest = std::min(oldest.value_or(unit.clang_version), unit.clang_version);
  }
  Symbols symbols = std::move(out).Finish();
  symbols.clang_version = oldest;
  symbols.outline = std::make_shared<const outline::Outline>(std::move(build));
  for (const outline::Subprogram& subprogram : symbols.outline->subprograms) {
    if (subprogram.symbol != 0)
      symbols.source_symbols.emplace_back(symbols.outline->strings[subprogram.symbol]);
  }
  return symbols;
}

// LLVM's demangler recurses without a limit.
constexpr size_t kLongestSymbolToDemangle = 2048;

absl::StatusOr<Symbols> ReadBuildProduct(const Input& input) {
  Collector out;
  RETURN_IF_ERROR(ForEachPart(input, [&out](const BuildPart& part) {
    return part.object != nullptr ? CollectObjectNames(*part.object, part.name, out)
                                  : CollectBitcodeNames(part.bytes, part.name, out);
  }));
  return std::move(out).Finish();
}

absl::StatusOr<Symbols> ReadProfile(const Input& input) {
  ASSIGN_OR_RETURN(std::shared_ptr<const Profile> profile, OpenProfile(input));
  Collector out;
  if (const instr::RawLayout* layout = instr::LayoutOfRaw(input.bytes())) out.NoteLayout(*layout);
  bool has_hashes = false;
  profile->ForEachUse([&](const NameUse& use) {
    if (use.name.empty()) {
      has_hashes = true;
    } else if (use.body_hash) {
      out.AddBodyHash(profile->kind(), use.name, *use.body_hash);
    } else {
      out.AddName(use.name);
    }
  });
  Symbols symbols = std::move(out).Finish();
  if (has_hashes && symbols.names.empty()) {
    symbols.warnings.push_back(input.name() + ": holds only the hashes of its names");
  }
  if (profile->kind() == ProfileKind::kInstrumentation && !InstrData(*profile).records.empty()) {
    symbols.level = InstrData(*profile).front_end() ? InstrumentationLevel::kFrontEnd
                                                    : InstrumentationLevel::kIr;
  }
  symbols.profile = std::move(profile);
  return symbols;
}

}  // namespace

absl::StatusOr<Symbols> ReadSymbols(const std::string& path) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(path));
  return ReadSymbols(input);
}

absl::StatusOr<Symbols> ReadSymbols(const Input& input) {
  if (outline::IsOutline(input.bytes())) return ReadOutlineNames(input);
  if (IsGccNotes(input)) return ReadGccNotes(input);
  if (IsBuildProduct(input.bytes())) return ExplainMsvc(input, ReadBuildProduct(input));
  return IsProfile(input) ? ReadProfile(input) : ExplainMsvc(input, ReadNameList(input));
}

std::optional<unsigned> OldestClang(const std::vector<Symbols>& files) {
  std::optional<unsigned> oldest;
  for (const Symbols& file : files) {
    if (file.profile != nullptr || !file.clang_version) continue;
    oldest = std::min(oldest.value_or(*file.clang_version), *file.clang_version);
  }
  return oldest;
}

void AddSourceSymbolsToNames(Symbols& file) {
  if (file.source_symbols.empty()) return;
  NameSet known;
  for (const std::string_view name : file.names) known.insert(AfterFile(name));
  for (const std::string_view symbol : file.source_symbols) {
    if (known.insert(symbol).second) file.names.push_back(symbol);
  }
}

std::string PlainNameOf(std::string_view symbol) {
  std::string text(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (text.size() > kLongestSymbolToDemangle || demangler.partialDemangle(text.c_str()))
    return text;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return name != nullptr ? name.get() : text;
}

std::string_view WithoutFile(std::string_view name) {
  const ProfileName parts = ProfileName::Split(name);
  if (parts.separator == '\0' || parts.suffixes.find(kUniqMarker) != name.npos) return name;
  return name.substr(parts.file.size() + 1);
}

}  // namespace cxxremap
