#include "remap/resolve/plain_names.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/names/name_map.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {
namespace {

// "a.cc;Blend<int>" gives "b.cc;Mix<int>", if the rules moved its file and renamed it so.
std::string OldPlainName(const NewName& function, const Rewriter& backward) {
  const size_t start = function.name.size() - AfterFile(function.name).size();
  const std::string_view file = function.name.substr(0, start);
  const std::string_view arguments =
      function.name.substr(std::min(function.name.find('<', start), function.name.size()));
  const Rewrite old = backward.Apply(std::string(file).append(function.stand_in));
  if (old.outcome != Rewrite::Outcome::kRewritten) return std::string(function.name);
  const size_t old_start = old.name.size() - AfterFile(old.name).size();
  return old.name.substr(0, old_start) + PlainNameOf(old.name.substr(old_start)).append(arguments);
}

}  // namespace

void MatchPlainNames(const NewBuild& build, const Rewriter& backward, Decisions& decisions) {
  // For each old name, the new ones and their positions in the build.
  absl::flat_hash_map<std::string, std::map<std::string_view, uint32_t>> successors;
  const std::vector<NewName>& names = build.names();
  for (uint32_t i = 0; i < names.size(); ++i) {
    if (names[i].stand_in.empty()) continue;
    successors[OldPlainName(names[i], backward)].emplace(names[i].name, i);
  }
  if (successors.empty()) return;
  // A C function, for one, keeps its plain name whatever becomes of a namesake in a namespace.
  for (uint32_t i = 0; i < names.size(); ++i) {
    const auto found = successors.find(std::string(names[i].name));
    if (names[i].stand_in.empty() && found != successors.end()) {
      found->second.emplace(names[i].name, i);
    }
  }

  NameMap<uint32_t> owners;  // The decision that has each new name.
  std::vector<uint32_t> renamed;
  for (uint32_t i = 0; i < decisions.list.size(); ++i) {
    Decision& decision = decisions.list[i];
    if (const auto found = successors.find(std::string(decision.old_name));
        found != successors.end()) {
      const auto same = found->second.find(decision.old_name);
      const auto [name, position] = *(same != found->second.end() ? same : found->second.begin());
      for (const auto& other : found->second) {
        if (other.first != name) decisions.aliases.emplace_back(i, other.first);
      }
      if (name != decision.old_name) {
        decision = {decision.old_name, name, RecordOutcome::kRenamed, position};
        renamed.push_back(i);
        continue;
      }
    }
    if (decision.in_new_build() && decision.joins == Decision::kNone) {
      owners.emplace(decision.new_name, i);
    }
  }
  // Sharing a plain name is no collision.
  for (const uint32_t i : renamed) {
    const auto [owner, is_first] = owners.emplace(decisions.list[i].new_name, i);
    if (!is_first) decisions.list[i].joins = owner->second;
  }
}

}  // namespace cxxremap
