#include "remap/estimate/values.h"

#include <algorithm>
#include <map>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "remap/estimate/landmarks.h"
#include "remap/formats/instr/data.h"

namespace cxxremap::estimate {
namespace {

// Adds up the counts of equal values, and keeps the most frequent.
void Combine(ValueSite& site) {
  constexpr size_t kMostValues = 24;  // As many as a run records by default.
  std::map<uint64_t, uint64_t> counts;
  for (const ValueCount& each : site)
    counts[each.value] = llvm::SaturatingAdd(counts[each.value], each.count);
  site.clear();
  for (const auto& [value, count] : counts) site.push_back({value, count});
  instr::SortByCount(site);
  site.resize(std::min(site.size(), kMostValues));
}

// Sizes that are compared say nothing of sizes that are copied.
Key Operation(const Build& build, const Function& function, size_t kind,
              const outline::Site& site) {
  if (kind != InstrRecord::kMemOpSizes) return kind;
  // A block may be long, with a site at every other instruction.
  constexpr size_t kMostSearched = 256;
  for (const auto& each :
       llvm::ArrayRef(function.blocks[site.block].instructions).take_front(kMostSearched)) {
    const llvm::StringRef callee = build.outline.strings[each.callee];
    if (each.location == site.location && callee.ends_with("cmp")) return KeyOf(kind);
  }
  return kind;
}

// The same site in the same function, and then those that one call there leads to.
Keys KeysInFunction(const Measured* function, const Stack& stack) {
  Keys keys;
  for (const Frame& frame : llvm::reverse(stack.frames)) {
    if (function != nullptr) keys.push_back(KeyOf(InFunction(function, frame.outwards)));
  }
  return keys;
}

}  // namespace

Values::Values(const Build& old_build, const std::vector<Measured>& measured,
               const Build& new_build)
    : new_(new_build), new_origins_(new_build) {
  const Origins origins(old_build);
  for (const Measured& old_one : measured) {
    const Function& function = *old_one.function;
    for (size_t kind = 0; kind < function.sites.size(); ++kind) {
      for (const auto [site, values] :
           llvm::zip(function.sites[kind], old_one.record->value_sites[kind])) {
        if (values.empty()) continue;
        const Stack stack(old_build, site.location);
        Keys keys = KeysOf(&old_one, stack);
        keys.append(KeysInFunction(&old_one, stack));
        keys.append(origins.Of(function, site.location));
        const Key operation = Operation(old_build, function, kind, site);
        for (const Key key : keys) llvm::append_range(sites_[KeyOf(key, operation)], values);
      }
    }
  }
  for (auto& [key, site] : sites_) Combine(site);
}

ValueSite Values::At(const Function& function, const Measured* counterpart, size_t kind,
                     size_t index) const {
  const outline::Site& site = function.sites[kind][index];
  const Key operation = Operation(new_, function, kind, site);
  ValueSite values;
  const auto add = [&](Key key) {
    const auto found = sites_.find(KeyOf(key, operation));
    if (found != sites_.end()) llvm::append_range(values, found->second);
    return found != sites_.end();
  };
  const auto add_first = [&](const Keys& keys) {
    return values.empty() && llvm::any_of(keys, add);
  };

  const Stack stack(new_, site.location);
  // In a foreign library, the statement that leads to a site says more than a line that looks
  // alike.
  if (const Origins::Places origins = new_origins_.Of(function, site.location); !origins.empty()) {
    if (!add_first(KeysInFunction(counterpart, stack))) llvm::for_each(origins, add);
    Combine(values);
  }
  add_first(KeysOf(counterpart, stack));
  add_first(KeysInFunction(counterpart, stack));
  if (!values.empty() || counterpart == nullptr) return values;

  // With as many sites as before, their order is something to go by.
  const std::vector<ValueSite>& old_sites = counterpart->record->value_sites[kind];
  const bool comparable =
      old_sites.size() == function.sites[kind].size() &&
      (kind != InstrRecord::kMemOpSizes || counterpart->function->hash == function.hash);
  return comparable ? old_sites[index] : values;
}

}  // namespace cxxremap::estimate
