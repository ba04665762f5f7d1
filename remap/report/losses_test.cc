#include "remap/report/losses.h"

#include <cstdint>
#include <tuple>

#include "gtest/gtest.h"
#include "remap/report/report.h"

namespace cxxremap {
namespace {

Finding Lost(std::string_view name, RecordOutcome outcome, uint64_t weight) {
  Finding finding;
  finding.outcome = outcome;
  finding.old_name = finding.new_name = name;
  finding.weight = weight;
  return finding;
}

// calc::v1::add(), calc::v1::sub(), calc::io::put(), and the same in calc::v2
const std::vector<Finding> kFindings = {Lost("_ZN4calc2io3putEv", RecordOutcome::kBodyChanged, 8),
                                        Lost("_ZN4calc2v13addEv", RecordOutcome::kNotFound, 5),
                                        Lost("_ZN4calc2v13subEv", RecordOutcome::kNotFound, 4),
                                        Lost("main", RecordOutcome::kUnchanged, 3)};
const std::vector<std::string_view> kNewNames = {"_Z1av", "_ZN4calc2io3putEv", "_ZN4calc2v23addEv",
                                                 "_ZN4calc2v23mulEv"};

TEST(Losses, AreGroupedByTheOutermostScopeThatIsGone) {
  const std::vector<Loss> losses = HottestLosses(kFindings, Role::kFunction, kNewNames, kNewNames);
  ASSERT_EQ(losses.size(), 2U);
  EXPECT_EQ(std::tuple(losses[0].scope, losses[0].gone, losses[0].amount.count),
            std::tuple("calc::v1", true, 2));
  EXPECT_EQ(losses[0].nearest, "_ZN4calc2v23addEv");
  EXPECT_EQ(std::tuple(losses[1].scope, losses[1].gone), std::tuple("calc::io", false));
}

TEST(Unprofiled, FunctionsBesideTheHottestLossComeFirst) {
  const std::vector<Loss> losses = HottestLosses(kFindings, Role::kFunction, kNewNames, kNewNames);
  std::vector<std::string> listed;
  for (const auto& [name, beside] : ListUnprofiled({5, kNewNames}, losses).listed)
    listed.push_back(std::string(name) + " " + beside);
  EXPECT_EQ(listed,
            (std::vector<std::string>{"_ZN4calc2v23addEv calc::v1", "_ZN4calc2v23mulEv calc::v1",
                                      "_ZN4calc2io3putEv calc::io", "_Z1av "}));
}

TEST(Gate, HoldsUpToTheExactShare) {
  Tally tally;
  for (const Finding& finding : kFindings) tally.Add(finding);
  EXPECT_TRUE(ApplyGate(tally.Fitting(Role::kFunction), tally.Total(Role::kFunction), 15).passed);
  EXPECT_FALSE(
      ApplyGate(tally.Fitting(Role::kFunction), tally.Total(Role::kFunction), 15.0001).passed);
}

}  // namespace
}  // namespace cxxremap
