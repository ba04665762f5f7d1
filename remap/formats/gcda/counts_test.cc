#include "remap/formats/gcda/counts.h"

#include <string>

#include "gtest/gtest.h"

namespace cxxremap::gcov {
namespace {

constexpr CounterKind kCalls = CounterKind::kCallTargets;

// Of a function that ran once, and made each of its indirect calls to the function with ident 7.
CountersByKind WithCalls(uint32_t calls) {
  return {{CounterKind::kArcs, {1, {1}, {}}},
          {kCalls, {calls, {}, {calls, ValueSite{1, {{7, 1}}}}}},
          {CounterKind::kFirstRun, {1, {3}, {}}}};
}

ValueSizes Sizes(uint32_t calls, uint32_t intervals = 0) {
  return {1, intervals, 0, 0, calls, 0, 0, 1};
}

TEST(Counts, WritesTheBytesThatGccWrote) {
  for (const std::string version : {"11", "16"}) {
    for (const char* file : {"/new/main.gcda", "/new/shapes.gcda"}) {
      const Input input = Input::Read("testdata/gcc/" + version + file).value();
      EXPECT_EQ(Encode(ReadCounts(input).value().front()), input.bytes()) << input.name();
    }
  }
}

TEST(Counts, SpareSitesSurviveAFileAndDoNotPileUp) {
  for (const uint32_t calls : {0U, 2U}) {
    Counts counts;
    counts.header.version = 0x4232322a;  // "B22*"
    counts.records = {{{1, 2, 3}, WithCalls(calls)}};
    MakeRoomForSites(10, counts.records[0].counters);
    const uint32_t size = counts.records[0].counters[kCalls].size;
    EXPECT_GE(size, 10U);

    CountersByKind read =
        ReadCounts(Input::FromBytes(Encode(counts), "")).value()[0].records[0].counters;
    MakeRoomForSites(10, read);
    EXPECT_EQ(read[kCalls].size, size);
    EXPECT_TRUE(FitValues(Sizes(calls), read));
    EXPECT_EQ(read[kCalls].size, calls);
    EXPECT_EQ(read[kCalls].sites.size(), calls);
  }
}

TEST(Counters, AnotherNumberOfCallsClearsTheTargets) {
  CountersByKind counters = WithCalls(2);
  EXPECT_FALSE(FitValues(Sizes(3), counters));
  EXPECT_EQ(counters[kCalls].size, 3U);
  EXPECT_TRUE(counters[kCalls].sites.empty());
  EXPECT_EQ(counters[CounterKind::kFirstRun].values.at(0), 3U);
}

TEST(Counters, ANewRemainderLeavesOnlyTheArcs) {
  CountersByKind counters = WithCalls(2);
  EXPECT_FALSE(FitValues(Sizes(2, 4), counters));
  EXPECT_EQ(counters.size(), 1U);
  EXPECT_EQ(WeightOf(counters), 1U);
}

TEST(Counters, RunsAddUpWithOrWithoutSpareSites) {
  CountersByKind sum = WithCalls(2);
  MakeRoomForSites(10, sum);
  EXPECT_TRUE(Add(WithCalls(2), sum));
  EXPECT_EQ(WeightOf(sum), 2U);
  EXPECT_EQ(sum[kCalls].sites.at(1).counts.at(0).second, 2U);
}

TEST(Counters, RunsWithOtherSitesAddUpOnlyTheirArcs) {
  CountersByKind sum = WithCalls(2);
  EXPECT_FALSE(Add(WithCalls(3), sum));
  EXPECT_EQ(WeightOf(sum), 2U);
  EXPECT_EQ(sum.size(), 1U);
}

}  // namespace
}  // namespace cxxremap::gcov
