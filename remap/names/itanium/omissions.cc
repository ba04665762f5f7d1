#include "remap/names/itanium/omissions.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/map_term.h"

namespace cxxremap {
namespace {

// Returns the term itself unless it is a reference to a template parameter that has moved.
const Term* MovedReference(const Term* term, const MovedParameters::Positions& positions,
                           TermFactory& make) {
  if (term == nullptr || term->kind != Kind::kText) return term;
  llvm::StringRef digits = term->text();
  if (!digits.consume_front("T") || !digits.consume_back("_")) return term;
  uint32_t number = 0;
  if (!digits.empty() && digits.getAsInteger(10, number)) return term;
  const size_t from = digits.empty() ? 0 : size_t{number} + 1;
  if (from >= positions.size() || positions[from] == from) return term;
  const unsigned to = positions[from];
  return make.Leaf(Kind::kText, to == 0 ? "T_" : "T" + std::to_string(to - 1) + "_");
}

}  // namespace

void MovedParameters::Add(const Term& templated, Positions positions) {
  const auto has_moved = [](const auto& position) { return position.value() != position.index(); };
  if (llvm::any_of(llvm::enumerate(positions), has_moved))
    by_name_[&templated] = std::move(positions);
}

const Term* MovedParameters::Apply(const Term& original, const Term& rebuilt,
                                   TermFactory& make) const {
  const Term& function = original.kind == Kind::kConstrained ? *original.left : original;
  if (by_name_.empty() || function.kind != Kind::kFunction) return &rebuilt;
  const auto moved =
      by_name_.find(function.left->kind == Kind::kMethod ? function.left->left : function.left);
  if (moved == by_name_.end()) return &rebuilt;
  return MapTerm(rebuilt, make, [&](const Term& part, const Term& with_new_parts) {
    // In another function, T_ is that function's parameter, and in a lambda's name the lambda's.
    // The function inside a requires-clause's wrapper has had its turn already.
    if (part.kind == Kind::kFunction && &part != &rebuilt) return &part;
    const Term* left = MovedReference(with_new_parts.left, moved->second, make);
    const Term* right = part.kind == Kind::kScoped
                            ? part.right
                            : MovedReference(with_new_parts.right, moved->second, make);
    return left == part.left && right == part.right ? &part : make.Pair(part.kind, left, right);
  });
}

const Term* InitializedModule(const Term& symbol) {
  if (symbol.kind != Kind::kJoin || symbol.right->kind != Kind::kModule) return nullptr;
  const Term* module = symbol.right;
  for (const Term* part = module; part != nullptr; part = part->left) {
    if (part->right->left->text() == "WP") module = part->left;  // A partition starts here.
  }
  return module;
}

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
  const Term* initialized = InitializedModule(term);
  MovedParameters moved;
  return MapTerm(term, make, [&](const Term& original, const Term& rebuilt) {
    if (exempt_.contains(original.key)) return &original;
    if (rebuilt.kind == Kind::kTemplated) return OfTemplate(original, rebuilt, moved, make, uses);
    if (&original == initialized) {
      const Term* same = OfModule(rebuilt, uses);
      return same != nullptr ? same : &rebuilt;
    }
    if (rebuilt.kind != Kind::kAttached) return moved.Apply(original, rebuilt, make);
    const Term* same = OfModule(*rebuilt.right, uses);
    if (same == rebuilt.right) return &rebuilt;
    return same != nullptr ? make.Pair(Kind::kAttached, rebuilt.left, same) : rebuilt.left;
  });
}

// The module that stands for this one in keys, or null for none.
const Term* Omissions::OfModule(const Term& module, std::vector<Use>* uses) const {
  const auto found = modules_.find(module.key);
  if (found == modules_.end()) return &module;
  const auto& [same, rules] = found->second;
  for (const uint32_t rule : rules) {
    if (uses != nullptr) uses->emplace_back(rule, module.key);
  }
  return same;
}

const Term* Omissions::OfTemplate(const Term& original, const Term& rebuilt, MovedParameters& moved,
                                  TermFactory& make, std::vector<Use>* uses) const {
  const auto patterns = templates_.find(KeyOf(GlobalPath(rebuilt, make)));
  if (patterns == templates_.end()) return &rebuilt;
  Items arguments = ItemsOf(rebuilt.right);
  // The positions that the arguments were written at: first those that stay, then the others.
  MovedParameters::Positions order(arguments.size());
  std::iota(order.begin(), order.end(), 0);
  for (const auto& [pattern, rule] : patterns->second) {
    std::optional<Items> kept = pattern.Match(arguments);
    if (!kept) continue;
    arguments = *std::move(kept);
    auto* next = order.begin();
    for (const auto [i, slot] : llvm::enumerate(pattern.slots)) {
      if (slot.kept) std::rotate(next++, order.begin() + i, order.begin() + i + 1);
    }
    if (uses != nullptr) uses->emplace_back(rule, rebuilt.right->key);
  }
  if (arguments.size() == order.size()) return &rebuilt;
  MovedParameters::Positions positions(order.size());
  for (const auto [to, from] : llvm::enumerate(order)) positions[from] = to;
  moved.Add(original, std::move(positions));
  return WithArguments(rebuilt, arguments, make);
}

}  // namespace cxxremap
