#include "remap/resolve/tally.h"

namespace cxxremap {

uint64_t Share(const Amount& part, const Amount& whole, uint64_t scale) {
  if (whole.weight != 0) return static_cast<uint64_t>(part.weight * scale / whole.weight);
  return whole.count == 0 ? 0 : part.count * scale / whole.count;
}

void Tally::Add(const Finding& finding, uint64_t inputs) {
  amounts_[static_cast<size_t>(finding.role)][static_cast<size_t>(finding.outcome)] +=
      {inputs, finding.weight};
  if (finding.old_name.empty()) nameless_ += inputs;
  if (finding.promoted) promoted_ += inputs;
  has_uncompared_bodies_ |=
      finding.role == Role::kFunction && Fits(finding.outcome) && !finding.body_compared;
}

Amount Tally::Total(Role role) const {
  Amount total;
  for (const RecordOutcome outcome : kOutcomes) total += Of(role, outcome);
  return total;
}

Amount Tally::Fitting(Role role) const {
  Amount fitting;
  for (const RecordOutcome outcome : kOutcomes) {
    if (Fits(outcome)) fitting += Of(role, outcome);
  }
  return fitting;
}

Role Tally::MainRole() const {
  const bool only_mentions = Total(Role::kFunction).count == 0 && Total(Role::kMention).count != 0;
  return only_mentions ? Role::kMention : Role::kFunction;
}

}  // namespace cxxremap
