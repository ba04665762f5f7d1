#include "remap/resolve/collisions.h"

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace cxxremap {
namespace {

using Names = std::map<std::string, std::string>;

Decision Rewritten(std::string_view from, std::string_view to) {
  return {from, to, RecordOutcome::kRenamed};
}
Decision Kept(std::string_view name) { return {name, name, RecordOutcome::kNotFound}; }
Decision Matched(std::string_view from, std::string_view to) {
  return {from, to, from == to ? RecordOutcome::kUnchanged : RecordOutcome::kRenamed,
          /*position=*/0};
}

Names NamesAfter(std::vector<Decision> list, const std::set<std::string_view>& reserved = {}) {
  llvm::BumpPtrAllocator arena;
  Decisions decisions = {std::move(list), {}};
  AvoidCollisions(
      decisions, [&](std::string_view name) { return reserved.count(name) != 0; }, arena);
  Names names;
  for (const Decision& each : decisions.list) names.emplace(each.old_name, each.new_name);
  return names;
}

TEST(Collisions, ASwapIsNone) {
  EXPECT_EQ(NamesAfter({Rewritten("a", "b"), Rewritten("b", "a")}),
            (Names{{"a", "b"}, {"b", "a"}}));
}

TEST(Collisions, NeitherOfTwoRivalsGetsTheName) {
  EXPECT_EQ(NamesAfter({Rewritten("a", "c"), Rewritten("b", "c")}),
            (Names{{"a", "a"}, {"b", "b"}}));
  EXPECT_EQ(NamesAfter({Matched("a", "c"), Matched("b", "c")}), (Names{{"a", "a"}, {"b", "b"}}));
}

TEST(Collisions, AVerbatimMatchHasRivalsToo) {
  Decision verbatim = Matched("a", "c");
  verbatim.verbatim = true;
  EXPECT_EQ(NamesAfter({verbatim, Matched("c", "c")}, {"c"}), (Names{{"a", "a"}, {"c", "c"}}));
}

TEST(Collisions, ANameThatStaysHoldsBackAWholeChain) {
  EXPECT_EQ(NamesAfter({Rewritten("a", "b"), Rewritten("b", "c"), Kept("c")}),
            (Names{{"a", "a"}, {"b", "b"}, {"c", "c"}}));
}

TEST(Collisions, OnlyAMatchGetsANameOfTheNewBuild) {
  EXPECT_EQ(NamesAfter({Rewritten("a", "b")}, {"b"}), (Names{{"a", "a"}}));
}

TEST(Collisions, ANameWhoseSpellingWasGivenAwayIsSetAside) {
  EXPECT_EQ(NamesAfter({Matched("a", "b"), Kept("b"), Kept("b.unmatched")}),
            (Names{{"a", "b"}, {"b", "b.unmatched.unmatched"}, {"b.unmatched", "b.unmatched"}}));
}

TEST(Collisions, NewNamesAreDistinctWhateverTheOrder) {
  const std::vector<std::string_view> pool = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto any = [&] { return pool[random() % pool.size()]; };
    const std::set<std::string_view> reserved = {any(), any()};
    std::vector<Decision> decisions;
    for (size_t i = 0; i < 6; ++i) {
      const Decision choices[] = {Kept(pool[i]), Rewritten(pool[i], any()),
                                  Matched(pool[i], any())};
      decisions.push_back(choices[random() % 3]);
    }

    const Names names = NamesAfter(decisions, reserved);
    std::set<std::string> distinct;
    for (const Decision& each : decisions) {
      const std::string& name = names.at(std::string(each.old_name));
      ASSERT_TRUE(distinct.insert(name).second) << "round " << round;
      const bool has_its_match = each.in_new_build() && name == each.new_name;
      ASSERT_TRUE(has_its_match || reserved.count(name) == 0) << "round " << round;
    }
    std::shuffle(decisions.begin(), decisions.end(), random);
    ASSERT_EQ(NamesAfter(decisions, reserved), names) << "round " << round;
  }
}

}  // namespace
}  // namespace cxxremap
