#include <atomic>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cxxremap/index.h"
#include "cxxremap/rewriter.h"
#include "gtest/gtest.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/thread.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/itanium/test_names.h"

namespace cxxremap {
namespace {

TEST(Threads, ShareAnIndexAMappingAndARewriter) {
  CompilerPairs truth(kPairFiles[0]);
  truth.pairs.emplace_back("src/a.cc;step", "lib/a.cc;step");
  std::vector<std::string_view> olds;
  std::vector<std::string_view> news;
  for (const auto& [old_name, new_name] : truth.pairs) {
    olds.push_back(old_name);
    news.push_back(new_name);
  }
  const Rules rules = Rules::Parse(truth.rule + "\npath src lib", "rules").value();
  const Index index(rules, news);
  const Mapping mapping(Index(rules, news), olds);
  const Rewriter rewriter(rules);

  std::atomic<size_t> right = 0;
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (size_t i = olds.size(); i-- > 0;) {
        right += static_cast<size_t>(index.Find(olds[i]).name == news[i] &&
                                     rewriter.Apply(olds[i]).name == news[i] &&
                                     mapping.NewHash(NameHash(olds[i])) == NameHash(news[i]));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(right, threads.size() * olds.size());
}

TEST(Threads, NeedNoMoreThanASmallStackAtAnyDepth) {
  // Sanitizers make frames several times as large.
  constexpr unsigned kStack =
      (LLVM_ADDRESS_SANITIZER_BUILD || LLVM_THREAD_SANITIZER_BUILD ? 4096 : 512) << 10;
  const Rules rules = Rules::Parse("rename f g\nrename f h\ntag t u", "rules").value();
  const Rewriter rewriter(Rules::Parse("rename f g", "rules").value());
  size_t ambiguous = 0;
  size_t rewritten = 0;
  llvm::thread(std::optional(kStack), [&] {
    for (const size_t depth : {90, 130, 195, 390, 590, 740, 1490, 20'000}) {
      std::vector<std::string> names = DeepNames(depth);
      for (std::string& name : LongNames(depth)) names.push_back(std::move(name));
      for (const std::string& name : names) {
        const std::string g = std::string(name).replace(name.find("1f"), 2, "1g");
        const std::string h = std::string(name).replace(name.find("1f"), 2, "1h");
        const Match match = Index(rules, {g, h}).Find(name);
        EXPECT_FALSE(match.found()) << name.substr(0, 40);
        EXPECT_LE(CxxSpelling(name).size(), kMaxSpellingBytes);
        ambiguous += match.outcome == Outcome::kAmbiguous ? 1 : 0;
        rewritten += rewriter.Apply(name).outcome == Rewrite::Outcome::kRewritten ? 1 : 0;
      }
    }
  }).join();
  EXPECT_GT(ambiguous, 60U);
  EXPECT_GT(rewritten, 20U);
}

}  // namespace
}  // namespace cxxremap
