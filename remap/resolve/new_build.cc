#include "remap/resolve/new_build.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/table.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/rule_set.h"
#include "remap/resolve/body.h"

namespace cxxremap {
namespace {

constexpr unsigned kFirstClangWithSemicolon = 18;

bool HasKind(const Symbols& file, std::optional<HashKind> kind, Convention convention) {
  return llvm::any_of(file.body_hashes, [&](const BodyHash& body) {
    return HashKindOf(file, body.hash, convention) == kind;
  });
}

}  // namespace

NewBuild::NewBuild(const Rules& rules, absl::Span<const Symbols> files, const ProfileStyle& style,
                   const std::optional<OneModule>& module, bool context_sensitive)
    : convention_(style.convention), is_whole_(!module) {
  const std::optional<HashKind> kind = HashKindOf(convention_, context_sensitive);
  const bool has_kind =
      llvm::any_of(files, [&](const Symbols& file) { return HasKind(file, kind, convention_); });
  const PathMover mover(RuleSet::Of(rules), Direction::kOldToNew);
  std::vector<NameSpeller> spellers;
  spellers.reserve(files.size());
  for (const Symbols& file : files) {
    AddNames(file, spellers.emplace_back(file, style, mover, arena_), kind, has_kind);
    uses_colon_ |= file.clang_version.value_or(kFirstClangWithSemicolon) < kFirstClangWithSemicolon;
  }
  index_ = Index::Table::AsIndex(std::make_shared<Index::Table>(
      rules, Spellings(), Threads::kAll, module.value_or(OneModule()).reused));
  const Index::Table& table = Index::Table::Of(*index_);

  for (const NewName& each : names_) {
    if (IsInstrumentation(convention_)) break;
    if (const ProfileName parts = ProfileName::Split(each.name); parts.HasFile()) {
      without_files_.insert(each.name.substr(parts.file.size() + 1));
    }
    // BOLT's name for a symbol that is local in one file and global in another cannot be told.
    if (each.binding == Linkage::kUnknown) continue;
    Linkage& first = names_[*table.PositionOf(each.name)].binding;
    if (first != each.binding) first = Linkage::kUnknown;
  }

  if (has_kind) bodies_.resize(names_.size());
  for (const auto& [file, speller] : llvm::zip(files, spellers)) {
    for (const BodyHash& body : file.body_hashes) {
      if (HashKindOf(file, body.hash, convention_) != kind) continue;
      const std::optional<uint32_t> position = table.PositionOf(speller.Spell(body.name).name);
      if (position) bodies_[*position].push_back(body.hash);
    }
  }

  for (const auto& [file, speller] : llvm::zip(files, spellers)) {
    if (convention_ != Convention::kLinker || style.files.empty()) break;
    for (const LinkedSymbol& symbol : file.linked) {
      const std::optional<uint32_t> position = table.PositionOf(speller.Spell(symbol.name).name);
      if (position && !symbol.compile_unit.empty())
        compile_units_[*position].push_back(symbol.compile_unit);
    }
  }

  if (style.has_context_sensitive && !context_sensitive) {
    context_sensitive_ = std::make_unique<NewBuild>(rules, files, style, module, true);
  }
}

// The ordinary and the context-sensitive instrumentation may know one function by two names, as
// ThinLTO runs between them. If some file shows the names of the pass that `kind` stands for, only
// those are kept. If none does, the other pass's names are used, but only for their symbols.
void NewBuild::AddNames(const Symbols& file, const NameSpeller& speller,
                        std::optional<HashKind> kind, bool some_file_has_kind) {
  const size_t start = names_.size();
  speller.AddAll(names_);
  const bool after_link = kind == HashKind::kContextSensitive;
  if (!after_link && !HasKind(file, HashKind::kContextSensitive, convention_)) return;

  NameMap<bool> in_this_pass;
  for (const BodyHash& body : file.body_hashes) {
    in_this_pass[body.name] |= HashKindOf(file, body.hash, convention_) == kind;
  }
  size_t kept = start;
  for (size_t i = start; i < names_.size(); ++i) {
    const auto found = in_this_pass.find(names_[i].given);
    if (found != in_this_pass.end() ? !found->second : after_link) {
      if (some_file_has_kind) continue;
      names_[i].known = KnownPart::kSymbol;
    }
    names_[kept++] = names_[i];
  }
  names_.resize(kept);
}

std::vector<std::string_view> NewBuild::Spellings() const {
  std::vector<std::string_view> spellings;
  spellings.reserve(names_.size());
  for (const NewName& each : names_) spellings.push_back(each.name);
  return spellings;
}

bool NewBuild::HasSpelling(std::string_view name) const {
  return Index::Table::Of(*index_).PositionOf(name) || without_files_.contains(name);
}

std::vector<std::string_view> NewBuild::CompileUnits(uint32_t position) const {
  const auto units = compile_units_.find(position);
  return units != compile_units_.end() ? units->second : std::vector<std::string_view>();
}

absl::Span<const uint64_t> NewBuild::BodyHashes(uint32_t position) const {
  return bodies_.empty() ? absl::Span<const uint64_t>() : bodies_[position];
}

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

ProfileStyle ProfileStyle::Of(const Profile& profile) {
  ProfileStyle style = {profile.convention(), {}};
  NameSet seen;
  profile.ForEachUse([&](const NameUse& use) {
    style.has_context_sensitive |= use.context_sensitive;
    const std::string_view file = ProfileName::Split(use.name).file;
    if (!file.empty() && seen.insert(file).second) style.files.push_back(file);
  });
  return style;
}

void CommonStyle::Add(const Profile& profile) {
  const ProfileStyle own = ProfileStyle::Of(profile);
  if (!style_) style_ = {own.convention, {}};
  // Once one input has the suffixes, the merged profile tells clang to keep them. A profile without
  // records looks like one of IR.
  if (own.convention == Convention::kSamples || own.convention == Convention::kFrontEnd) {
    style_->convention = own.convention;
  }
  style_->has_context_sensitive |= own.has_context_sensitive;
  for (const std::string_view file : own.files) {
    const auto [entry, is_new] = files_.insert(file);
    if (is_new) style_->files.push_back(entry->getKey());
  }
}

}  // namespace cxxremap
