#include "remap/advise/infer/from_files.h"

#include "llvm/ADT/STLExtras.h"
#include "remap/advise/infer/infer.h"
#include "remap/resolve/matching.h"
#include "remap/resolve/new_build.h"
#include "remap/resolve/resolver.h"

namespace cxxremap {
namespace {

InferredRules ResultOf(const Inference& inference) {
  return {AsRuleFile(inference), inference.rules, inference.accepted.size()};
}

// A profile against a new build, as `check` sees it.
struct Resolved {
  Resolved(const Profile& profile, const ProfileStyle& style, absl::Span<const Symbols> old_files,
           absl::Span<const Symbols> new_files, const Rules& rules)
      : new_build(rules, new_files, style),
        resolution(Resolver(rules).Resolve(OldNames(profile), &new_build, old_files)) {}

  NewBuild new_build;
  Resolution resolution;
};

// With its names spelled as the profile's reader will look them up.
Build NewFunctions(const NewBuild& new_build, absl::Span<const Symbols> files) {
  Build build;
  for (const auto [position, name] : llvm::enumerate(new_build.names())) {
    for (const uint64_t hash : new_build.BodyHashes(position)) {
      build.AddBody(name.name, ComparableHash(new_build.convention(), hash), 0);
    }
    build[name.name];
  }
  for (const Symbols& file : files) {
    build.AddCallsAndGaps(file);
    build.AddSourceSymbols(file);
  }
  return build;
}

Build OldFunctions(const Profile& profile, const ProfileStyle& style,
                   absl::Span<const Symbols> old_files, const Resolution& resolution) {
  Build build;
  for (const Decision& decision : resolution.decisions()) {
    build[decision.old_name].is_resolved = decision.in_new_build();
  }
  profile.ForEachUse([&](const NameUse& use) {
    if (use.name.empty() || !use.body_hash || use.context_sensitive) return;
    build.AddBody(use.name, ComparableHash(style.convention, *use.body_hash), use.counters);
  });
  build.AddCallsAndGaps(profile);
  const bool with_files = IsInstrumentation(style.convention) || !style.files.empty();
  for (const Symbols& file : old_files) {
    for (const std::string_view name : file.names) build[with_files ? name : WithoutFile(name)];
    build.AddSourceSymbols(file);
  }
  return build;
}

// Calls visit(name, weight, whether the compiler will use it) for each function's record.
template <typename Visit>
void ForEachRecord(const Resolution& resolution, Visit visit) {
  for (const Finding& finding : resolution.Findings()) {
    if (finding.role != Role::kFunction) continue;
    visit(finding.old_name, static_cast<double>(finding.weight), Fits(finding.outcome));
  }
}

}  // namespace

InferredRules InferRules(const Profile& profile, absl::Span<const Symbols> old_files,
                         absl::Span<const Symbols> new_files, const Rules& known) {
  const ProfileStyle style = ProfileStyle::Of(profile);
  const Resolved before(profile, style, old_files, new_files, known);
  Build old_build = OldFunctions(profile, style, old_files, before.resolution);
  double total = 0;
  ForEachRecord(before.resolution, [&](std::string_view name, double weight, bool /*fits*/) {
    total += weight;
    if (old_build.Find(name) != nullptr) old_build[name].weight += weight;
  });
  const Build new_build = NewFunctions(before.new_build, new_files);

  Inference inference = Infer(old_build, new_build, known, [&](const Rules& rules) {
    const Resolved after(profile, style, old_files, new_files, rules);
    UsableWeights usable;
    ForEachRecord(after.resolution, [&](std::string_view name, double weight, bool fits) {
      if (fits) usable[old_build.Find(name)] += weight;
    });
    return usable;
  });
  inference.total_weight = total;
  return ResultOf(inference);
}

InferredRules InferRules(const Symbols& old_file, const Symbols& new_file, const Rules& known) {
  if (old_file.profile != nullptr) return InferRules(*old_file.profile, {}, {&new_file, 1}, known);
  const bool comparable = old_file.body_hash_kind == new_file.body_hash_kind &&
                          (!old_file.level || !new_file.level || old_file.level == new_file.level);
  const auto functions_of = [&](const Symbols& file) {
    Build build;
    for (const std::string_view name : file.names) build[name];
    build.AddCallsAndGaps(file);
    build.AddSourceSymbols(file);
    if (!comparable) return build;
    for (const BodyHash& body : file.body_hashes) build.AddBody(body.name, body.hash, 0);
    for (const InstrumentedRecord& record : file.records) {
      build.AddBody(record.name, record.hash, record.counters);
    }
    return build;
  };
  const Build old_build = functions_of(old_file);
  const Build new_build = functions_of(new_file);
  return ResultOf(Infer(old_build, new_build, known));
}

}  // namespace cxxremap
