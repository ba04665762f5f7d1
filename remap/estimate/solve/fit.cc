// The unknowns are the logarithms of the edges' weights and of the number of calls. Each round is a
// damped Gauss-Newton step, reweighted for the Huber loss. Conjugate gradients solve it, with the
// chain to multiply by the Jacobian, so no matrix is ever formed.

#include "remap/estimate/solve/fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace cxxremap::estimate {
namespace {

using Vector = std::vector<double>;

constexpr int kMostRounds = 30;
constexpr int kMostGradientSteps = 30;
constexpr double kLongestStep = 3;

// The loss is quadratic below the knee. For counts it starts wide, and narrows with each round.
constexpr double kFirstKnee = 0.5;
constexpr double kLastKnee = 0.02;
constexpr double kWeightKnee = 1;

double Huber(double error, double knee) {
  error = std::fabs(error);
  return error < knee ? error * error / (2 * knee) : error - knee / 2;
}

double Dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Where a call ends: at a block without successors, or in a loop that has no way out. Such a loop
// is left by exit() or a signal, after as many rounds as its counts say.
Vector Leaving(const Graph& graph, const Beliefs& beliefs) {
  Vector leaving(graph.size());
  std::vector<bool> gets_out(graph.size());
  const auto open = [&](uint32_t exit, double probability) {
    leaving[exit] = probability;
    graph.MarkBackwards(exit, gets_out, [](uint32_t) { return true; });
  };
  double rounds = 100;
  for (uint32_t block = 0; block < graph.size(); ++block) {
    if (graph.EdgesOut(block).empty()) open(block, 1);
    rounds = std::max(rounds, beliefs.blocks[block].value / std::max(beliefs.calls.value, 1.0));
  }
  for (auto block = graph.order.rbegin(); block != graph.order.rend(); ++block) {
    if (!gets_out[*block]) open(*block, 1 / rounds);
  }
  return leaving;
}

class Fitter {
 public:
  Fitter(const Graph& graph, Chain& chain, const Beliefs& beliefs)
      : graph_(graph),
        chain_(chain),
        beliefs_(beliefs),
        calls_(graph.source.size()),
        leaving_(Leaving(graph, beliefs)),
        probabilities_(calls_),
        counts_(graph.size()),
        scratch_(graph.size()) {
    for (size_t i = 0; i <= calls_; ++i) {
      const Belief& belief = i < calls_ ? beliefs.edges[i] : beliefs.calls;
      priors_.push_back(std::log(std::max(belief.value, 1e-30)));
      trusts_.push_back(belief.trust);
    }
    Evaluate(logs_ = priors_);
  }

  Probabilities Run() && {
    double damping = 0.1;
    for (int round = 0; round < kMostRounds && !AllCountsHold(); ++round) {
      knee_ = std::max(kLastKnee, knee_ * 0.75);
      const double cost = Cost(logs_);
      Vector trial = Step(damping);
      for (size_t i = 0; i < trial.size(); ++i) {
        trial[i] = logs_[i] + std::clamp(trial[i], -kLongestStep, kLongestStep);
      }
      Evaluate(trial);
      if (const double gain = cost - Cost(trial); gain > 0) {
        logs_ = std::move(trial);
        damping = std::max(damping / 3, 1e-3);
        if (knee_ == kLastKnee && gain < 0.01) break;
      } else {
        Evaluate(logs_);
        damping *= 8;
      }
    }
    return {std::exp(logs_[calls_]), std::move(probabilities_), leaving_};
  }

 private:
  double ErrorAt(uint32_t block) const {
    return std::log((counts_[block] + 1) / (beliefs_.blocks[block].value + 1));
  }

  bool AllCountsHold() const {
    for (uint32_t block = 0; block < graph_.size(); ++block) {
      if (beliefs_.blocks[block].trust > 0 && std::fabs(ErrorAt(block)) > kLastKnee) return false;
    }
    return true;
  }

  void Evaluate(const Vector& logs) {
    std::fill(scratch_.begin(), scratch_.end(), 0);
    for (size_t edge = 0; edge < calls_; ++edge) {
      scratch_[graph_.source[edge]] += probabilities_[edge] = std::exp(logs[edge]);
    }
    for (size_t edge = 0; edge < calls_; ++edge) {
      const uint32_t source = graph_.source[edge];
      probabilities_[edge] *= (1 - leaving_[source]) / scratch_[source];
    }
    chain_.SetProbabilities(probabilities_, leaving_);
    std::fill(counts_.begin(), counts_.end(), 0);
    counts_[0] = std::exp(logs[calls_]);
    chain_.Forwards(counts_);
  }

  double Cost(const Vector& logs) const {
    double cost = 0;
    for (uint32_t block = 0; block < graph_.size(); ++block) {
      const double trust = beliefs_.blocks[block].trust;
      if (trust > 0) cost += trust * Huber(ErrorAt(block), knee_);
    }
    for (size_t i = 0; i <= calls_; ++i)
      cost += trusts_[i] * Huber(logs[i] - priors_[i], kWeightKnee);
    return cost;
  }

