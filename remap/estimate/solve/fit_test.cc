#include "remap/estimate/solve/fit.h"

#include <cmath>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace cxxremap::estimate {
namespace {

using outline::Function;

Function WithEdges(const std::vector<std::vector<uint32_t>>& targets) {
  Function function;
  for (const std::vector<uint32_t>& each : targets) {
    outline::Block& block = function.blocks.emplace_back();
    for (const uint32_t target : each) block.edges.push_back({target});
  }
  return function;
}

// Each block leads to the next, and half of them also a few blocks on or back, even into loops.
Function RandomFunction(uint32_t size, std::mt19937& random) {
  std::vector<std::vector<uint32_t>> targets(size);
  for (uint32_t block = 0; block + 1 < size; ++block) {
    targets[block] = {block + 1};
    const uint32_t other = block + random() % 12 - 3;
    if (random() % 2 == 0 && other > 0 && other < size) targets[block].push_back(other);
  }
  return WithEdges(targets);
}

// Runs it, which is slow and obviously right.
Flow Walk(const Graph& graph, int calls, std::mt19937& random) {
  std::vector<uint32_t> bias(graph.size());
  for (uint32_t& each : bias) each = 5 + random() % 60;
  Flow flow = {std::vector<double>(graph.size()), std::vector<double>(graph.source.size())};
  for (int call = 0; call < calls; ++call) {
    for (uint32_t block = 0; ++flow.blocks[block], !graph.EdgesOut(block).empty();) {
      const bool second = graph.EdgesOut(block).size() > 1 && random() % 100 < bias[block];
      const uint32_t edge = graph.first_edge[block] + (second ? 1 : 0);
      ++flow.edges[edge];
      block = graph.target[edge];
    }
  }
  return flow;
}

Beliefs Nothing(const Graph& graph, double calls) {
  return {{calls, 1},
          std::vector<Belief>(graph.size()),
          std::vector<Belief>(graph.source.size(), {1, 0.2})};
}

std::vector<double> Counts(const Graph& graph, const Beliefs& beliefs) {
  std::optional<Chain> chain = Chain::Of(graph);
  return chain ? FlowOf(graph, *chain, Fit(graph, *chain, beliefs)).blocks : std::vector<double>();
}

TEST(FitTest, MeasuredBranchesGiveTheMeasuredCounts) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    const Graph graph(RandomFunction(2 + random() % 60, random));
    const Flow truth = Walk(graph, 200, random);
    Beliefs beliefs = Nothing(graph, 200);
    for (size_t i = 0; i < truth.edges.size(); ++i) beliefs.edges[i].value = truth.edges[i];
    const std::vector<double> counts = Counts(graph, beliefs);
    ASSERT_EQ(counts.size(), graph.size());
    for (size_t i = 0; i < counts.size(); ++i) EXPECT_NEAR(counts[i], truth.blocks[i], 1e-6);
  }
}

TEST(FitTest, FindsTheBranchesFromTheCounts) {
  std::mt19937 random(2);
  for (const uint32_t size : {5, 20, 100, 1000}) {
    const Graph graph(RandomFunction(size, random));
    const Flow truth = Walk(graph, 100, random);
    Beliefs beliefs = Nothing(graph, 100);
    for (uint32_t i = 0; i < size; ++i) beliefs.blocks[i] = {truth.blocks[i], 5};
    const std::vector<double> counts = Counts(graph, beliefs);
    ASSERT_EQ(counts.size(), size);
    double error = 0;
    double total = 0;
    for (uint32_t i = 0; i < size; ++i) {
      error += std::fabs(counts[i] - truth.blocks[i]);
      total += truth.blocks[i];
    }
    EXPECT_LT(error / total, 0.03) << size << " blocks";
  }
}

TEST(FitTest, OneWrongCountIsOutvoted) {
  const Graph graph(WithEdges({{1, 2}, {3}, {3}, {}}));
  Beliefs beliefs = Nothing(graph, 1000);
  beliefs.blocks = {{1000, 5}, {900, 5}, {100, 5}, {7, 5}};
  const std::vector<double> counts = Counts(graph, beliefs);
  EXPECT_NEAR(counts[1], 900, 30);
  EXPECT_NEAR(counts[3], 1000, 30);
}

TEST(FitTest, ALoopOfABillionRoundsIsLeftOnce) {
  const Graph graph(WithEdges({{1}, {2, 3}, {1}, {}}));
  Beliefs beliefs = Nothing(graph, 1);
  beliefs.blocks = {{1, 5}, {}, {1e9, 5}, {}};
  const std::vector<double> counts = Counts(graph, beliefs);
  EXPECT_NEAR(counts[2], 1e9, 5e7);
  EXPECT_NEAR(counts[3], 1, 0.1);
}

TEST(FitTest, ALoopWithNoWayOutRunsAsOftenAsItDid) {
  const Graph graph(WithEdges({{1}, {2}, {1}}));
  Beliefs beliefs = Nothing(graph, 1);
  beliefs.blocks[1] = {5e6, 5};
  EXPECT_NEAR(Counts(graph, beliefs)[2], 5e6, 1e5);
}

TEST(FitTest, ATangleIsRefusedRatherThanSolvedInCubicTime) {
  std::mt19937 random(3);
  std::vector<std::vector<uint32_t>> targets(2000);
  for (std::vector<uint32_t>& each : targets) {
    for (int i = 0; i < 4; ++i) each.push_back(1 + random() % 1999);
  }
  EXPECT_FALSE(Chain::Of(Graph(WithEdges(targets))).has_value());
}

}  // namespace
}  // namespace cxxremap::estimate
