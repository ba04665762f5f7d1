// Measures the library beside llvm::ItaniumManglingCanonicalizer, in one run, and prints the
// ratios. benchmarks/run builds it and gives it the corpus; docs/performance.md has the method.

#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "benchmark/benchmark.h"
#include "cxxremap/index.h"
#include "cxxremap/rewriter.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/ItaniumManglingCanonicalizer.h"

namespace {
thread_local size_t allocations = 0;
}

// Counts what both `new` and LLVM's small vectors ask for.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_realloc(void* block, size_t size);
void* malloc(size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
void* realloc(void* ptr, size_t size) noexcept {
  ++allocations;
  return __libc_realloc(ptr, size);
}
}

namespace cxxremap {
namespace {

using Canonicalizer = llvm::ItaniumManglingCanonicalizer;

constexpr std::string_view kRule = "name 4llvm 5forge\n";

// A namespace more changes the numbers of a name's substitutions, so nothing can be spliced.
constexpr std::string_view kDeeperRule = "name 4llvm N4llvm2v1E\n";

// Names side by side in memory. With a seed they are in no order, as a profile's hash table has
// them.
class Names {
 public:
  Names(std::vector<std::string> names, std::optional<unsigned> seed) {
    if (seed) std::shuffle(names.begin(), names.end(), std::mt19937(*seed));
    for (const std::string& name : names) bytes_ += name;
    const char* next = bytes_.data();
    for (const std::string& name : names) {
      views_.emplace_back(next, name.size());
      next += name.size();
    }
  }
  Names(const Names&) = delete;

  const std::vector<std::string_view>& views() const { return views_; }

 private:
  std::string bytes_;
  std::vector<std::string_view> views_;
};

void Require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "error: %s\n", what);
  std::exit(2);
}

size_t HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

std::unique_ptr<Canonicalizer> Canonicalize(const Names& names, const char* old_name = "5forge") {
  auto canonicalizer = std::make_unique<Canonicalizer>();
  canonicalizer->addEquivalence(Canonicalizer::FragmentKind::Name, "4llvm", old_name);
  for (const std::string_view name : names.views()) canonicalizer->canonicalize(name);
  return canonicalizer;
}

Rules TenThousandRules() {
  std::string text(kRule);
  for (int i = 1; i < 10'000; ++i) {
    const std::string number = std::to_string(i);
    text.append("rename llvm::Old").append(number).append(" llvm::New").append(number) += '\n';
  }
  return Rules::Parse(text, "many").value();
}

// The corpus is the new build. The old one had `forge` where that has `llvm`, or else
// `llvm::v1`, which is deeper.
struct Workload {
  Workload(const std::vector<std::string>& corpus, bool shuffled)
      : rules(Rules::Parse(kRule, "rules").value()),
        deeper_rules(Rules::Parse(kDeeperRule, "rules").value()),
        new_names(corpus, shuffled ? std::optional(1U) : std::nullopt),
        unchanged(corpus, shuffled ? std::optional(2U) : std::nullopt),
        renamed(Renamed(rules, corpus), shuffled ? std::optional(3U) : std::nullopt),
        deeper(Renamed(deeper_rules, corpus), shuffled ? std::optional(3U) : std::nullopt),
        index(rules, new_names.views()),
        deeper_index(deeper_rules, new_names.views()),
        with_many_rules(TenThousandRules(), new_names.views()),
        canonicalizer(Canonicalize(new_names)),
        deeper_canonicalizer(Canonicalize(new_names, "N4llvm2v1E")) {}

  static std::vector<std::string> Renamed(const Rules& by, const std::vector<std::string>& corpus) {
    std::vector<std::string> names;
    const Rewriter rewriter(by);
    for (const std::string& name : corpus) {
      Rewrite result = rewriter.Apply(name);
      if (result.outcome == Rewrite::Outcome::kRewritten) names.push_back(std::move(result.name));
    }
    return names;
  }

  Rules rules;
  Rules deeper_rules;
  Names new_names;
  Names unchanged;
  Names renamed;
  Names deeper;
  Index index;
  Index deeper_index;
  Index with_many_rules;
  std::unique_ptr<Canonicalizer> canonicalizer;
  std::unique_ptr<Canonicalizer> deeper_canonicalizer;
};

// One iteration is one pass over the names. `work` returns whether it got the right answer.
template <typename Work>
benchmark::internal::Benchmark* AddPass(const char* label, const Names& names, Work work) {
  return benchmark::RegisterBenchmark(label, [&names, work](benchmark::State& state) {
    size_t right = 0;
    const size_t before = allocations;
    for (auto _ : state) {
      for (const std::string_view name : names.views()) right += work(name) ? 1 : 0;
    }
    const auto count = static_cast<double>(names.views().size());
    const auto each = benchmark::Counter::kAvgIterations;
    state.counters["allocations"] = {static_cast<double>(allocations - before) / count, each};
    state.counters["right"] = {static_cast<double>(right) / count, each};
    state.counters["names"] = {count, benchmark::Counter::kAvgThreads};
  });
}

template <typename Build>
void AddBuild(const char* label, const Names& names, Build build) {
  benchmark::RegisterBenchmark(label, [&names, build](benchmark::State& state) {
    const auto count = static_cast<double>(names.views().size());
    for (auto _ : state) {
      const size_t before = HeapBytes();
      auto built = std::make_unique<decltype(build())>(build());
      state.PauseTiming();
      state.counters["bytes"] = static_cast<double>(HeapBytes() - before) / count;
      built.reset();
      state.ResumeTiming();
    }
    state.counters["names"] = count;
  });
}

