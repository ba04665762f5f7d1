#include "remap/estimate/evidence/values.h"

#include <algorithm>
#include <map>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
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

// The kind of a site, where a comparison of memory counts as a kind of its own: the sizes that are
// compared say nothing of those that are copied.
Hash Operation(const Build& build, const Function& function, size_t kind,
               const outline::Site& site) {
  if (kind != InstrRecord::kMemOpSizes) return kind;
  // A block may be long, with a site at every other instruction.
  constexpr size_t kMostSearched = 256;
  for (const auto& each :
       llvm::ArrayRef(function.blocks[site.block].instructions).take_front(kMostSearched)) {
    const llvm::StringRef callee = build.outline.strings[each.callee];
    if (each.location == site.location && callee.ends_with("cmp")) return HashOf(kind);
  }
  return kind;
}

// The keys of a site in one old function: that of the site itself, and then that of each call at
// which it was inlined, which all the sites inside that call share.
Keys KeysInFunction(const Measured* function, const InlineStack& stack) {
  Keys keys;
  for (const InlineStack::Frame& frame : llvm::reverse(stack.frames)) {
    if (function != nullptr) keys.push_back(HashOf(InFunction(function, frame.outwards)));
  }
  return keys;
}

bool IsShared(const InlineStack::Frame& frame) { return !frame.is_foreign; }

}  // namespace

Origins::Origins(const Build& build) : build_(build) {
  constexpr size_t kMostOrigins = 8;
  const CallGraph calls(build);
  for (const uint32_t caller : calls.CallersFirst()) {
    calls.ForEachCall(caller, [&](const CallGraph::Call& call) {
      const Function* const callee = build.functions[call.callee];
      if (!build.IsForeign(*callee)) return;
      for (const Hash place : LastSharedPlaces(*build.functions[caller], call.location)) {
        Keys& known = of_function_[callee];
        if (known.size() < kMostOrigins && !llvm::is_contained(known, place))
          known.push_back(place);
      }
    });
  }
}

Keys Origins::LastSharedPlaces(const Function& function, Id location) const {
  const InlineStack stack(build_, location);
  const auto shared = llvm::ArrayRef(stack.frames).drop_until(IsShared).take_while(IsShared);
  if (!shared.empty()) return {shared.back().place};
  const auto found = of_function_.find(&function);
  return found != of_function_.end() ? found->second : Keys();
}

Keys Origins::Of(const Function& function, Id location) const {
  if (llvm::all_of(InlineStack(build_, location).frames, IsShared)) return {};
  return LastSharedPlaces(function, location);
}

Values::Values(const change::Change& change, const Measurement& measurement)
    : new_(change.new_build()), new_origins_(new_) {
  const Build& old_build = change.old_build();
  const Origins origins(old_build);
  for (const Measured& old_one : measurement.functions) {
    const Function& function = *old_one.function;
    for (size_t kind = 0; kind < function.sites.size(); ++kind) {
      for (const auto [site, values] :
           llvm::zip(function.sites[kind], old_one.record->value_sites[kind])) {
        if (values.empty()) continue;
        const InlineStack stack(old_build, site.location);
        Keys keys = KeysOf(&old_one, stack);
        keys.append(KeysInFunction(&old_one, stack));
        keys.append(origins.Of(function, site.location));
        const Hash operation = Operation(old_build, function, kind, site);
        for (const Hash key : keys) llvm::append_range(sites_[HashOf(key, operation)], values);
      }
    }
  }
  for (auto& [key, site] : sites_) Combine(site);
}

ValueSite Values::At(const Function& function, const Measured* counterpart, size_t kind,
                     size_t index) const {
  const outline::Site& site = function.sites[kind][index];
  const Hash operation = Operation(new_, function, kind, site);
  ValueSite values;
  const auto add = [&](Hash key) {
    const auto found = sites_.find(HashOf(key, operation));
    if (found != sites_.end()) llvm::append_range(values, found->second);
    return found != sites_.end();
  };
  const auto add_first = [&](const Keys& keys) {
    return values.empty() && llvm::any_of(keys, add);
  };

  const InlineStack stack(new_, site.location);
  // In a foreign library, the statement that leads to a site says more than a line that looks
  // alike.
  if (const Keys origins = new_origins_.Of(function, site.location); !origins.empty()) {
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