  // The mean of `value` over the edges out of a block. The weights add up to 1 exactly, since a hot
  // loop would multiply any excess.
  template <typename Value>
  double Mean(uint32_t first, uint32_t end, Value value) const {
    double sum = 0;
    for (uint32_t edge = first; edge < end; ++edge) sum += probabilities_[edge] * value(edge);
    return sum / (1 - leaving_[graph_.source[first]]);
  }

  template <typename Visit>
  void ForEachBranch(Visit visit) const {
    for (uint32_t block = 0; block < graph_.size(); ++block) {
      const uint32_t first = graph_.first_edge[block];
      const uint32_t end = graph_.first_edge[block + 1];
      if (end - first > 1) visit(counts_[block], first, end);
    }
  }

  // How the counts move with the unknowns: the Jacobian, into `scratch_`.
  void Push(const Vector& change) {
    std::fill(scratch_.begin(), scratch_.end(), 0);
    scratch_[0] = counts_[0] * change[calls_];
    ForEachBranch([&](double count, uint32_t first, uint32_t end) {
      const double mean = Mean(first, end, [&](uint32_t edge) { return change[edge]; });
      for (uint32_t edge = first; edge < end; ++edge) {
        scratch_[graph_.target[edge]] += count * probabilities_[edge] * (change[edge] - mean);
      }
    });
    chain_.Forwards(scratch_);
  }

  // Its transpose, from `scratch_`, added to `sum`.
  void Pull(Vector& sum) {
    chain_.Backwards(scratch_);
    sum[calls_] += counts_[0] * scratch_[0];
    const auto reward = [&](uint32_t edge) { return scratch_[graph_.target[edge]]; };
    ForEachBranch([&](double count, uint32_t first, uint32_t end) {
      const double mean = Mean(first, end, reward);
      for (uint32_t edge = first; edge < end; ++edge) {
        sum[edge] += count * probabilities_[edge] * (reward(edge) - mean);
      }
    });
  }

  Vector Step(double damping) {
    const size_t size = calls_ + 1;
    Vector stiffness(size);
    Vector residual(size);
    for (size_t i = 0; i < size; ++i) {
      const double error = logs_[i] - priors_[i];
      const double weight = trusts_[i] / std::max(std::fabs(error), kWeightKnee);
      stiffness[i] = weight + damping;
      residual[i] = -weight * error;
    }
    Vector curvature(graph_.size());
    for (uint32_t block = 0; block < graph_.size(); ++block) {
      const double error = ErrorAt(block);
      const double scale = 1 / (counts_[block] + 1);
      const double weight = beliefs_.blocks[block].trust / std::max(std::fabs(error), knee_);
      curvature[block] = weight * scale * scale;
      scratch_[block] = -weight * scale * error;
    }
    Pull(residual);

    Vector step(size);
    Vector direction = residual;
    Vector product(size);
    double norm = Dot(residual, residual);
    const double enough = norm * 1e-5 + 1e-12;
    for (int round = 0; round < kMostGradientSteps && norm > enough; ++round) {
      Push(direction);
      for (uint32_t block = 0; block < graph_.size(); ++block) scratch_[block] *= curvature[block];
      for (size_t i = 0; i < size; ++i) product[i] = stiffness[i] * direction[i];
      Pull(product);
      const double length = norm / Dot(direction, product);
      for (size_t i = 0; i < size; ++i) {
        step[i] += length * direction[i];
        residual[i] -= length * product[i];
      }
      const double last_norm = std::exchange(norm, Dot(residual, residual));
      for (size_t i = 0; i < size; ++i)
        direction[i] = residual[i] + norm / last_norm * direction[i];
    }
    return step;
  }

  const Graph& graph_;
  Chain& chain_;
  const Beliefs& beliefs_;
  const size_t calls_;  // The last unknown, after those of the edges.
  const Vector leaving_;
  Vector priors_, trusts_, logs_;
  Vector probabilities_, counts_, scratch_;
  double knee_ = kFirstKnee;
};

}  // namespace

Flow FlowOf(const Graph& graph, Chain& chain, const Probabilities& probabilities) {
  Flow flow = {Vector(graph.size()), probabilities.edges};
  flow.blocks[0] = probabilities.calls;
  chain.SetProbabilities(probabilities.edges, probabilities.leaving);
  chain.Forwards(flow.blocks);
  for (size_t edge = 0; edge < flow.edges.size(); ++edge)
    flow.edges[edge] *= flow.blocks[graph.source[edge]];
  return flow;
}

Probabilities Fit(const Graph& graph, Chain& chain, const Beliefs& beliefs) {
  return Fitter(graph, chain, beliefs).Run();
}

}  // namespace cxxremap::estimate
