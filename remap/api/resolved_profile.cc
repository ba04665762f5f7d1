#include "remap/api/resolved_profile.h"

#include <cstdint>
#include <utility>

#include "absl/types/span.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/table.h"
#include "remap/support/status.h"

namespace cxxremap {

absl::StatusOr<std::unique_ptr<ResolvedProfile>> ResolvedProfile::Of(
    std::unique_ptr<Profile> profile, const Resolver& resolver, Symbols new_names,
    const std::optional<NewBuild::OneModule>& module,
    const std::vector<std::string_view>& also_in_profile, const OutlineSteps& steps) {
  std::unique_ptr<ResolvedProfile> resolved(new ResolvedProfile());
  Symbols& names = resolved->names_ = std::move(new_names);
  for (std::string_view& name : names.names) name = llvm::StringRef(name).copy(resolved->arena_);
  ProfileStyle style = ProfileStyle::Of(*profile);
  // A module's names are the compiler's own, so there is nothing to learn from the profile's files.
  if (module) style.files.clear();
  const NewBuild& build =
      resolved->new_build_.emplace(resolver.rules(), absl::Span(&names, 1), style, module);

  const auto resolve = [&](const OutlineVerdicts* verdicts) {
    OldNames old_names(*profile);
    for (const std::string_view name : also_in_profile) old_names.AddCopy(name);
    return resolver.Resolve(std::move(old_names), &build, {}, verdicts);
  };
  const OutlineVerdicts* verdicts = nullptr;
  if (steps.compare) {
    ASSIGN_OR_RETURN(verdicts, steps.compare(*profile, resolve(nullptr)));
  }
  Resolution& resolution = resolved->resolution_.emplace(resolve(verdicts));
  RETURN_IF_ERROR(steps.rename ? steps.rename(*profile, resolution) : profile->Rename(resolution));
  resolved->profile_ = std::move(profile);
  resolved->ListFunctions();
  return resolved;
}

absl::StatusOr<std::unique_ptr<ResolvedProfile>> ResolvedProfile::Of(
    std::unique_ptr<Profile> profile, const Rules& rules,
    const std::vector<std::string_view>& new_names) {
  Symbols list;
  list.names = new_names;
  return Of(std::move(profile), Resolver(rules), std::move(list), std::nullopt);
}

void ResolvedProfile::ListFunctions() {
  const Index::Table& table = Index::Table::Of(new_build_->index());
  const auto list = [&](uint32_t position, const Function& function) {
    const NewName& name = new_build_->names()[position];
    for (const std::string_view key : {name.given, name.name})
      functions_.try_emplace(key, function);
  };
  // Where two records add up, the one that the other joins is listed, so it goes first.
  for (const bool joined : {false, true}) {
    for (const Decision& each : resolution_->decisions()) {
      if (!Fits(each.outcome) || (each.joins != Decision::kNone) != joined) continue;
      list(each.position, {false, each.old_name, each.new_name});
      functions_.try_emplace(each.new_name, Function{false, each.old_name, each.new_name});
    }
  }
  for (const auto& [name, alias] : resolution_->Aliases()) {
    if (const auto found = functions_.find(name); found != functions_.end()) {
      functions_.try_emplace(alias, Function(found->second));
    }
  }
  for (const Decision& each : resolution_->decisions()) {
    if (each.outcome != RecordOutcome::kAmbiguous) continue;
    for (const uint32_t position : table.ClassOf(each.old_name, kMaxCandidates))
      list(position, {true, "", ""});
  }
}

ResolvedProfile::Function ResolvedProfile::Find(std::string_view new_name) const {
  auto found = functions_.find(new_name);
  // Like-named local functions share their samples.
  if (found == functions_.end() && IsSamples(new_build_->convention()))
    found = functions_.find(BareName(new_name));
  return found != functions_.end() ? found->second : Function();
}

}  // namespace cxxremap
