#include "remap/change/change.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/change/bodies.h"
#include "remap/outline/test_outline.h"

namespace cxxremap::change {
namespace {

using outline::FunctionNamed;
using outline::MakeTestOutline;
using outline::TestFunction;
using outline::TestUnit;
using pairing::Reason;
using ::testing::ElementsAre;

// Two outlines, of which the rules match the functions that have equal names.
class Diff {
 public:
  Diff(const std::vector<TestUnit>& before, const std::vector<TestUnit>& now,
       const std::vector<std::string>& ambiguous = {})
      : old_(MakeTestOutline(before)),
        new_(MakeTestOutline(now)),
        change_(old_, new_, Rules(), EqualNames(ambiguous)) {}

  const Change& change() const { return change_; }
  const Function& Old(std::string_view name) const { return FunctionNamed(old_, name); }
  const Function& New(std::string_view name) const { return FunctionNamed(new_, name); }
  const pairing::Pair* PairOf(std::string_view name) const {
    return change_.functions().OfOld(Old(name).name);
  }
  std::string PartnerOf(std::string_view name) const {
    return PairOf(name) != nullptr ? new_.strings[PairOf(name)->new_id] : "";
  }

 private:
  ExactMatches EqualNames(const std::vector<std::string>& ambiguous) const {
    ExactMatches matches;
    for (const Function& before : old_.functions) {
      for (const Function& now : new_.functions) {
        if (before.name != 0 && old_.NameOf(before) == new_.NameOf(now))
          matches.names.emplace_back(before.name, now.name);
      }
    }
    for (const std::string& name : ambiguous) matches.ambiguous.insert(Old(name).name);
    return matches;
  }

  Outline old_;
  Outline new_;
  Change change_;
};

TestFunction Straight(const std::string& name, const std::vector<std::string>& lines) {
  TestFunction function = {name, {}};
  for (const std::string& line : lines)
    function.blocks.push_back({line, {static_cast<uint32_t>(function.blocks.size() + 1)}});
  function.blocks.back().targets.clear();
  return function;
}

TEST(LineMapTest, FollowsLinesThatMovedOrWereEdited) {
  const Outline before = MakeTestOutline(
      {{"a.cc", {Straight("f", {"one", "add a b c d e", "gone", "sum = u + v * w - x / y % z"})}}});
  const Outline now =
      MakeTestOutline({{"a.cc", {Straight("f", {"fresh", "one", "add a b c d other"})}},
                       {"b.cc", {Straight("g", {"sum = u + v * w - x / y % z"})}}});
  const LineMap lines(before, now);
  EXPECT_THAT((std::vector{lines.NewLine(1), lines.NewLine(2), lines.NewLine(3), lines.NewLine(4)}),
              ElementsAre(2, 3, 0, 4));
  EXPECT_EQ(lines.OldLine(1), 0U);
}

TEST(LineMapTest, ANewCaseDoesNotTakeTheFirstLineOfTheNext) {
  Outline before = MakeTestOutline({{"a.cc", {Straight("f", {"add", "pop", "modulo"})}}});
  Outline now =
      MakeTestOutline({{"a.cc", {Straight("f", {"add", "pop", "divide", "pop", "modulo"})}}});
  // Each "pop" comes after a label, which has no code.
  for (const auto [id, number] : llvm::enumerate(std::array{0, 1, 3, 4}))
    before.lines[id].number = number;
  for (const auto [id, number] : llvm::enumerate(std::array{0, 1, 3, 4, 6, 7}))
    now.lines[id].number = number;
  EXPECT_EQ(LineMap(before, now).NewLine(2), 4U);
}

TEST(ChangeTest, EachPairHasItsReasonAndOnlyTheRulesAreExact) {
  // f(int) becomes f(long), and a static function moves with its file.
  const Diff diff(
      {{"a.cc",
        {Straight("same", {"a"}), Straight("_Z1fi", {"b", "c"}), Straight("a.cc;local", {"d"})}}},
      {{"a.cc",
        {Straight("same", {"a"}), Straight("_Z1fl", {"b", "c"}),
         Straight("lib/a.cc;local", {"d"})}}});
  EXPECT_TRUE(diff.PairOf("same")->exact);
  EXPECT_EQ(diff.PartnerOf("_Z1fi"), "_Z1fl");
  EXPECT_EQ(diff.PairOf("_Z1fi")->reason, Reason::kQualifiedName);
  EXPECT_FALSE(diff.PairOf("_Z1fi")->exact);
  EXPECT_EQ(diff.PairOf("a.cc;local")->reason, Reason::kSymbol);
}

TEST(ChangeTest, ALikeNameWithoutEnoughOfTheSameLinesIsNoPair) {
  const std::vector<TestUnit> before = {{"a.cc", {Straight("_Z1fi", {"a", "b", "c", "end"})}}};
  EXPECT_EQ(Diff(before, {{"a.cc", {Straight("_Z1fl", {"x", "y"})}}}).PartnerOf("_Z1fi"), "");
  const std::vector<TestUnit> now = {{"a.cc", {Straight("_Z1fl", {"x", "y", "z", "end"})}}};
  EXPECT_EQ(Diff(before, now).PartnerOf("_Z1fi"), "_Z1fl");
  EXPECT_EQ(Diff(before, now, /*ambiguous=*/{"_Z1fi"}).PartnerOf("_Z1fi"), "");
}

TEST(ChangeTest, ANewProgramsMainHasNoOldBody) {
  const TestUnit app = {"app.cc", {Straight("main", {"a"})}};
  const Diff diff({app}, {app, {"tool.cc", {Straight("main", {"x", "y"})}}});
  const std::vector<const Function*>& mains = diff.change().new_build().functions;
  EXPECT_THAT(diff.change().OldBodiesOf(*mains.at(0)), ElementsAre(&diff.Old("main")));
  EXPECT_TRUE(diff.change().OldBodiesOf(*mains.at(1)).empty());
}

TEST(BodiesTest, CountersApplyUnlessAConditionChangedOrCodeMovedToAnotherBlock) {
  const auto still_apply = [](const std::string& test, const std::string& then,
                              const std::string& otherwise) {
    const Diff diff(
        {{"a.cc", {{"f", {{"less n 10", {1, 2}}, {"add", {3}}, {"sub", {3}}, {"ret"}}}}}},
        {{"a.cc", {{"f", {{test, {1, 2}}, {then, {3}}, {otherwise, {3}}, {"ret"}}}}}});
    return CountersStillApply(diff.change(), diff.Old("f"), diff.New("f"));
  };
  EXPECT_TRUE(still_apply("less n 10", "add", "sub"));
  EXPECT_TRUE(still_apply("less n 10", "mul", "sub"));
  EXPECT_FALSE(still_apply("less n 99", "add", "sub"));
  EXPECT_FALSE(still_apply("less n 10", "sub", "add"));
}

TEST(BodiesTest, RepeatedBlocksAreAlignedByTheirNeighbours) {
  const Diff diff({{"a.cc", {Straight("f", {"a", "x", "b", "x", "c"})}}},
                  {{"a.cc", {Straight("f", {"new", "b", "x", "c"})}}});
  EXPECT_THAT(AlignBlocks(diff.change(), diff.Old("f"), diff.New("f")),
              ElementsAre(kNoBlock, 2, 3, 4));
}

}  // namespace
}  // namespace cxxremap::change
