#include "remap/names/itanium/omissions.h"

#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/map_term.h"

namespace cxxremap {

std::optional<Items> ArgumentPattern::Match(const Items& arguments) const {
  if (arguments.size() != slots.size()) return std::nullopt;
  Items kept;
  for (const auto [slot, argument] : llvm::zip(slots, arguments)) {
    if (slot.value != nullptr && slot.value->key != Unwrapped(argument)->key) return std::nullopt;
    if (slot.kept) kept.push_back(argument);
  }
  return kept;
}

void Omissions::AddTemplate(Fingerprint path, ArgumentPattern pattern, uint32_t rule) {
  const auto is_kept = [](const ArgumentPattern::Slot& slot) { return slot.kept; };
  if (llvm::all_of(pattern.slots, is_kept)) return;
  // The longest first, so that a template that grew twice is taken back step by step.
  auto& patterns = templates_[path];
  const auto shorter = llvm::find_if(
      patterns, [&](const auto& known) { return known.first.slots.size() < pattern.slots.size(); });
  patterns.emplace(shorter, std::move(pattern), rule);
}

void Omissions::AddModule(Fingerprint module, const Term* same, uint32_t rule) {
  modules_[module].first = same;
  modules_[module].second.push_back(rule);
}

const Term* Omissions::Apply(const Term& term, TermFactory& make, std::vector<Use>* uses) const {
  return MapTerm(term, make, [&](const Term& original, const Term& rebuilt) {
    if (exempt_.contains(original.key)) return &original;
    if (rebuilt.kind == Kind::kTemplated) return OfTemplate(&rebuilt, make, uses);
    if (rebuilt.kind != Kind::kAttached) return &rebuilt;
    const auto module = modules_.find(rebuilt.right->key);
    if (module == modules_.end()) return &rebuilt;
    const auto& [same, rules] = module->second;
    for (const uint32_t rule : rules) {
      if (uses != nullptr) uses->emplace_back(rule, rebuilt.right->key);
    }
    return same != nullptr ? make.Pair(Kind::kAttached, rebuilt.left, same) : rebuilt.left;
  });
}

const Term* Omissions::OfTemplate(const Term* term, TermFactory& make,
                                  std::vector<Use>* uses) const {
  const auto patterns = templates_.find(KeyOf(GlobalPath(*term, make)));
  if (patterns == templates_.end()) return term;
  Items arguments = ItemsOf(term->right);
  const size_t written = arguments.size();
  for (const auto& [pattern, rule] : patterns->second) {
    std::optional<Items> kept = pattern.Match(arguments);
    if (!kept) continue;
    arguments = *std::move(kept);
    if (uses != nullptr) uses->emplace_back(rule, term->right->key);
  }
  return arguments.size() == written ? term : WithArguments(*term, arguments, make);
}

}  // namespace cxxremap
