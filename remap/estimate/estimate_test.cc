// Each stage through made-up outlines, in which a record lists the count of every block. The tests
// in tests/ let clang judge the same on real programs.

#include "remap/estimate/estimate.h"

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "remap/estimate/evidence/measure.h"
#include "remap/estimate/priors/guess.h"
#include "remap/outline/test_outline.h"

namespace cxxremap::estimate {
namespace {

using outline::FunctionNamed;
using outline::MakeTestOutline;
using outline::TestFunction;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Counts = std::vector<uint64_t>;

// It makes the profile's cold threshold 100.
const TestFunction kBackground = {"background",
                                  {{"warm", {1}}, {"loop", {2, 3}}, {"body", {1}}, {"end"}}};
const Counts kBackgroundCounts = {100, 10'000'100, 10'000'000, 100};

class EstimateTest : public testing::Test {
 protected:
  void Run(std::vector<TestFunction> before, std::vector<TestFunction> now,
           std::map<std::string, Counts> counts) {
    before.push_back(kBackground);
    now.push_back(kBackground);
    counts["background"] = kBackgroundCounts;
    old_ = MakeTestOutline({{"a.cc", before}});
    new_ = MakeTestOutline({{"a.cc", now}});
    Matches matches;
    for (const auto& [name, counters] : counts) {
      const Function& function = FunctionNamed(old_, name);
      InstrRecord& record = profile_.records.emplace_back();
      record.name = old_.NameOf(function);
      record.body_hash = function.hash;
      record.counters = counters;
      if (FunctionNames(new_).Find(name) != 0) matches.names[record.name] = record.name;
    }
    absl::StatusOr<Estimates> estimates = EstimateProfile(profile_, Rules(), matches, old_, new_);
    ASSERT_EQ(estimates.status(), absl::OkStatus());
    estimates_ = *std::move(estimates);
  }

  // Empty if it has no estimated record.
  Counts CountsOf(const std::string& name) const {
    for (const Estimate& each : estimates_.added) {
      if (each.record.name == name) return each.record.counters;
    }
    return {};
  }

