#include "remap/api/lazy_profile.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/identifier_filter.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

// Each old spelling of a name costs a lookup in the profile. A name with more is found by a scan.
constexpr size_t kMostSpellings = 16;

}  // namespace

LazyProfile::LazyProfile(std::unique_ptr<const ProfileIndex> index, const Rules& rules)
    : index_(std::move(index)), resolver_(rules) {}

void LazyProfile::Selection::AddRecord(std::string_view name) {
  records.emplace_back(name);
  if (ProfileName parts = ProfileName::Split(name); parts.UseColon() || parts.UseSemicolon())
    records.push_back(parts.Join());
}

absl::StatusOr<LazyProfile::Selection> LazyProfile::Select(const Module& module) const {
  Selection selection;
  Symbols& file = selection.module;
  file.names = module.defined;
  llvm::append_range(file.names, module.others);
  file.shows_linkage = true;
  file.clang_version = module.clang_version;
  llvm::BumpPtrAllocator arena;
  const ProfileStyle style = {index_->convention(), {}};
  const NameSpeller speller(file, style, resolver_.paths(), arena);

  std::vector<std::string_view> names;
  std::vector<std::vector<std::string>> found(file.names.size());
  std::vector<size_t> missing;
  std::vector<std::string_view> missing_names;
  // Samples say what to inline and import, so those of a declared function matter too.
  const size_t with_records =
      index_->kind() == ProfileKind::kSample ? file.names.size() : module.defined.size();
  for (size_t i = 0; i < file.names.size(); ++i) {
    names.push_back(speller.Spell(file.names[i]).name);
    const bool complete = Probe(names[i], found[i]) && !module.renames_comdats;
    if (!found[i].empty() || complete || i >= with_records) continue;
    missing.push_back(i);
    missing_names.push_back(names[i]);
  }
  if (!missing.empty()) {
    ASSIGN_OR_RETURN(const Index by_key, Search(missing_names));
    for (const size_t i : missing) {
      for (const std::string_view each : by_key.Candidates(names[i])) found[i].emplace_back(each);
    }
  }
  for (size_t i = 0; i < names.size(); ++i) {
    FindReused(names[i], found[i], selection.seen.reused);
    llvm::append_range(i < with_records ? selection.records : selection.others, found[i]);
  }
  if (!selection.seen.reused.empty()) {
    ASSIGN_OR_RETURN(const auto* witnesses, NamesFromAfter());
    selection.others.insert(selection.others.end(), witnesses->begin(), witnesses->end());
  }
  return selection;
}

absl::StatusOr<std::unique_ptr<ResolvedProfile>> LazyProfile::Read(
    const Selection& selection, const ResolvedProfile::OutlineSteps& steps) const {
  NameList wanted;
  for (const std::string& name : selection.records) {
    if (index_->Has(name)) wanted.Add(name);
  }
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> excerpt, index_->Read(wanted.names()));
  std::vector<std::string_view> in_profile = wanted.names();
  llvm::append_range(in_profile, selection.others);
  return ResolvedProfile::Of(std::move(excerpt), resolver_, selection.module, selection.seen,
                             in_profile, steps);
}

absl::StatusOr<std::unique_ptr<ResolvedProfile>> LazyProfile::Read(const Module& module) const {
  ASSIGN_OR_RETURN(const Selection selection, Select(module));
  return Read(selection);
}

// Suppose that a rule renames f to g, and both the module and the profile have an f. The profile's
// f is then the function that is now g, perhaps in another module, and the module's f is a new one.
void LazyProfile::FindReused(std::string_view name, const std::vector<std::string>& found,
                             ReusedNames::RuleGroup& reused) const {
  const RenameOperands& operands = RuleSet::Of(resolver_.rules()).renames();
  if (operands.empty() || found.empty()) return;
  for (const RenameOperands::Operand operand : operands.MentionedBy(name)) {
    const RenameOperands::RuleList& rules = operands.From(operand);
    const auto mentions_it = [&](std::string_view old_name) {
      return llvm::is_contained(operands.MentionedBy(old_name), operand);
    };
    if (rules.empty() || llvm::none_of(found, mentions_it)) continue;
    for (const Rule* rule : rules) {
      // Often only a part of a C++ module or of a template's uses moves, and the rest stays.
      if (rule->kind == Rule::Kind::kRename || !operands.To(operand).empty()) reused.insert(rule);
    }
  }
}

// Asks the profile for each spelling that the rules allow. Returns whether those were all.
bool LazyProfile::Probe(std::string_view name, std::vector<std::string>& found) const {
  const Spellings spellings = resolver_.spellings().Of(name, kMostSpellings);
  const Linkage linkage = MangledLinkage(ProfileName::Split(name).symbol);
  for (const std::string& spelling : spellings.names) {
    ProfileName parts = ProfileName::Split(spelling);
    const auto ask = [&] {
      if (std::string each = parts.Join(); index_->Has(each)) found.push_back(std::move(each));
    };
    if (IsSamples(index_->convention())) parts.DropFile();
    ask();
    if (!parts.HasFile()) continue;
    if (parts.UseColon()) ask();  // As before LLVM 18.
    if (MangledLinkage(parts.symbol) == linkage) continue;
    parts.DropFile();  // The function was not local then.
    ask();
  }
  return spellings.complete;
}

// Returns an index that has at least the profile's equivalents of these names. A compile calls this
// once, so the first call parses only the names that may be equivalent. Later calls share an index
// of all.
absl::StatusOr<Index> LazyProfile::Search(const std::vector<std::string_view>& names) const {
  if (!searched_.exchange(true)) {
    if (const auto kept = IdentifiersKept(names, RuleSet::Of(resolver_.rules()))) {
      const IdentifierFilter filter(*kept);
      return IndexOf([&](std::string_view name) { return filter.Passes(name); });
    }
  }
  std::call_once(all_indexed_, [this] { all_ = IndexOf([](std::string_view) { return true; }); });
  return all_;
}

absl::StatusOr<Index> LazyProfile::IndexOf(
    absl::FunctionRef<bool(std::string_view)> is_wanted) const {
  std::vector<std::string_view> names;
  RETURN_IF_ERROR(index_->ForEachName([&](std::string_view name) {
    if (is_wanted(name)) names.push_back(name);
  }));
  return Index(resolver_.rules(), std::move(names));
}

// One name for each right side of a `rename` that the profile mentions. These tell whether it is
// from after the change.
absl::StatusOr<const std::vector<std::string_view>*> LazyProfile::NamesFromAfter() const {
  std::call_once(from_after_.done, [this] {
    const RenameOperands& operands = RuleSet::Of(resolver_.rules()).renames();
    absl::flat_hash_set<RenameOperands::Operand> seen;
    from_after_.status = index_->ForEachName([&](std::string_view name) {
      for (const RenameOperands::Operand operand : operands.MentionedBy(name)) {
        if (!operands.To(operand).empty() && seen.insert(operand).second)
          from_after_.names.push_back(name);
      }
    });
  });
  RETURN_IF_ERROR(from_after_.status);
  return &from_after_.names;
}

}  // namespace cxxremap
