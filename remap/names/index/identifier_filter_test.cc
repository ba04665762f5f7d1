
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "cxxremap/index.h"
#include "gtest/gtest.h"
#include "remap/names/index/identifier_filter.h"

namespace cxxremap {
namespace {

using Names = std::vector<std::string_view>;

TEST(IdentifierFilter, PassesATextAtEveryOffset) {
  for (const std::string text : {"ab", "abcd", "abcdef", "abcdefghijklmnop"}) {
    const IdentifierFilter filter({text, "somethingElse"});
    for (size_t offset = 0; offset < 20; ++offset) {
      EXPECT_TRUE(filter.Passes(std::string(offset, '_') + text)) << text << offset;
    }
    EXPECT_EQ(filter.Passes("_ZN4mall3addEi"), text.size() < 4);
  }
}

TEST(UncommonNames, AreThoseThatARuleMayConcern) {
  const Names olds = {"_ZN4shop1fEv", "_Z1gv", "_Z1hv", "_Z1iv", "_ZN4mall1jEv"};
  const Names news = {"_ZN4mall1fEv", "_Z1gv", "_Z1hv", "_Z1iv", "_ZN4mall1jEv", "_Z1hv.llvm.1"};
  const auto rest = UncommonNames::Of(*Rules::Parse("rename shop mall", "r"), olds, news);
  EXPECT_EQ(rest.value_or(UncommonNames()).old_names,
            (Names{"_ZN4shop1fEv", "_Z1hv", "_ZN4mall1jEv"}));
  EXPECT_FALSE(UncommonNames::Of(*Rules::Parse("type i l", "r"), olds, news));
}

// Few words, so that most names have rivals.
TEST(UncommonNames, MatchAsTheWholeListsDo) {
  const std::vector<std::string> lines = {"rename aaa bbb",           "rename bbb ccc",
                                          "rename bbb aaa",           "rename aaa aaa::ddd",
                                          "name 3aaa 3ccc",           "rename aaa::ddd bbb::ddd",
                                          "type 3ddd 3eee",           "name N3bbb3eeeE 3ddd",
                                          "rename ccc::ddd ccc::eee", "path x.cc y.cc"};
  size_t set_aside = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (size_t count = 1 + random() % 3; count > 0; --count)
      text += lines[random() % lines.size()] + "\n";
    const absl::StatusOr<Rules> rules = Rules::Parse(text, "r");
    if (!rules.ok()) continue;

    const auto make_name = [&](size_t first_word) {
      const auto word = [&] {
        return "3" +
               std::string(3, static_cast<char>('a' + first_word + random() % (6 - first_word)));
      };
      if (random() % 16 == 0) return word().substr(1);  // Of C.
      std::string name = random() % 8 == 0 ? (random() % 2 == 0 ? "x.cc;_ZN" : "y.cc;_ZN") : "_ZN";
      name += word();
      name += (random() % 8 == 0 ? "L" : "") + word();
      name += random() % 3 == 0 ? "E" + word() : "Ev";
      return name + (random() % 8 == 0 ? ".lto_priv.0" : "");
    };
    std::vector<std::string> olds;
    std::vector<std::string> news;
    const size_t first_new_word = random() % 3;
    for (int i = 0; i < 30; ++i) {
      news.push_back(make_name(first_new_word));
      olds.push_back(random() % 3 == 0 ? make_name(0) : news.back());
    }
    const Names old_names(olds.begin(), olds.end());
    const Names new_names(news.begin(), news.end());
    const std::optional<UncommonNames> rest = UncommonNames::Of(*rules, old_names, new_names);
    if (!rest) continue;
    set_aside += old_names.size() - rest->old_names.size();

    const Mapping whole(Index(*rules, new_names), old_names);
    const Mapping part(Index(*rules, rest->new_names), rest->old_names);
    std::vector<std::pair<std::string_view, Outcome>> expected;
    std::vector<std::pair<std::string_view, Outcome>> actual;
    for (size_t i = 0; i < whole.size(); ++i) {
      expected.emplace_back(whole.match(i).name, whole.match(i).outcome);
      actual.emplace_back(old_names[i], Outcome::kExact);
    }
    for (size_t i = 0; i < part.size(); ++i)
      actual[rest->old_positions[i]] = {part.match(i).name, part.match(i).outcome};
    ASSERT_EQ(actual, expected) << "seed " << seed << "\n" << text << testing::PrintToString(olds);
  }
  EXPECT_GT(set_aside, 2000U);
}

}  // namespace
}  // namespace cxxremap
