#include "remap/names/index/lookup_name.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap {
namespace {

// This test and the next look only at the text, which spares most symbols a parse.
bool IsInAnonymousNamespace(std::string_view symbol) {
  constexpr std::string_view kLength = "12_";
  const size_t at = symbol.find("GLOBAL__N_1", kLength.size());
  return at != std::string_view::npos &&
         symbol.substr(at - kLength.size(), kLength.size()) == kLength;
}

bool MayShowLocalLinkage(llvm::StringRef symbol) {
  if (std::string_view(symbol).find("GLOBAL__N") != std::string_view::npos || symbol.contains('$'))
    return true;
  for (size_t at = 0; (at = symbol.find('L', at) + 1) != 0 && at < symbol.size();) {
    if (llvm::isDigit(symbol[at])) return true;
  }
  return false;
}

bool IsLocal(const ProfileName& old_name, const ProfileName& new_name, KnownPart known) {
  const bool was_local = old_name.HasFile();
  const bool has_file = new_name.HasFile();
  if (known != KnownPart::kSymbol && (has_file || !was_local)) return has_file;
  if (known != KnownPart::kSymbol) return MangledLinkage(new_name.symbol) == Linkage::kLocal;
  if (old_name.symbol == new_name.symbol) return was_local;
  // A name may be local without showing it, as a static operator is. So only a change counts.
  const Linkage linkage = MangledLinkage(new_name.symbol);
  if (linkage == Linkage::kUnknown || (linkage == Linkage::kLocal) == was_local) return was_local;
  return linkage == MangledLinkage(old_name.symbol) ? was_local : !was_local;
}

// The file in front of a local function, or nothing if there is no telling.
std::string FileOf(Convention convention, const ProfileName& old_name, const ProfileName& new_name,
                   const PathMover& paths) {
  if (convention != Convention::kIr) {
    return new_name.file.empty() ? paths.FileName(old_name.file).text
                                 : std::string(BaseName(new_name.file));
  }
  const bool has_path = !new_name.file.empty() && !new_name.HasBaseNameOnly();
  if (has_path || old_name.file.empty()) return std::string(has_path ? new_name.file : "");
  return paths.Path(old_name.file).text;
}

// The new suffixes, less those that a link adds after the reader has looked.
std::string SuffixesOf(Convention convention, const ProfileName& old_name,
                       const ProfileName& new_name) {
  if (old_name.suffixes.empty() && new_name.suffixes.empty()) return "";
  const Suffixes old_suffixes = Suffixes::Parse(old_name.suffixes);
  const Suffixes new_suffixes = Suffixes::Parse(new_name.suffixes);
  std::string suffixes = WithoutModuleHash(new_name.suffixes);
  if (!old_suffixes.lto_priv) suffixes = WithNumber(suffixes, kLtoPrivMarker, "");
  if (!old_suffixes.cfi && new_suffixes.cfi) {
    constexpr std::string_view kCfi = ".cfi";
    suffixes.erase(suffixes.rfind(kCfi), kCfi.size());
  }
  // The old name has one if the reader looks after the link, or if the build renames its comdats.
  if (!IsSamples(convention) && !old_suffixes.module_hash.empty()) {
    suffixes +=
        new_suffixes.module_hash.empty() ? old_suffixes.module_hash : new_suffixes.module_hash;
  }
  return suffixes;
}

}  // namespace

std::optional<std::string> LookupName(Convention convention, const ProfileName& old_name,
                                      const ProfileName& new_name, KnownPart known,
                                      const PathMover& paths) {
  ProfileName name = {"", '\0', old_name.underscore && IsMangled(new_name.symbol), new_name.symbol,
                      new_name.suffixes};
  std::string suffixes;
  if (known != KnownPart::kWholeName) {
    name.suffixes = suffixes = SuffixesOf(convention, old_name, new_name);
  }

  // Clang needs the file of every local function. The others keep one where the profile gave it.
  const bool needs_file = IsInstrumentation(convention);
  if ((!needs_file && !old_name.HasFile()) ||
      !IsLocal(old_name, new_name, needs_file ? known : KnownPart::kSymbol)) {
    return name.Join();
  }
  const std::string file =
      FileOf(old_name.separator == ';' ? Convention::kIr : convention, old_name, new_name, paths);
  if (file.empty()) return std::nullopt;
  name.SetFile(file, convention);
  if (old_name.HasFile()) name.separator = old_name.separator;
  return name.Join();
}

std::optional<std::string> LookupName(const ProfileName& old_name, ProfileName new_name,
                                      const PathMover& paths) {
  const std::string moved = paths.Path(old_name.file).text;
  if (NormalPath(moved) == new_name.file) new_name.file = moved;  // DWARF drops a "./".
  const bool gains_file = new_name.HasFile() && MangledLinkage(old_name.symbol) != Linkage::kLocal;
  const Convention convention = old_name.HasBaseNameOnly()         ? Convention::kFrontEnd
                                : old_name.HasFile() || gains_file ? Convention::kIr
                                                                   : Convention::kLinker;
  return LookupName(convention, old_name, new_name, KnownPart::kSymbol, paths);
}

Linkage MangledLinkage(std::string_view symbol) {
  if (!IsMangled(symbol)) return Linkage::kUnknown;
  if (!MayShowLocalLinkage(symbol)) {
    // What is declared in a function is as local as that function, unless it is inline.
    return llvm::StringRef(symbol).starts_with("_ZZ") ? Linkage::kUnknown : Linkage::kExternal;
  }
  if (IsInAnonymousNamespace(symbol)) return Linkage::kLocal;
  thread_local Parser parser;
  parser.Reset();
  const Term* root = parser.Parse(symbol).term;
  if (root == nullptr) return Linkage::kUnknown;
  Linkage linkage = Linkage::kExternal;
  ForEachTerm(*root, [&](const Term& term) {
    const bool is_identifier = term.kind == Kind::kIdentifier;
    if (term.kind == Kind::kInternal || (is_identifier && (IsAnonymousNamespace(term.text()) ||
                                                           term.text().substr(0, 2) == "$_"))) {
      linkage = Linkage::kLocal;
    }
  });
  return linkage;
}

}  // namespace cxxremap
