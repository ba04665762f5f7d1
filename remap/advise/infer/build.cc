#include "remap/advise/infer/build.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap {

Function& Build::operator[](std::string_view name) {
  const auto [position, added] = positions_.try_emplace(name, functions_.size());
  if (added) functions_.emplace_back().name = name;
  return functions_[position->second];
}

const Function* Build::Find(std::string_view name) const {
  const auto position = positions_.find(name);
  return position != positions_.end() ? &functions_[position->second] : nullptr;
}

const Build::Callees* Build::CalleesOf(const Function& function) const {
  const auto callees = callees_.find(function.name);
  return callees != callees_.end() ? &callees->second : nullptr;
}

void Build::AddBody(std::string_view name, uint64_t hash, uint32_t counters) {
  Function& function = (*this)[name];
  if (!llvm::is_contained(function.body_hashes, hash)) function.body_hashes.push_back(hash);
  function.counters = std::max(function.counters, counters);
}

void Build::AddCallsAndGaps(const Profile& profile) {
  lists_all_ &= profile.kind() == ProfileKind::kInstrumentation;
  if (profile.kind() != ProfileKind::kSample) return;
  std::vector<std::string_view> callers;
  profile.ForEachUse([&](const NameUse& use) {
    if (use.role == NameUse::Role::kFunction) callers.push_back(use.name);
    if (use.caller == NameUse::kNoCaller || use.role == NameUse::Role::kVTable) return;
    if (Find(use.name) == nullptr) return;
    const auto callee = callees_[callers[use.caller]].try_emplace(use.location, use.name).first;
    if (callee->second != use.name) callee->second = {};
  });
}

void Build::AddCallsAndGaps(const Symbols& file) {
  lists_all_ &= !file.lacks_inlined;
  if (file.profile != nullptr) AddCallsAndGaps(*file.profile);
}

void Build::AddSourceSymbols(const Symbols& file) {
  source_symbols_.insert(file.source_symbols.begin(), file.source_symbols.end());
}

Functions AllOf(const Build& build) {
  Functions functions;
  functions.reserve(build.functions().size());
  for (const Function& function : build.functions()) functions.push_back(&function);
  return functions;
}

std::vector<std::string_view> NamesOf(const Functions& functions) {
  std::vector<std::string_view> names;
  names.reserve(functions.size());
  for (const Function* function : functions) names.push_back(function->name);
  return names;
}

BodyHashes HashesOf(const Functions& olds, const Functions& news) {
  const auto in = [](const Functions& functions) {
    return [&functions](uint32_t position) { return functions[position]->body_hashes; };
  };
  const auto has_hash = [](const Function* function) { return !function->body_hashes.empty(); };
  if (llvm::none_of(olds, has_hash) || llvm::none_of(news, has_hash)) return {};
  return {in(olds), in(news)};
}

}  // namespace cxxremap
