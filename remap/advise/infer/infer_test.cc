#include "remap/advise/infer/infer.h"

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "remap/names/itanium/test_names.h"

namespace cxxremap {
namespace {

struct Symbol {
  std::string_view name;
  uint64_t body_hash = 0;
  uint32_t counters = 0;
};

Build BuildOf(const std::vector<Symbol>& symbols) {
  Build build;
  for (const Symbol& symbol : symbols) {
    Function& function = build[symbol.name];
    function.counters = symbol.counters;
    if (symbol.body_hash != 0) function.body_hashes.push_back(symbol.body_hash);
  }
  return build;
}

using Lines = std::set<std::string>;

// The accepted rules, and the doubtful ones after a "?".
Lines RulesFor(const std::vector<Symbol>& olds, const std::vector<Symbol>& news,
               std::string_view known = "") {
  const Build old_build = BuildOf(olds);
  const Build new_build = BuildOf(news);
  const Inference inference = Infer(old_build, new_build, Rules::Parse(known, "known").value());
  EXPECT_TRUE(Rules::Parse(AsRuleFile(inference), "inferred").ok());
  Lines lines;
  for (const InferredRule& rule : inference.accepted) lines.insert(rule.rule);
  for (const InferredRule& rule : inference.doubtful) lines.insert("? " + rule.rule);
  return lines;
}

TEST(Infer, FindsOneRuleForANamespaceFromNamesAlone) {
  const char* expected[] = {"rename testing qa::unit", "rename testing qa::unit",
                            "rename nlohmann third::party"};
  for (size_t i = 0; i < std::size(kPairFiles); ++i) {
    const CompilerPairs truth(kPairFiles[i]);
    std::vector<Symbol> olds;
    std::vector<Symbol> news;
    for (const auto& [old_name, new_name] : truth.pairs) {
      olds.push_back({old_name});
      news.insert(news.begin(), {new_name});
    }
    EXPECT_EQ(RulesFor(olds, news), Lines{expected[i]});
    EXPECT_EQ(RulesFor(olds, olds), Lines{});
    EXPECT_EQ(RulesFor(olds, news, truth.rule), Lines{});
  }
}

// Cup::fill(), Cup::drain() and Cup::wash(), and the same of Mug
const std::vector<Symbol> kCup = {
    {"_ZN3Cup4fillEv", 1, 3}, {"_ZN3Cup5drainEv", 2, 3}, {"_ZN3Cup4washEv", 3, 3}};
const std::vector<Symbol> kMug = {
    {"_ZN3Mug4fillEv", 1, 3}, {"_ZN3Mug5drainEv", 2, 3}, {"_ZN3Mug4washEv", 3, 3}};

std::vector<Symbol> With(std::vector<Symbol> symbols, const Symbol& more) {
  symbols.push_back(more);
  return symbols;
}

TEST(Infer, FindsARenameThatShowsOnlyOnceAnotherIsKnown) {
  // Cup::stir(Cup&) becomes Mug::mix(Mug&).
  const Lines rules =
      RulesFor(With(kCup, {"_ZN3Cup4stirERS_", 9, 8}), With(kMug, {"_ZN3Mug3mixERS_", 9, 8}));
  EXPECT_EQ(rules, (Lines{"rename Cup Mug", "rename Cup::stir Mug::mix"}));
}

TEST(Infer, PrefersAnExampleThatNeedsNoOtherRule) {
  // The namespace a becomes b, and its Cup becomes Mug.
  Build old_build = BuildOf({{"_ZN1a3Cup4fillEv", 1, 9},
                             {"_ZN1a3Cup5drainEv", 2, 9},
                             {"_ZN1a3Cup4washEv", 3, 9},
                             {"_ZN1a8traverseEv", 4, 9},
                             {"_ZN1a9summariseEv", 5, 9},
                             {"_ZN1a9reconcileEv", 6, 9}});
  const Build new_build = BuildOf({{"_ZN1b3Mug4fillEv", 1, 9},
                                   {"_ZN1b3Mug5drainEv", 2, 9},
                                   {"_ZN1b3Mug4washEv", 3, 9},
                                   {"_ZN1b8traverseEv", 4, 9},
                                   {"_ZN1b9summariseEv", 5, 9},
                                   {"_ZN1b9reconcileEv", 6, 9}});
  old_build["_ZN1a3Cup4fillEv"].weight = 1000;
  const Inference inference = Infer(old_build, new_build, Rules::Parse("", "known").value());
  std::map<std::string, std::string_view> examples;
  for (const InferredRule& rule : inference.accepted)
    examples[rule.rule] = rule.example.old_function->name;
  EXPECT_EQ(examples["rename a b"], "_ZN1a8traverseEv");
  EXPECT_EQ(examples["rename a::Cup b::Mug"], "_ZN1a3Cup4fillEv");
}

TEST(Infer, SuggestsNoPathRuleForAPathThatNoSystemAllows) {
  const auto rules_for = [](size_t depth) {
    const std::string rest = Repeat("/x", depth) + "/f.cc;_ZL5parsei";
    const std::string old_name = "src" + rest;
    const std::string new_name = "lib" + rest;
    return RulesFor({{old_name, 7, 9}}, {{new_name, 7, 9}});
  };
  EXPECT_EQ(rules_for(10), Lines{"path src/ lib/"});
  EXPECT_EQ(rules_for(3000), Lines{"ignore files"});
}

TEST(Infer, TrustsOneEqualHashOnlyIfTheBodyIsLargeAndRare) {
  // parse(int) and render(int)
  EXPECT_EQ(RulesFor({{"_Z5parsei", 7, 9}}, {{"_Z6renderi", 7, 9}}), Lines{"rename parse render"});
  EXPECT_EQ(RulesFor({{"_Z5parsei", 7, 2}}, {{"_Z6renderi", 7, 2}}),
            Lines{"? rename parse render"});
  EXPECT_EQ(RulesFor({{"_Z5parsei", 7, 1}}, {{"_Z6renderi", 7, 1}}), Lines{});
  EXPECT_EQ(RulesFor({{"_Z5parsei"}}, {{"_Z6renderi"}}), Lines{});
}

TEST(Infer, DoubtsARenameThatWouldOnlyHandOnZeros) {
  Build old_build = BuildOf({{"main", 1, 9}, {"wrapper", 7, 9}});
  const Build new_build = BuildOf({{"main", 1, 9}, {"callee", 7, 9}});
  old_build["main"].weight = 10;
  EXPECT_EQ(Infer(old_build, new_build, Rules()).doubtful.size(), 1U);
  old_build["wrapper"].weight = 1;
  EXPECT_EQ(Infer(old_build, new_build, Rules()).accepted.size(), 1U);
}

TEST(Infer, IgnoresFilesOnlyWhereBodiesShowThatLocalFunctionsMoved) {
  const auto rules_for = [](uint64_t hash) {
    const Symbol stays = {"a.c;parse", 5, 3};
    return RulesFor({stays, {"a.c;lower", 6, 3}}, {stays, {"b.c;lower", hash, 3}});
  };
  EXPECT_EQ(rules_for(6), Lines{"ignore files"});
  EXPECT_EQ(rules_for(7), Lines{});
}

TEST(Infer, DoubtsAClassWhoseMembersHaveOtherBodies) {
  std::vector<Symbol> unrelated = kMug;
  for (Symbol& symbol : unrelated) symbol.body_hash += 10;
  const Lines rules = RulesFor(kCup, unrelated);
  EXPECT_EQ(rules.count("? rename Cup Mug"), 1U);
  for (const std::string& rule : rules) EXPECT_EQ(rule[0], '?') << rule;
}

TEST(Infer, TakesNoEvidenceFromTheStandardLibrarysTemplates) {
  // std::vector<A>::clear(), resize() and swap(), and the same for B
  EXPECT_EQ(RulesFor({{"_ZNSt6vectorI1AE5clearEv", 1, 9},
                      {"_ZNSt6vectorI1AE6resizeEv", 2, 9},
                      {"_ZNSt6vectorI1AE4swapEv", 3, 9}},
                     {{"_ZNSt6vectorI1BE5clearEv", 1, 9},
                      {"_ZNSt6vectorI1BE6resizeEv", 2, 9},
                      {"_ZNSt6vectorI1BE4swapEv", 3, 9}}),
            Lines{});
}

TEST(Infer, TakesNoEvidenceFromNamesThatAnyClassMayHave) {
  // Json::size(), empty() and clear(), and the same of Queue
  EXPECT_EQ(
      RulesFor(
          {{"_ZN4Json4sizeEv"}, {"_ZN4Json5emptyEv"}, {"_ZN4Json5clearEv"}, {"calc/main.cc;usage"}},
          {{"_ZN5Queue4sizeEv"},
           {"_ZN5Queue5emptyEv"},
           {"_ZN5Queue5clearEv"},
           {"grep/main.cc;usage"}}),
      Lines{});
}

TEST(Infer, DoesNotRenameANamespaceThatLivesOn) {
  const Symbol stays = {"_ZN1a4stayEv", 5, 3};  // a::stay(), while a::Cup::fill() goes to b
  EXPECT_EQ(RulesFor({stays, {"_ZN1a3Cup4fillEv", 1, 3}}, {stays, {"_ZN1b3Cup4fillEv", 1, 3}}),
            Lines{"rename a::Cup b::Cup"});
}

TEST(Infer, FindsTheFolderThatMoved) {
  const Symbol stays = {"src/main.c;init", 5, 3};
  EXPECT_EQ(RulesFor({stays, {"src/old/a.c;step"}, {"src/old/x/b.c;step"}},
                     {stays, {"lib/a.c;step"}, {"lib/x/b.c;step"}}),
            Lines{"path src/old/ lib/"});
}

TEST(Infer, GivesOneFunctionItsOwnRuleAndNoneForTheWholeProgram) {
  // parse(int) becomes parse(long).
  EXPECT_EQ(RulesFor({{"_Z5parsei", 7, 9}}, {{"_Z5parsel", 7, 9}}), Lines{"signature parse"});
}

TEST(Infer, GivesAScopeOneRuleForManySignatures) {
  // Cup::fill() and the rest become const.
  EXPECT_EQ(RulesFor(With(kCup, {"_ZN3Cup4stirEv", 4, 3}), {{"_ZNK3Cup4fillEv", 1, 3},
                                                            {"_ZNK3Cup5drainEv", 2, 3},
                                                            {"_ZNK3Cup4washEv", 3, 3},
                                                            {"_ZNK3Cup4stirEv", 4, 3}}),
            Lines{"signature Cup"});
}

TEST(Infer, TakesNoEvidenceFromAnotherProgramsUseOfALibrary) {
  // Both have lib::init() and lib::flush(). One uses lib::Box<A> and lib::put(int), and the other
  // lib::Box<B> and lib::put(char*).
  const auto program = [](std::vector<Symbol> own) {
    return With(With(std::move(own), {"_ZN3lib4initEv", 1, 9}), {"_ZN3lib5flushEv", 2, 9});
  };
  const Lines rules = RulesFor(program({{"main", 3, 9},
                                        {"_ZN3lib3BoxI1AE6rehashEv", 5, 9},
                                        {"_ZN3lib3BoxI1AE5probeEv", 6, 9},
                                        {"_ZN3lib3putEi", 7, 9}}),
                               program({{"main", 4, 9},
                                        {"_ZN3lib3BoxI1BE6rehashEv", 5, 9},
                                        {"_ZN3lib3BoxI1BE5probeEv", 6, 9},
                                        {"_ZN3lib3putEPc", 8, 9}}));
  for (const std::string& rule : rules) EXPECT_EQ(rule[0], '?') << rule;
}

}  // namespace
}  // namespace cxxremap
