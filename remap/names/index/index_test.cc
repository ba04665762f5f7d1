#include "cxxremap/index.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "cxxremap/key.h"
#include "gtest/gtest.h"
#include "remap/names/index/table.h"
#include "remap/names/itanium/test_names.h"
#include "remap/names/rewrite/splicer.h"

namespace cxxremap {
namespace {

Rules Parse(std::string_view text) { return Rules::Parse(text, "rules").value(); }

std::vector<std::string_view> Views(const std::vector<std::string>& names) {
  return {names.begin(), names.end()};
}

// testdata/names/README.md has the format.
struct Case {
  std::string title;
  std::map<std::string, std::vector<std::string>> lines;
};

std::vector<Case> ReadCases(const std::string& file) {
  std::vector<Case> cases;
  std::istringstream in(ReadTestNames(file));
  for (std::string word, rest; in >> word && std::getline(in >> std::ws, rest);) {
    if (word == "#") {
      cases.push_back({rest, {}});
    } else {
      cases.back().lines[word].push_back(rest);
    }
  }
  return cases;
}

class Cases : public testing::TestWithParam<const char*> {};

TEST_P(Cases, HoldInAnyOrderOfRulesAndNames) {
  std::vector<Case> cases = ReadCases(std::string(GetParam()) + ".cases");
  ASSERT_GT(cases.size(), 20U);
  std::mt19937 random(1);
  for (auto& [title, lines] : cases) {
    std::vector<std::string> olds = lines["rival"];
    olds.push_back(lines["old"].at(0));
    std::vector<std::string> news = lines["not"];
    news.insert(news.end(), lines["new"].begin(), lines["new"].end());
    for (int order = 0; order < 4; ++order) {
      for (auto* list : {&lines["rule"], &olds, &news})
        std::shuffle(list->begin(), list->end(), random);
      std::string rules;
      for (const std::string& rule : lines["rule"]) rules += rule + "\n";
      const Mapping mapping(Index(Parse(rules), Views(news)), Views(olds));
      const Match match =
          mapping.match(std::find(olds.begin(), olds.end(), lines["old"][0]) - olds.begin());
      EXPECT_EQ(match.name, lines["new"].empty() ? "" : lines["new"][0]) << title;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Matching, Cases, testing::Values("core", "rules", "matching"),
                         [](const auto& file) { return std::string(file.param); });

TEST(Index, FindsWhatCompilersRenamed) {
  for (const char* file : kPairFiles) {
    const CompilerPairs truth(file);
    std::vector<std::string_view> news;
    for (const auto& pair : truth.pairs) news.push_back(pair.second);
    ASSERT_FALSE(news.empty());
    const Index index(Parse(truth.rule), news);
    for (const auto& [old_name, new_name] : truth.pairs)
      EXPECT_EQ(index.Find(old_name).name, new_name);
  }
}

TEST(Index, GivesEveryNameAnOutcome) {
  // forge::turn(), main, v2::run(), v3::run(), and two static functions step(int)
  const Index index(Parse("name 4mill 5forge\nname 2v1 2v2\nname 2v1 2v3"),
                    {"_ZN5forge4turnEv", "main", "_ZN2v23runEv", "_ZN2v33runEv", "main",
                     "a.cc;_ZL4stepi", "b.cc;_ZL4stepi"});
  const std::pair<std::string, const char*> cases[] = {
      {"main", "exact"},
      {"_ZN4mill4turnEv", "remapped"},  // mill::turn()
      {"_ZN2v13runEv", "ambiguous"},    // v1::run()
      {"_ZL4stepi", "ambiguous"},       // step(int)
      {"c.cc;_ZL4stepi", "missing"},
      {"_ZN4mill4stopEv", "missing"},  // mill::stop()
      {"", "missing"},
      {"_ZN4mill4tur", "unparseable"},
      {DeepNames(100'000)[0], "too complex"},
  };
  for (const auto& [name, outcome] : cases)
    EXPECT_EQ(OutcomeName(index.Find(name).outcome), outcome) << name.substr(0, 40);
  EXPECT_EQ(index.Find("main").position, 1U);
  EXPECT_EQ(index.Candidates("_ZN2v13runEv"),
            (std::vector<std::string_view>{"_ZN2v23runEv", "_ZN2v33runEv"}));
}

TEST(Index, MatchesANameThatExpandsExponentially) {
  const std::string renamed = ExponentialName("g", 500);
  EXPECT_EQ(Index(Parse("rename f g"), {renamed}).Find(ExponentialName("f", 500)).name, renamed);
}

TEST(Index, SaysWhenANameWasReused) {
  const Match match =
      Index(Parse("rename push pull\nrename pull push"), {"push", "pull"}).Find("push");
  EXPECT_EQ(match.name, "pull");
  EXPECT_TRUE(match.name_reused);
  EXPECT_FALSE(Index(Parse("rename push pull"), {"pull"}).Find("push").name_reused);
}

TEST(Mapping, TellsApartThousandsOfFilesWithOneSymbol) {
  std::vector<std::string> olds;
  std::vector<std::string> news;
  for (int i = 0; i < 2000; ++i) {
    olds.push_back("src/" + std::to_string(i) + "/a.cc;__cxx_global_var_init");
    news.push_back("lib" + olds.back().substr(3));
  }
  const Mapping mapping(Index(Parse("path src lib"), Views(news)), Views(olds));
  for (size_t i = 0; i < olds.size(); ++i) ASSERT_EQ(mapping.match(i).name, news[i]);
}

TEST(Mapping, WritesTheNameThatTheCompilerWillLookUp) {
  // mill::step(int) becomes forge::step(int), and one leaves an anonymous namespace.
  const Rules rules =
      Parse("rename mill forge\npath src/ lib/\nrename \"(anonymous namespace)::f\" detail::f");
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"src/a.cc;_ZN4millL4stepEi", "_ZN5forgeL4stepEi.llvm.7", "lib/a.cc;_ZN5forgeL4stepEi"},
      {"./src/a.cc;_ZN4millL4stepEi", "lib/a.cc;_ZN5forgeL4stepEi", "./lib/a.cc;_ZN5forgeL4stepEi"},
      {"src/a.cc:_ZN4millL4stepEi", "lib/a.cc;_ZN5forgeL4stepEi", "lib/a.cc:_ZN5forgeL4stepEi"},
      {"a.cc:_ZN4millL4stepEi", "lib/a.cc;_ZN5forgeL4stepEi", "a.cc:_ZN5forgeL4stepEi"},
      {"_ZN4millL4stepEi", "a.cc;__ZN5forgeL4stepEi.cfi", "_ZN5forgeL4stepEi"},
      {"_ZN4millL4stepEi.__uniq.1.cold", "_ZN5forgeL4stepEi.__uniq.2.cold",
       "_ZN5forgeL4stepEi.__uniq.2.cold"},
      {"a.cc;_ZN12_GLOBAL__N_11fEv", "_ZN6detail1fEv", "_ZN6detail1fEv"},
      {"_ZN6detail1fEv", "a.cc;_ZN12_GLOBAL__N_11fEv", "a.cc;_ZN12_GLOBAL__N_11fEv"},
  };
  for (const auto& [old_name, new_name, expected] : cases) {
    EXPECT_EQ(Mapping(Index(rules, {new_name}), {old_name}).ProfileName(0), expected);
  }
}

TEST(Mapping, MapsTheHashOfACallTarget) {
  const Mapping mapping(Index(Parse("rename old_api new_api"), {"new_api", "main"}),
                        {"main", "old_api", "gone", "old_api"});
  EXPECT_EQ(NameHash("main"), 0xDB956436E78DD5FAU);  // As llvm-profdata shows it.
  EXPECT_EQ(mapping.NewHash(NameHash("old_api")), NameHash("new_api"));
  EXPECT_EQ(mapping.NewHash(NameHash("main")), NameHash("main"));
  EXPECT_EQ(mapping.NewHash(NameHash("gone")), std::nullopt);
  EXPECT_EQ(mapping.PositionOf(NameHash("gone")), 2U);
  EXPECT_EQ(mapping.PositionOf(NameHash("unknown")), std::nullopt);
  EXPECT_EQ(mapping.match(3).name, "new_api");
}

// A run of renames takes a shorter path to the table.
TEST(Index, AnswersTheSameWhateverWasLookedUpBefore) {
  const std::vector<std::string_view> news = {
      "_ZN5forge1fEv", "_ZN5forge1gEv", "_ZN4mill1gEv", "_Z1hv",      "main",
      "_Zjunk",        "a.cc;_ZL1sv",   "b.cc;_ZL1sv",  "_Z1kv.cold", "c.cc;helper"};
  const Index index(Parse("rename mill forge"), news);
  std::vector<std::string_view> olds = {"_Z1xv", "other", "_Zrubbish", "d.cc;_ZL1sv", "_Z1kv"};
  olds.insert(olds.end(), news.begin(), news.end());
  const auto summary = [](const Match& match) { return std::pair(match.outcome, match.name); };
  for (const std::string_view name : olds) {
    ASSERT_EQ(index.Find("main").outcome, Outcome::kExact);
    const auto expected = summary(index.Find(name));
    std::vector<std::string_view> run(40, "_ZN4mill1fEv");
    for (const std::string_view renamed : run) ASSERT_EQ(index.Find(renamed).name, news[0]);
    EXPECT_EQ(summary(index.Find(name)), expected) << name;
    run.push_back(name);
    EXPECT_EQ(summary(Mapping(index, run).match(40)),
              summary(Mapping(index, {run[0], name}).match(1)))
        << name;
  }
}

TEST(Mapping, IsTheSameOnAllThreadsAsOnOne) {
  std::vector<std::string> olds;
  std::vector<std::string> news;
  for (int i = 10'000; i < 20'000; ++i) {
    olds.push_back("_ZN4mill6f" + std::to_string(i) + "Ev");  // mill::f10000()
    if (i % 3 != 0) news.push_back("_ZN5forge6f" + std::to_string(i) + "Ev");
  }
  const Rules rules = Parse("rename mill forge");
  const Mapping one(Index(rules, Views(news)), Views(olds));
  const Mapping all(Index(rules, Views(news), Threads::kAll), Views(olds), Threads::kAll);
  EXPECT_EQ(all.match(0).name, news[0]);
  for (size_t i = 0; i < olds.size(); ++i) ASSERT_EQ(one.match(i).name, all.match(i).name);
}

// --test_env=SEEDS=100000 runs more.
TEST(Index, FindsByOldSpellingWhatItFindsByKey) {
  const char* more = std::getenv("SEEDS");
  size_t unparsed = 0;
  for (int seed = 0; seed < (more != nullptr ? std::atoi(more) : 300); ++seed) {
    RandomNames random(seed);
    const std::string text = random.Rules();
    const absl::StatusOr<Rules> rules = Rules::Parse(text, "r");
    if (!rules.ok()) continue;
    const DirectedRules backward(RuleSet::Of(*rules), Direction::kNewToOld);
    const Splicer splicer(backward);
    std::vector<std::string> news;
    std::vector<std::string> olds;
    for (int i = 0; i < 50; ++i) {
      const std::string name = news.emplace_back(random.Symbol());
      olds.push_back(i % 4 == 0 ? name : random.Symbol());
      Parser parser;
      Splicer::Text old_name;
      if (parser.Parse(name).term == nullptr ||
          splicer.Apply(parser, old_name) != Splicer::Result::kSpliced) {
        continue;
      }
      ASSERT_EQ(Key(*rules, old_name.str()), Key(*rules, name)) << text << name;
      olds.emplace_back(old_name);
      if (seed % 4 == 0 && i % 8 == 0) news.emplace_back(old_name);
      if (i % 8 == 1) news.push_back(name);
      if (i % 8 == 2) news.push_back(name + ".lto_priv.0");  // Now the old name is ambiguous.
    }
    const std::vector<std::string_view> old_names(olds.begin(), olds.end());
    const Index quick(*rules, {news.begin(), news.end()});
    // No name has these types, but a rule without an identifier stops all splicing.
    const Index slow(Rules::Parse(text + "type e g", "r").value(), {news.begin(), news.end()});
    const Mapping quick_mapping(quick, old_names);
    const Mapping slow_mapping(slow, old_names);
    const auto result = [](const Match& match) {
      return std::tuple(match.outcome, match.name_reused, match.position, match.name);
    };
    for (size_t i = 0; i < olds.size(); ++i) {
      ASSERT_EQ(result(quick.Find(olds[i])), result(slow.Find(olds[i]))) << text << olds[i];
      ASSERT_EQ(result(quick_mapping.match(i)), result(slow_mapping.match(i))) << text << olds[i];
      ASSERT_EQ(Index::Table::Of(quick).PositionOf(olds[i]),
                Index::Table::Of(slow).PositionOf(olds[i]));
      ASSERT_FALSE(Index::Table::Of(slow).HasOldSpelling(olds[i]));
      unparsed += Index::Table::Of(quick).HasOldSpelling(olds[i]);
    }
  }
  EXPECT_GT(unparsed, 200U);
}

}  // namespace
}  // namespace cxxremap
