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
  Resolve(sources.front(), std::move(old_names), nullptr);
}

// What the rules match goes into the comparison of the outlines. The sources are then resolved
// again with its verdicts, so that every pair is made before collisions are resolved.
absl::Status Job::EstimateChangedBodies() {
  if (MovesSamples()) return MoveSamples();
  const bool has_outlines = HasOutline(old_files) && HasOutline(new_files);
  if (!has_outlines || !CanBeEstimated(*sources.front().profile)) {
    if (options.max_guessed) {
      return absl::InvalidArgumentError(
          "--max-guessed needs a sample profile or one of -fprofile-generate, and an outline in "
          "both --from and "
          "--to; for a build that the plugin compiled, use `cxxremap report`");
    }
    if (has_outlines)
      Warn(
          {"nothing is estimated, since outlines serve only samples and the counts of "
           "-fprofile-generate"});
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
    if (source.profile != nullptr) RETURN_IF_ERROR(ResolveWithOutlines(source));
  }
  return absl::OkStatus();
}

bool Job::MovesSamples() const {
  return kind == ProfileKind::kSample && HasOutline(old_files) && HasOutline(new_files);
}

absl::Status Job::MoveSamples() {
  Step("moving samples");
  ASSIGN_OR_RETURN(const auto outlines, JoinOutlines(old_files, new_files));
  auto made = std::make_unique<SampleEstimation>(outlines.first, outlines.second);
  SampleEstimation& counting = *made;
  RETURN_IF_ERROR(ForEachSource([&](Source& source) {
    made->Add(static_cast<const SampleProfile&>(*source.profile));
    made->Add(*source.resolution);
    source.resolution.reset();
    return absl::OkStatus();
  }));
  made->Compare(options.rules, new_build->convention());
  sample_estimation = std::move(made);
  return ForEachSource([&](Source& source) {
    counting.Count(static_cast<const SampleProfile&>(*source.profile),
                   source.moved ? &*source.moved : nullptr);
    return absl::OkStatus();
  });
}

void Job::StartWarnings() {
  rule_usage_.emplace(options.rules, new_build ? &new_build->index() : nullptr);
  WarnOnce(sources.front());
}

void Job::Resolve(Source& source, OldNames old_names, const OutlineVerdicts* verdicts) const {
  source.resolution = std::make_unique<Resolution>(
      resolver_->Resolve(std::move(old_names), new_build.get(), old_files, verdicts));
  source.resolution->SetPlaced(source.profile->PlaceRecords(*source.resolution));
}

// By the rules alone, until the outlines have been compared.
absl::Status Job::ResolveWithOutlines(Source& source) const {
  const OutlineVerdicts* verdicts = estimates() != nullptr ? &estimates()->verdicts : nullptr;
  if (sample_estimation == nullptr) {
    Resolve(source, OldNames(*source.profile), verdicts);
    return absl::OkStatus();
  }
  const auto& profile = static_cast<const SampleProfile&>(*source.profile);
  ASSIGN_OR_RETURN(const bool is_old, sample_estimation->IsOfOldBuild(profile));
  Resolve(source, OldNames(profile), is_old ? verdicts : nullptr);
  if (is_old) source.moved = sample_estimation->Move(profile, *source.resolution);
  return absl::OkStatus();
}

absl::Status Job::ForEachSource(SourceStep work, SourceStep take) {
  const auto load = [&](size_t i) -> absl::StatusOr<Source*> {
    Source& source = sources[i];
    if (source.profile == nullptr) RETURN_IF_ERROR(Reopen(source));
    if (resolver_ && source.resolution == nullptr) RETURN_IF_ERROR(ResolveWithOutlines(source));
    RETURN_IF_ERROR(work(source));
    return &source;
  };
  return ForEachInOrder(sources.size(), load, [&](size_t i, Source* source) {
    WarnOnce(*source);
    RETURN_IF_ERROR(take(*source));
    if (i >= kSourcesKept) {
      source->moved.reset();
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
