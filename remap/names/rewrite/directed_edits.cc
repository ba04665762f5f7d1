#include "remap/names/rewrite/directed_edits.h"

#include <optional>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/map_term.h"
#include "remap/names/rules/edits.h"

namespace cxxremap {
namespace {

// A parameter that only the old side has keeps its position, as one that merely changed does.
MovedParameters::Positions NewPositions(const ArgumentPattern& from, const ArgumentPattern& to) {
  MovedParameters::Positions positions;
  unsigned next = 0;
  for (const ArgumentPattern::Slot& slot : from.slots) {
    while (slot.kept && !to.slots[next].kept) ++next;
    positions.push_back(slot.kept ? next++ : positions.size());
  }
  return positions;
}

}  // namespace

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
  const Term* initialized = InitializedModule(*rewritten.term);
  MovedParameters moved;
  rewritten.term = MapTerm(*rewritten.term, make, [&](const Term& original, const Term& rebuilt) {
    const bool is_plain = rebuilt.kind == Kind::kScoped && !with_arguments.contains(&original);
    if (is_plain || rebuilt.kind == Kind::kTemplated)
      return ApplyToTemplate(original, rebuilt, moved, rewritten, make);
    const bool is_initialized = &original == initialized;
    if (!is_initialized && rebuilt.kind != Kind::kAttached)
      return moved.Apply(original, rebuilt, make);
    const auto module = modules_.find(is_initialized ? rebuilt.key : rebuilt.right->key);
    if (module == modules_.end()) return &rebuilt;
    const Module& edit = module->second;
    if (is_initialized && edit.to == nullptr) return &rebuilt;  // Nothing takes its place.
    (edit.conflicts ? rewritten.unsettled : rewritten.applied) = edit.rule;
    if (is_initialized) return edit.to;
    return edit.to != nullptr ? make.Pair(Kind::kAttached, rebuilt.left, edit.to) : rebuilt.left;
  });
  if (rewritten.unsettled != nullptr) rewritten.term = nullptr;
}

const Term* DirectedEdits::ApplyToTemplate(const Term& original, const Term& term,
                                           MovedParameters& moved, RewrittenTerm& rewritten,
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
    if (!arguments.empty()) moved.Add(original, NewPositions(edit.from, edit.to));
  }
  return result;
}

}  // namespace cxxremap
