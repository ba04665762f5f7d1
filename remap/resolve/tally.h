#ifndef REMAP_RESOLVE_TALLY_H_
#define REMAP_RESOLVE_TALLY_H_

#include <array>
#include <cstdint>

#include "remap/resolve/finding.h"

namespace cxxremap {

struct Amount {
  Amount& operator+=(const Amount& other) {
    count += other.count;
    weight += other.weight;
    return *this;
  }

  uint64_t count = 0;
  Weight weight = 0;
};

// The share of `whole` out of `scale`, by weight or, if it has none, by count. It is rounded down,
// so that 100% means that nothing at all is missing.
inline uint64_t Share(const Amount& part, const Amount& whole, uint64_t scale) {
  if (whole.weight != 0) return static_cast<uint64_t>(part.weight * scale / whole.weight);
  return whole.count == 0 ? 0 : part.count * scale / whole.count;
}

// In hundredths of a percent.
inline unsigned BasisPoints(const Amount& part, const Amount& whole) {
  return Share(part, whole, 10000);
}

// Counts and weights by role and outcome: the figures of both `convert` and `check`.
class Tally {
 public:
  // The finding stands for its like in that many inputs, and has the weight of them all.
  void Add(const Finding& finding, uint64_t inputs = 1);

  const Amount& Of(Role role, RecordOutcome outcome) const {
    return amounts_[static_cast<size_t>(role)][static_cast<size_t>(outcome)];
  }
  Amount Total(Role role) const;
  Amount Fitting(Role role) const;
  Amount Usable(Role role) const { return Fitting(role) += Of(role, RecordOutcome::kEstimated); }

  // How many findings are hashes for which no name turned up.
  uint64_t nameless() const { return nameless_; }

  // How many are Finding::promoted.
  uint64_t promoted() const { return promoted_; }

  // Whether some weight counts as fitting although nothing showed that its body is the same.
  bool has_uncompared_bodies() const { return has_uncompared_bodies_; }

  // What the profile as a whole is judged by: its functions, unless it only mentions names.
  Role MainRole() const;
  unsigned FitBasisPoints() const { return BasisPoints(Fitting(MainRole()), Total(MainRole())); }
  unsigned UsableBasisPoints() const { return BasisPoints(Usable(MainRole()), Total(MainRole())); }

 private:
  std::array<std::array<Amount, kOutcomes.size()>, kRoles.size()> amounts_;
  uint64_t nameless_ = 0;
  uint64_t promoted_ = 0;
  bool has_uncompared_bodies_ = false;
};

inline void Tally::Add(const Finding& finding, uint64_t inputs) {
  amounts_[static_cast<size_t>(finding.role)][static_cast<size_t>(finding.outcome)] +=
      {inputs, finding.weight};
  if (finding.old_name.empty()) nameless_ += inputs;
  if (finding.promoted) promoted_ += inputs;
  has_uncompared_bodies_ |=
      finding.role == Role::kFunction && Fits(finding.outcome) && !finding.body_compared;
}

inline Amount Tally::Total(Role role) const {
  Amount total;
  for (const RecordOutcome outcome : kOutcomes) total += Of(role, outcome);
  return total;
}

inline Amount Tally::Fitting(Role role) const {
  Amount fitting;
  for (const RecordOutcome outcome : kOutcomes) {
    if (Fits(outcome)) fitting += Of(role, outcome);
  }
  return fitting;
}

inline Role Tally::MainRole() const {
  const bool only_mentions = Total(Role::kFunction).count == 0 && Total(Role::kMention).count != 0;
  return only_mentions ? Role::kMention : Role::kFunction;
}

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_TALLY_H_
