#include "remap/report/unprofiled.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/table.h"
#include "remap/names/itanium/spelling.h"

namespace cxxremap {
namespace {

// A list of names does not say which are functions, but some manglings do.
bool IsData(llvm::StringRef name) {
  const llvm::StringRef symbol = ProfileName::Split(name).symbol;
  return llvm::any_of(std::array{"_ZTV", "_ZTC", "_ZTT", "_ZTI", "_ZTS", "_ZGV", "_ZGR"},
                      [&](const char* prefix) { return symbol.starts_with(prefix); });
}

// Where a person would look for it.
std::string PlaceOf(std::string_view name) {
  const std::vector<std::string> scopes = EnclosingScopes(name);
  return scopes.empty() ? std::string(ProfileName::Split(name).file) : scopes.back();
}

}  // namespace

NewFunctions NewFunctions::Of(const NewBuild& new_build, const std::vector<Finding>& findings,
                              const estimate::Estimates* estimates) {
  std::vector<bool> has_record(new_build.names().size());
  for (const Finding& finding : findings) {
    if (finding.role != Role::kFunction || !Fits(finding.outcome)) continue;
    if (finding.position) has_record[*finding.position] = true;
  }
  const Index::Table& table = Index::Table::Of(new_build.index());
  if (estimates != nullptr) {
    for (const estimate::Estimate& each : estimates->added) {
      if (const auto position = table.PositionOf(WithSemicolon(each.record.name)))
        has_record[*position] = true;
    }
  }
  NewFunctions functions;
  for (uint32_t i = 0; i < has_record.size(); ++i) {
    const NewName& each = new_build.names()[i];
    if (!has_record[i] &&
        (!each.is_function || IsData(each.name) || table.PositionOf(each.name) != i))
      continue;
    ++functions.count;
    if (!has_record[i]) functions.without_record.push_back(each.name);
  }
  return functions;
}

Unprofiled ListUnprofiled(const NewFunctions& functions, const std::vector<Loss>& losses) {
  // A function is beside a loss if it is that function, looks most like it, or shares a scope with
  // one of those. Lesser ranks come first.
  NameMap<size_t> by_name;
  absl::flat_hash_map<std::string, size_t> by_place;
  for (size_t i = 0; i < losses.size(); ++i) {
    const Loss& loss = losses[i];
    for (const std::string_view name : {loss.nearest, loss.hottest.front().new_name}) {
      if (name.empty()) continue;
      by_name.try_emplace(name, 2 * i);
      if (std::string place = PlaceOf(name); !place.empty())
        by_place.try_emplace(std::move(place), 2 * i + 1);
    }
  }
  const size_t far = 2 * losses.size();
  std::vector<std::pair<size_t, std::string_view>> ranked;
  ranked.reserve(functions.without_record.size());
  for (const std::string_view name : functions.without_record) {
    const auto named = by_name.find(name);
    const auto placed =
        named != by_name.end() || by_place.empty() ? by_place.end() : by_place.find(PlaceOf(name));
    ranked.emplace_back(named != by_name.end()     ? named->second
                        : placed != by_place.end() ? placed->second
                                                   : far,
                        name);
  }
  const size_t listed = std::min(ranked.size(), kMaxUnprofiledListed);
  std::partial_sort(ranked.begin(), ranked.begin() + static_cast<ptrdiff_t>(listed), ranked.end());

  Unprofiled unprofiled = {ranked.size(), functions.count, {}};
  for (const auto& [rank, name] : llvm::ArrayRef(ranked).take_front(listed)) {
    unprofiled.listed.push_back({name, rank < far ? losses[rank / 2].scope : ""});
  }
  return unprofiled;
}

}  // namespace cxxremap