void Register(const Workload& w) {
  const auto finds = [](const Index& index, Outcome outcome) {
    return [&index, outcome](std::string_view name) { return index.Find(name).outcome == outcome; };
  };
  const auto llvm_finds = [&w](std::string_view name) {
    return w.canonicalizer->lookup(name) != 0;
  };
  AddPass("renamed/llvm", w.renamed, llvm_finds);
  AddPass("renamed/cxxremap", w.renamed, finds(w.index, Outcome::kRemapped));
  AddPass("renamed/10000_rules", w.renamed, finds(w.with_many_rules, Outcome::kRemapped));
  AddPass("renamed/2_threads", w.renamed, finds(w.index, Outcome::kRemapped))->Threads(2);
  AddPass("unchanged/llvm", w.unchanged, llvm_finds);
  AddPass("unchanged/cxxremap", w.unchanged, finds(w.index, Outcome::kExact));
  const auto rewrites = [](const Rules& rules) {
    return [rewriter = Rewriter(rules, Direction::kNewToOld)](std::string_view name) {
      return rewriter.Apply(name).outcome == Rewrite::Outcome::kRewritten;
    };
  };
  AddPass("rewrite/cxxremap", w.renamed, rewrites(w.rules));
  AddPass("deeper/llvm", w.deeper,
          [&w](std::string_view name) { return w.deeper_canonicalizer->lookup(name) != 0; });
  AddPass("deeper/cxxremap", w.deeper, finds(w.deeper_index, Outcome::kRemapped));
  AddPass("deeper/rewrite", w.deeper, rewrites(w.deeper_rules));
  AddBuild("deeper/mapping", w.deeper, [&w] { return Mapping(w.deeper_index, w.deeper.views()); });
  AddBuild("deeper/build", w.new_names,
           [&w] { return Index(w.deeper_rules, w.new_names.views()); });
  AddBuild("renamed/mapping", w.renamed, [&w] { return Mapping(w.index, w.renamed.views()); });
  AddBuild("unchanged/mapping", w.unchanged,
           [&w] { return Mapping(w.index, w.unchanged.views()); });
  AddBuild("build/llvm", w.new_names, [&w] { return Canonicalize(w.new_names); });
  AddBuild("build/cxxremap", w.new_names, [&w] { return Index(w.rules, w.new_names.views()); });
}

// Keeps the fastest repetition of each benchmark, which other load has disturbed least.
class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      Figures figures;
      for (const auto& [name, counter] : run.counters) figures[name] = counter.value;
      figures["ns"] = run.GetAdjustedRealTime() / figures["names"];
      Figures& best = best_[run.run_name.function_name];
      if (best.empty() || figures["ns"] < best["ns"]) best = figures;
    }
  }

  void Finalize() override {
    std::printf("%-34s %10s %10s %8s\n", "ns a name", "cxxremap", "against", "ratio");
    Row("Look up a renamed name / LLVM", "renamed/cxxremap", "renamed/llvm");
    Row("  in a Mapping", "renamed/mapping", "renamed/llvm");
    Row("Look up an unchanged name / LLVM", "unchanged/cxxremap", "unchanged/llvm");
    Row("  in a Mapping", "unchanged/mapping", "unchanged/llvm");
    Row("Build the index / LLVM", "build/cxxremap", "build/llvm");
    Row("Rewrite a name / LLVM's lookup", "rewrite/cxxremap", "renamed/llvm");
    Row("Look up a deeper name / LLVM", "deeper/cxxremap", "deeper/llvm");
    Row("  in a Mapping", "deeper/mapping", "deeper/llvm");
    Row("  build the index", "deeper/build", "build/llvm");
    Row("  rewrite it", "deeper/rewrite", "deeper/llvm");
    Row("Lookups on 2 threads / on 1", "renamed/2_threads", "renamed/cxxremap");
    Row("With 1 rule / with 10,000", "renamed/cxxremap", "renamed/10000_rules");
    Row("Index, bytes a name / LLVM", "build/cxxremap", "build/llvm", "bytes");
    for (const char* label :
         {"renamed/cxxremap", "renamed/llvm", "deeper/cxxremap", "deeper/llvm"}) {
      Figures& figures = best_[label];
      if (figures.empty()) continue;
      std::printf("%s: %.3f%% of %.0f names found, %.4f allocations a lookup\n", label,
                  100 * figures["right"], figures["names"], figures["allocations"]);
    }
  }

 private:
  using Figures = std::map<std::string, double>;

  void Row(const char* title, const char* ours, const char* theirs, const char* figure = "ns") {
    const double a = best_[ours].count(figure) > 0 ? best_[ours][figure] : 0;
    const double b = best_[theirs].count(figure) > 0 ? best_[theirs][figure] : 0;
    if (a > 0) std::printf("%-34s %10.1f %10.1f %8.2f\n", title, a, b, b / a);
  }

  std::map<std::string, Figures> best_;
};

}  // namespace
}  // namespace cxxremap

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  cxxremap::Require(argc == 3, "usage: library_benchmark CORPUS sorted|shuffled [--benchmark_...]");
  std::vector<std::string> corpus;
  std::ifstream file(argv[1]);
  for (std::string name; std::getline(file, name);) corpus.push_back(name);
  cxxremap::Require(!corpus.empty(), "the corpus is empty or cannot be read");

  const cxxremap::Workload workload(corpus, std::string_view(argv[2]) == "shuffled");
  cxxremap::Register(workload);
  cxxremap::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
