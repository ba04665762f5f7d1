#include "remap/plugin/module_matcher.h"

#include <utility>

#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/remangler.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap::plugin {
namespace {

// Rules chain, and some do so without end.
constexpr size_t kMostSpellings = 16;

bool Changes(const Rewrite& rewrite) { return rewrite.outcome == Rewrite::Outcome::kRewritten; }

}  // namespace

ModuleMatcher::ModuleMatcher(const Rules& rules, const ModuleNames& module)
    : rules_(rules),
      forward_(rules, Direction::kOldToNew),
      backward_(rules, Direction::kNewToOld),
      names_(module.defined.begin(), module.defined.end()) {
  names_.insert(names_.end(), module.others.begin(), module.others.end());
}

Spellings ModuleMatcher::SpellingsOf(std::string_view name) const {
  Spellings found = {{std::string(name)}};
  for (size_t next = 0; next < found.names.size(); ++next) {
    for (const Rewriter* rewriter : {&backward_, &forward_}) {
      Rewrite other = rewriter->Apply(found.names[next]);
      if (other.outcome == Rewrite::Outcome::kUnsettled ||
          other.outcome == Rewrite::Outcome::kUnverified) {
        found.complete = false;
      }
      if (!Changes(other) || llvm::is_contained(found.names, other.name)) continue;
      if (found.names.size() == kMostSpellings) {
        found.complete = false;
        return found;
      }
      found.names.push_back(std::move(other.name));
    }
  }
  return found;
}

// Where one `rename` takes a name of the module away and another hands it on, and the profile has
// both functions, the first lives on in some other module. The index must know, or it would let the
// same spelling win.
std::vector<std::string> ModuleMatcher::SwapPartners(
    const std::vector<std::string_view>& old_names) const {
  const RuleSet& rules = RuleSet::Of(rules_);
  if (!rules.Has(Rule::Kind::kRename)) return {};
  const Remangler away(rules, Direction::kOldToNew, DirectedRules::Subset::kRenames);
  const Remangler back(rules, Direction::kNewToOld, DirectedRules::Subset::kRenames);
  std::optional<Index> old_side;
  std::vector<std::string> partners;
  for (const std::string_view name : names_) {
    ProfileName parts = ProfileName::Split(name);
    const Rewrite moved = away.Apply(parts.symbol);
    if (!Changes(moved) || !Changes(back.Apply(parts.symbol))) continue;
    if (!old_side) old_side.emplace(rules_, old_names);
    if (old_side->Candidates(name).size() < 2) continue;
    parts.symbol = moved.name;
    partners.push_back(parts.Join());
  }
  return partners;
}

// The index lets a missing file or another ".__uniq.N" pass if a symbol has one bearer in the whole
// program, which one module cannot show.
bool ModuleMatcher::HaveOneOrigin(std::string_view old_name, std::string_view new_name) const {
  const ProfileName old_parts = ProfileName::Split(old_name);
  ProfileName new_parts = ProfileName::Split(new_name);
  if (!old_parts.file.empty() && !new_parts.file.empty()) return true;
  const std::string_view uniq = Suffixes::Parse(old_parts.suffixes).uniq;
  if (uniq == Suffixes::Parse(new_parts.suffixes).uniq &&
      (!uniq.empty() || old_parts.file == new_parts.file)) {
    return true;
  }
  if (forward_.Apply(old_name).name == new_name) return true;
  return llvm::any_of(SpellingsOf(new_name).names, [&](const std::string& spelling) {
    const std::string_view suffixes = ProfileName::Split(spelling).suffixes;
    return spelling == old_name || (!uniq.empty() && Suffixes::Parse(suffixes).uniq == uniq);
  });
}

ModuleMatcher::Owners ModuleMatcher::Match(const std::vector<std::string_view>& old_names) const {
  const std::vector<std::string> partners = SwapPartners(old_names);
  std::vector<std::string_view> new_names = names_;
  new_names.insert(new_names.end(), partners.begin(), partners.end());
  const Mapping mapping(Index(rules_, std::move(new_names)), old_names);

  Owners owners;
  for (size_t i = 0; i < mapping.size(); ++i) {
    const cxxremap::Match match = mapping.match(i);
    if (!match.found() || match.position >= names_.size()) continue;
    if (match.outcome == Outcome::kExact || HaveOneOrigin(old_names[i], match.name)) {
      owners.emplace(old_names[i], match.name);
    }
  }
  return owners;
}

// Whether the module has names that the rules will change, and none that they have changed.
bool ModuleMatcher::IsBeforeTheChange() const {
  const auto changes_any = [&](const Rewriter& rewriter, const Rewriter& other) {
    return llvm::any_of(names_, [&](std::string_view name) {
      return Changes(rewriter.Apply(name)) && !Changes(other.Apply(name));
    });
  };
  return !changes_any(backward_, forward_) && changes_any(forward_, backward_);
}

std::string ModuleMatcher::Elsewhere(std::string_view old_name) const {
  if (!before_the_change_) before_the_change_ = IsBeforeTheChange();
  return (*before_the_change_ ? backward_ : forward_).Apply(old_name).name;
}

}  // namespace cxxremap::plugin
