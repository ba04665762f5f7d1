#include "remap/names/rewrite/directed_edits.h"

#include <optional>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/map_term.h"
#include "remap/names/rules/edits.h"

namespace cxxremap {

DirectedEdits::DirectedEdits(const RuleSet& rules, Direction direction) {
  const bool forward = direction == Direction::kOldToNew;
  for (const Rule& rule : rules.rules()) {
    if (rule.kind == Rule::Kind::kTemplate) {
      Template edit = {PatternOf(rule.old_arguments, terms_), PatternOf(rule.new_arguments, terms_),
                       &rule};
      if (!forward) std::swap(edit.from, edit.to);
      templates_[KeyOf(terms_.Parse(rule.subjects[forward ? 0 : 1], Grammar::kName).term)]
          .push_back(std::move(edit));
    } else if (rule.kind == Rule::Kind::kModule) {
      const Term* from = ModuleTerm(rule.subjects[forward ? 0 : 1], terms_);
      const Term* to = ModuleTerm(rule.subjects[forward ? 1 : 0], terms_);
      if (from == nullptr) continue;
      Module& module = modules_.try_emplace(from->key, Module{to, &rule, false}).first->second;
      module.conflicts |= KeyOf(module.to) != KeyOf(to);
    }
  }
}

void DirectedEdits::Apply(RewrittenTerm& rewritten, TermFactory& make) const {
  if (empty() || rewritten.term == nullptr) return;
  llvm::SmallDenseSet<const Term*, 16> with_arguments;
  ForEachTerm(*rewritten.term, [&](const Term& term) {
    if (term.kind == Kind::kTemplated) with_arguments.insert(term.left);
  });
  rewritten.term = MapTerm(*rewritten.term, make, [&](const Term& original, const Term& rebuilt) {
    const bool is_plain = rebuilt.kind == Kind::kScoped && !with_arguments.contains(&original);
    if (is_plain || rebuilt.kind == Kind::kTemplated)
      return ApplyToTemplate(rebuilt, rewritten, make);
    const auto module =
        rebuilt.kind == Kind::kAttached ? modules_.find(rebuilt.right->key) : modules_.end();
    if (module == modules_.end()) return &rebuilt;
    const Module& edit = module->second;
    (edit.conflicts ? rewritten.unsettled : rewritten.applied) = edit.rule;
    return edit.to != nullptr ? make.Pair(Kind::kAttached, rebuilt.left, edit.to) : rebuilt.left;
  });
  if (rewritten.unsettled != nullptr) rewritten.term = nullptr;
}

const Term* DirectedEdits::ApplyToTemplate(const Term& term, RewrittenTerm& rewritten,
                                           TermFactory& make) const {
  const auto edits = templates_.find(KeyOf(GlobalPath(term, make)));
  if (edits == templates_.end()) return &term;
  const Items arguments = term.kind == Kind::kTemplated ? ItemsOf(term.right) : Items();
  const Term* result = &term;
  for (const Template& edit : edits->second) {
    const std::optional<Items> kept = edit.from.Match(arguments);
    if (!kept) continue;
    Items changed;
    const auto* next = kept->begin();
    for (const ArgumentPattern::Slot& slot : edit.to.slots) {
      changed.push_back(slot.kept ? *next++ : slot.value);
    }
    if (llvm::is_contained(changed, nullptr) || result != &term) {
      rewritten.unsettled = edit.rule;
      return &term;
    }
    rewritten.applied = edit.rule;
    result = WithArguments(term, changed, make);
  }
  return result;
}

}  // namespace cxxremap