  Outline old_;
  Outline new_;
  instr::Data profile_;
  Estimates estimates_;
};

const TestFunction kChoose = {"choose",
                              {{"less n 10", {1, 2}}, {"add", {3}}, {"sub", {3}}, {"ret"}}};

TEST_F(EstimateTest, WithoutAChangeNothingIsEstimated) {
  Run({kChoose}, {kChoose}, {{"choose", {9000, 9000, 0, 9000}}});
  EXPECT_TRUE(estimates_.added.empty());
  EXPECT_TRUE(estimates_.verdicts.left_out.empty());
  EXPECT_GT(estimates_.trust.total.measured, 0);
  EXPECT_EQ(estimates_.trust.total.carried + estimates_.trust.total.guessed, 0);
}

TEST_F(EstimateTest, AMeasuredZeroStaysAndANewPathIsNotCold) {
  const TestFunction edited = {"choose",
                               {{"check", {1, 2}},
                                {"fail", {5}},
                                {"less n 10", {3, 4}},
                                {"add", {5}},
                                {"sub", {5}},
                                {"ret"}}};
  Run({kChoose}, {edited}, {{"choose", {90000, 90000, 0, 90000}}});
  const Counts counts = CountsOf("choose");
  ASSERT_EQ(counts.size(), 6U);
  EXPECT_GT(counts[1], 100U);
  EXPECT_NEAR(counts[3], 90000, 4500);
  EXPECT_EQ(counts[4], 0U);
  EXPECT_EQ(estimates_.verdicts.left_out.begin()->second, RecordOutcome::kEstimated);
}

TEST_F(EstimateTest, AZeroBehindAChangedConditionDoesNotStay) {
  TestFunction edited = kChoose;
  edited.blocks[0].line = "less n 99";
  Run({kChoose}, {edited}, {{"choose", {90000, 90000, 0, 90000}}});
  EXPECT_GT(CountsOf("choose").at(2), 100U);
}

TEST_F(EstimateTest, ANewLoopIsWarmAndLongAndSoIsWhatItCalls) {
  const TestFunction callee = {"callee", {{"work"}}};
  Run({{"f", {{"start", {1}}, {"ret"}}}, callee},
      {{"f", {{"start", {1}}, {"again", {2, 3}}, {"call", {1}, "callee"}, {"ret"}}}, callee},
      {{"f", {1, 1}}, {"callee", {0}}});
  EXPECT_GT(CountsOf("f").at(2), 100U);
  EXPECT_GE(CountsOf("f").at(2), 16 * CountsOf("f").at(0));
  EXPECT_GT(CountsOf("callee").at(0), 100U);
  EXPECT_GT(estimates_.trust.total.guessed, 0);
  EXPECT_EQ(estimates_.trust.functions.at(0).name, "f");
}

TEST_F(EstimateTest, ALoopDoesNotRunAwayOnTheCountsOfABranchElsewhere) {
  // The old branch never failed. The new code has it again, as the only way out of a loop.
  const std::string test = "less a b c d e f g";
  Run({{"f", {{test, {1, 2}}, {"one", {3}}, {"two", {3}}, {"ret"}}},
       {"g", {{"begin", {1}}, {"end"}}}},
      {{"f", {{"ret"}}}, {"g", {{"begin", {1}}, {test, {2, 3}}, {"step", {1}}, {"end"}}}},
      {{"f", {90000, 90000, 0, 90000}}, {"g", {1000, 1000}}});
  EXPECT_LT(CountsOf("g").at(1), 1000U * 200);
}

TEST_F(EstimateTest, AFunctionWhoseAddressIsNowTakenLosesItsZeros) {
  const TestFunction target = {"target", {{"work"}}};
  Run({{"f", {{"store"}}}, target}, {{"f", {{"store", {}, "", "target"}}}, target},
      {{"f", {1}}, {"target", {0}}});
  EXPECT_GT(CountsOf("target").at(0), 100U);
}

TEST_F(EstimateTest, AGuessedPairPassesOnCountsButNoZeros) {
  // f(int) and g(int) become f(long) and g(long).
  Run({{"_Z1fi", {{"first"}}}, {"_Z1gi", {{"second"}}}},
      {{"_Z1fl", {{"first"}}}, {"_Z1gl", {{"second"}}}}, {{"_Z1fi", {500}}, {"_Z1gi", {0}}});
  EXPECT_THAT(CountsOf("_Z1fl"), ElementsAre(500));
  EXPECT_EQ(estimates_.verdicts.partners.at("_Z1fi"), "_Z1fl");
  EXPECT_TRUE(CountsOf("_Z1gl").empty());
  EXPECT_FALSE(estimates_.verdicts.partners.contains("_Z1gi"));
}

TEST(MeasureTest, RefusesAProfileOfOtherBodies) {
  const Outline outline = MakeTestOutline({{"a.cc", {kChoose}}});
  instr::Data profile;
  profile.records.push_back({"choose", 0, 12345, {1, 1, 0, 1}, {}, {}});
  EXPECT_THAT(std::string(Measure(profile, outline, outline)->fit.message()),
              HasSubstr("is of another build"));
}

// An outer loop at block 1, and an inner one at block 2.
const TestFunction kNested = {
    "f", {{"start", {1}}, {"outer", {2, 5}}, {"inner", {3, 4}}, {"a", {2}}, {"b", {1}}, {"ret"}}};

TEST(GraphTest, FindsNestedLoopsAndTheirExits) {
  const Graph graph(MakeTestOutline({{"a.cc", {kNested}}}).functions[1]);
  const Loops loops(graph);
  std::vector<uint32_t> exits;
  for (uint32_t edge = 0; edge < graph.source.size(); ++edge) {
    if (loops.IsExit(edge)) exits.push_back(graph.target[edge]);
  }
  EXPECT_THAT(exits, ElementsAre(5, 4));
  EXPECT_EQ(loops.LoopOf(3), 2U);
  EXPECT_EQ(loops.ParentOf(2), 1U);
  EXPECT_EQ(loops.DominatorOf(4), 2U);
}

TEST(GraphTest, WorksOutTheBlocksThatHaveNoCounter) {
  Outline outline = MakeTestOutline({{"a.cc", {kNested}}});
  Function& function = outline.functions[1];
  for (const int block : {0, 1, 2}) function.blocks[block].counter = outline::kNoCounter;
  EXPECT_THAT(FlowFromCounters(outline, function, Graph(function), {0, 0, 0, 70, 10, 2}).blocks,
              ElementsAre(2, 12, 80, 70, 10, 2));
}

TEST(GuessTest, ALoopBeforeAThrowStillEnds) {
  Outline outline = MakeTestOutline(
      {{"a.cc", {{"f", {{"a", {1}}, {"again", {2, 3}}, {"destroy", {1}}, {"resume"}}}}}});
  outline.functions[1].blocks[3].terminator = outline::Terminator::kDeadEnd;
  const Build build(outline);
  const Graph graph(outline.functions[1]);
  EXPECT_GT(GuessEdges(build, outline.functions[1], graph, Loops(graph),
                       CountAllocations(build))[graph.first_edge[1] + 1],
            0.1);
}

TEST(GuessTest, AllocatingIsRareAndWhatCannotReturnNeverRuns) {
  Outline outline = MakeTestOutline(
      {{"a.cc",
        {{"f", {{"a", {1, 2}}, {"abort"}, {"b", {3, 4}}, {"grow", {4}, "malloc"}, {"ret"}}}}}});
  outline.functions[1].blocks[1].terminator = outline::Terminator::kDeadEnd;
  const Build build(outline);
  const Graph graph(outline.functions[1]);
  const std::vector<double> guesses =
      GuessEdges(build, outline.functions[1], graph, Loops(graph), CountAllocations(build));
  EXPECT_LT(guesses[graph.first_edge[0]], kNever);
  EXPECT_LT(guesses[graph.first_edge[2]], 0.2);
}

}  // namespace
}  // namespace cxxremap::estimate
