#include "remap/resolve/new_names.h"

#include <string>

#include "llvm/ADT/StringRef.h"
#include "remap/resolve/body.h"

namespace cxxremap {

NameSpeller::NameSpeller(const Symbols& file, const ProfileStyle& style, const PathMover& mover,
                         llvm::BumpPtrAllocator& arena)
    : file_(file),
      style_(style),
      arena_(arena),
      is_list_(!file.shows_linkage),
      is_instrumented_alike_(!file.body_hashes.empty() && IsInstrumentation(style.convention) &&
                             HashKindOf(file, 0, style.convention) ==
                                 HashKindOf(style.convention, false)),
      shows_linkage_(file.profile != nullptr ? IsInstrumentation(file.profile->convention())
                                             : file.shows_linkage),
      has_underscores_(is_list_ &&
                       HaveMachOUnderscores(file.names, style.convention == Convention::kLinker)),
      of_unknown_linkage_(file.of_unknown_linkage.begin(), file.of_unknown_linkage.end()) {
  if (!IsInstrumentation(style.convention) || is_instrumented_alike_) return;
  NameSet seen;
  std::vector<std::string_view> sources;
  for (const std::string_view name : file.names) {
    const ProfileName parts = ProfileName::Split(name);
    shows_linkage_ |= is_list_ && parts.HasFile();  // As `cxxremap symbols` writes it.
    if (!parts.file.empty() && !parts.HasBaseNameOnly() && seen.insert(parts.file).second) {
      sources.push_back(parts.file);
    }
  }
  if (style.convention == Convention::kIr) {
    paths_.emplace(style.files, sources, file.has_given_paths, mover, arena);
  }
}

void NameSpeller::AddAll(std::vector<NewName>& names) const {
  const Convention convention = style_.convention;
  if (!file_.linked.empty() &&
      (convention == Convention::kLinker || convention == Convention::kBolt)) {
    return AddLinked(names);
  }
  NameSet variables;
  for (const LinkedSymbol& symbol : file_.linked) {
    if (!symbol.is_function) variables.insert(symbol.name);
  }
  const NameSet added = IsInstrumentation(convention) ? AddStatic(names) : NameSet();
  for (const std::string_view name : file_.names) {
    if (added.contains(name)) continue;
    names.push_back(Spell(name));
    names.back().is_function = !variables.contains(name);
  }
  if (!IsSamples(convention)) return;
  for (const auto& [name, stand_in] : file_.plain_functions) {
    const std::string_view spelled = style_.files.empty() ? AfterFile(name) : name;
    names.push_back({spelled, name, ""});
    names.back().stand_in = stand_in;
  }
}

// A linker or BOLT sees only the symbol table, so the names of inlined functions are left out.
void NameSpeller::AddLinked(std::vector<NewName>& names) const {
  for (const LinkedSymbol& symbol : file_.linked) {
    NewName& result = names.emplace_back(Spell(symbol.name));
    result.known = KnownPart::kWholeName;
    result.binding = symbol.binding;
    result.is_function = symbol.is_function;
    if (style_.convention != Convention::kBolt || style_.files.empty()) continue;
    ProfileName parts = ProfileName::Split(symbol.name);
    parts.DropFile();
    if (!symbol.source.empty()) parts.SetFile(symbol.source, Convention::kBolt);
    result.name = Keep(parts);
  }
}

// Without DWARF, a symbol table still has the base name of each static function's file. This adds
// such functions with their files. It returns the names whose every symbol was added in that way,
// and which so need not be added again without a file.
NameSet NameSpeller::AddStatic(std::vector<NewName>& names) const {
  NameSet added;
  std::vector<std::string_view> others;
  for (const LinkedSymbol& symbol : file_.linked) {
    ProfileName parts = ProfileName::Split(symbol.name);
    const bool lacks_file = parts.file.empty() && of_unknown_linkage_.contains(symbol.name);
    // ThinLTO gives this suffix only to what was local.
    const Linkage linkage = !lacks_file ? Linkage::kUnknown
                            : llvm::StringRef(parts.suffixes).contains(kLlvmMarker)
                                ? Linkage::kLocal
                                : MangledLinkage(parts.symbol);
    const llvm::StringRef source = BaseName(symbol.source);
    // After link-time optimisation it is the name of an object, or of no file at all.
    const bool is_source = source.contains('.') && !source.ends_with(".o");
    if (!lacks_file || !is_source || (linkage == Linkage::kExternal && file_.may_be_internalized)) {
      others.push_back(symbol.name);
      continue;
    }
    const std::string_view path = paths_ ? paths_->WithBaseName(source) : "";
    if (path.empty()) {
      parts.SetFile(source, Convention::kFrontEnd);  // That spelling marks it as a base name.
    } else {
      parts.SetFile(path, Convention::kIr);
    }
    const bool is_sure = linkage == Linkage::kLocal || !file_.may_be_internalized;
    names.push_back({Keep(parts), symbol.name, "",
                     is_sure ? KnownPart::kLinkage : KnownPart::kSymbol, symbol.binding,
                     symbol.is_function, !is_sure});
    added.insert(symbol.name);
  }
  for (const std::string_view name : others) added.erase(name);
  return added;
}

NewName NameSpeller::Spell(std::string_view name) const {
  NewName result = {name, name, ""};
  if (has_underscores_ && name.front() == '_') result.name.remove_prefix(1);
  if (IsInstrumentation(style_.convention)) {
    SpellForInstrumentation(ProfileName::Split(result.name), result);
    return result;
  }
  if (style_.files.empty()) result.name = WithoutFile(result.name);
  if (IsSamples(style_.convention)) {
    // Only GCC's sample profiles have files, and those are the ones that define the functions.
    const auto included = file_.by_defining_file.find(name);
    if (!style_.files.empty() && included != file_.by_defining_file.end()) {
      result.name = included->second;
    }
    SpellForSamples(ProfileName::Split(result.name), result);
  } else if (is_list_) {
    result.known = KnownPart::kWholeName;
  }
  return result;
}

// Clang strips these suffixes before it looks.
void NameSpeller::SpellForSamples(ProfileName parts, NewName& result) const {
  if (parts.suffixes.empty()) return;
  std::string suffixes = WithoutModuleHash(parts.suffixes);
  if (style_.convention == Convention::kSamplesWithoutUniq) {
    suffixes = WithNumber(suffixes, kUniqMarker, "");
    if (style_.files.empty()) parts.DropFile();
  }
  parts.suffixes = suffixes;
  result.name = Keep(parts);
}

void NameSpeller::SpellForInstrumentation(ProfileName parts, NewName& result) const {
  if (!parts.HasFile()) {
    // ThinLTO makes a local function external, and gives it a suffix.
    const bool is_known = shows_linkage_ && !of_unknown_linkage_.contains(result.given) &&
                          Suffixes::Parse(parts.suffixes).module_hash.empty();
    result.known = is_instrumented_alike_ ? KnownPart::kWholeName
                   : is_known             ? KnownPart::kLinkage
                                          : KnownPart::kSymbol;
    return;
  }
  result.may_be_local =
      of_unknown_linkage_.contains(result.given) && MangledLinkage(parts.symbol) != Linkage::kLocal;
  result.known = is_instrumented_alike_ ? KnownPart::kWholeName
                 : result.may_be_local  ? KnownPart::kSymbol
                                        : KnownPart::kLinkage;
  if (style_.convention == Convention::kFrontEnd) {
    parts.SetFile(BaseName(parts.file), Convention::kFrontEnd);
  } else if (is_instrumented_alike_) {
    parts.UseSemicolon();
  } else if (!parts.file.empty() && !parts.HasBaseNameOnly()) {
    const SourcePaths::Spelling& spelling = paths_->Of(parts.file);
    parts.SetFile(spelling.likeliest, Convention::kIr);
    result.other_file = spelling.other;
  }
  result.name = Keep(parts);
}

std::string_view NameSpeller::Keep(const ProfileName& parts) const {
  return llvm::StringRef(parts.Join()).copy(arena_);
}

}  // namespace cxxremap
