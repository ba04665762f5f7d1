#include "remap/resolve/new_build.h"

#include "llvm/ADT/STLExtras.h"
#include "remap/names/index/table.h"
#include "remap/names/rules/rule_set.h"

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

}  // namespace cxxremap
