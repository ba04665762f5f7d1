#include "remap/job/job.h"

#include <future>
#include <memory>
#include <utility>

#include "remap/support/in_order.h"
#include "remap/support/status.h"

namespace cxxremap {

void Job::MatchNames(bool keeps_uniq) {
  Step("indexing the new names");
  auto indexing = std::async(std::launch::async, [&] {
    if (new_files.empty()) return;
    ProfileStyle wanted = style.get();
    if (keeps_uniq && IsSamples(wanted.convention)) wanted.convention = Convention::kSamples;
    new_build = std::make_unique<NewBuild>(options.rules, new_files, wanted);
  });
  OldNames old_names(*sources.front().profile);
  resolver_.emplace(options.rules);
  indexing.get();

  Step("matching " + sources.front().name());
  Resolve(sources.front(), std::move(old_names));
}

// What the rules match goes into the comparison of the outlines. The sources are then resolved
// again with its verdicts, so that every pair is made before collisions are resolved.
absl::Status Job::EstimateChangedBodies() {
  const bool has_outlines = HasOutline(old_files) && HasOutline(new_files);
  if (!has_outlines || !CanBeEstimated(*sources.front().profile)) {
    if (options.max_guessed) {
      return absl::InvalidArgumentError(
          "--max-guessed needs a profile of -fprofile-generate, and an outline in both --from and "
          "--to; for a build that the plugin compiled, use `cxxremap report`");
    }
    if (has_outlines)
      Warn({"nothing is estimated, since outlines serve only the counts of -fprofile-generate"});
    return absl::OkStatus();
  }
  Step("estimating");
  const bool is_one = sources.size() == 1 && sources[0].files.size() == 1;
  auto made = std::make_unique<Estimation>(is_one ? sources[0].name() : "the sum of the profiles");
  RETURN_IF_ERROR(ForEachSource(
      [&](Source& source) { return made->Add(*source.profile, *source.resolution); }));
  RETURN_IF_ERROR(made->Finish(options, old_files, new_files));
  Warn(made->Warnings());
  estimation = std::move(made);
  for (Source& source : sources) {
    if (source.profile != nullptr) Resolve(source, OldNames(*source.profile));
  }
  return absl::OkStatus();
}

void Job::StartWarnings() {
  rule_usage_.emplace(options.rules, new_build ? &new_build->index() : nullptr);
  WarnOnce(sources.front());
}

void Job::Resolve(Source& source, OldNames old_names) const {
  source.resolution = std::make_unique<Resolution>(
      resolver_->Resolve(std::move(old_names), new_build.get(), old_files,
                         estimation != nullptr ? &estimates()->verdicts : nullptr));
  source.resolution->SetPlaced(source.profile->PlaceRecords(*source.resolution));
}

absl::Status Job::ForEachSource(SourceStep work, SourceStep take) {
  const auto load = [&](size_t i) -> absl::StatusOr<Source*> {
    Source& source = sources[i];
    if (source.profile == nullptr) RETURN_IF_ERROR(Reopen(source));
    if (resolver_ && source.resolution == nullptr) Resolve(source, OldNames(*source.profile));
    RETURN_IF_ERROR(work(source));
    return &source;
  };
  return ForEachInOrder(sources.size(), load, [&](size_t i, Source* source) {
    WarnOnce(*source);
    RETURN_IF_ERROR(take(*source));
    if (i >= kSourcesKept) {
      source->profile.reset();
      source->resolution.reset();
    }
    return absl::OkStatus();
  });
}

absl::Status Job::ForEachSource(SourceStep take) {
  return ForEachSource([](Source&) { return absl::OkStatus(); }, take);
}

}  // namespace cxxremap
