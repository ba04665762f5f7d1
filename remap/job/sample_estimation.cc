#include "remap/job/sample_estimation.h"

#include <utility>

#include "remap/report/words.h"
#include "remap/support/status.h"

namespace cxxremap {

using estimate::Discriminators;
using estimate::MovedSamples;
using Origin = estimate::SampleMover::Origin;

SampleEstimation::SampleEstimation(std::shared_ptr<const outline::Outline> old_outline,
                                   std::shared_ptr<const outline::Outline> new_outline, Scope scope)
    : old_outline_(outline::ForSamples(std::move(old_outline))),
      new_outline_(outline::ForSamples(std::move(new_outline))),
      scope_(scope) {
  estimates_.old_build = old_outline_.get();
  estimates_.new_build = new_outline_.get();
}

void SampleEstimation::Add(const Resolution& resolution) {
  const auto keep = [&](llvm::StringRef text) -> std::string_view { return saver_.save(text); };
  for (const Decision& decision : resolution.decisions()) {
    if (matches_.contains(decision.old_name)) continue;
    const bool is_match = decision.in_new_build() && IsMatched(decision.outcome);
    matches_.emplace(keep(decision.old_name), is_match ? keep(decision.new_name) : "");
  }
}

void SampleEstimation::Add(const SampleProfile& profile) {
  const Discriminators own =
      estimate::DiscriminatorsOf(profile.samples(), *old_outline_, *new_outline_);
  discriminators_ = discriminators_.value_or(own) == own ? own : Discriminators::kUnknown;
  has_probes_ |= profile.samples().traits.probes;
}

void SampleEstimation::Compare(const Rules& rules, Convention convention) {
  mover_.emplace(*old_outline_, *new_outline_, rules, matches_, convention, *discriminators_);
  estimates_.verdicts = mover_->verdicts();
}

absl::StatusOr<bool> SampleEstimation::IsOfOldBuild(const SampleProfile& profile) const {
  const Origin origin = mover_->OriginOf(profile.samples());
  if (origin != Origin::kNeither) return origin == Origin::kOldBuild;
  return FileError(profile.file(),
                   "is not of the build that the old outline shows: most of its samples are on "
                   "lines that have no code there; outline the sources that were sampled");
}

MovedSamples SampleEstimation::Move(const SampleProfile& profile, Resolution& resolution) const {
  MovedSamples moved = mover_->Move(profile.samples(), resolution, scope_);
  resolution.SetCarried(std::exchange(moved.carried, {}));
  return moved;
}

void SampleEstimation::Count(const SampleProfile& profile, const MovedSamples* moved) {
  if (moved == nullptr) of_new_build_.push_back(profile.file());
  for (const auto& [function, record] : moved ? moved->work : mover_->WorkOf(profile.samples())) {
    const auto [sum, is_first] = work_.try_emplace(function, record);
    if (!is_first) sum->second.work += record.work;
  }
  if (moved != nullptr) {
    for (const auto& [symbol, calls] : moved->new_calls) estimates_.new_calls[symbol] += calls;
  }
  mover_->Describe(work_, estimates_);
}

std::vector<std::string> SampleEstimation::Notes() const {
  std::vector<std::string> notes;
  if (!of_new_build_.empty()) {
    const size_t others = of_new_build_.size() - 1;
    notes.push_back("no sample of " + of_new_build_.front() +
                    (others != 0 ? " and " + Plural(others, "other profile") : "") +
                    " was moved, since its names and lines are those of the new build");
  }
  if (has_probes_) {
    notes.emplace_back("functions were only paired, since clang matches pseudo-probes by itself");
  } else if (!old_outline_->IsForSamples() || !new_outline_->IsForSamples()) {
    notes.push_back(std::string("the ") + (old_outline_->IsForSamples() ? "new" : "old") +
                    " outline was not made for samples, so only whole lines were moved; make it "
                    "with --extra-arg=-fdebug-info-for-profiling");
  }
  return notes;
}

absl::Status ApplyMove(std::optional<MovedSamples> moved, const Resolution& resolution,
                       Profile& profile) {
  if (!moved || !moved->functions) return profile.Rename(resolution);
  return static_cast<SampleProfile&>(profile).Replace(*std::move(moved->functions), resolution);
}

}  // namespace cxxremap
