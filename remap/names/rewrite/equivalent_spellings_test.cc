#include "remap/names/rewrite/equivalent_spellings.h"

#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/ADT/StringExtras.h"
#include "remap/names/itanium/mangler.h"

namespace cxxremap {
namespace {

// With "..." at the end if they are not all.
std::string SpellingsOf(std::string_view rules, std::string_view name, size_t limit = 16) {
  const Spellings found = EquivalentSpellings(Rules::Parse(rules, "r").value()).Of(name, limit);
  return llvm::join(found.names, " ") + (found.complete ? "" : " ...");
}

TEST(EquivalentSpellings, ListsTheNameThenTheOldOneThenTheRest) {
  EXPECT_EQ(SpellingsOf("rename Cup Mug", "a.cc;_ZL1fv"), "a.cc;_ZL1fv");          // static f()
  EXPECT_EQ(SpellingsOf("rename Junction Id\nrename Edge Arc", "_Z4link2Id3Arc"),  // link(Id, Arc)
            "_Z4link2Id3Arc _Z4link8Junction4Edge _Z4link2Id4Edge _Z4link8Junction3Arc");
  EXPECT_EQ(SpellingsOf("rename f g\npath a/ b/", "b/x.c;g"), "b/x.c;g a/x.c;f a/x.c;g b/x.c;f");
  EXPECT_EQ(SpellingsOf("tag v1 v2", "_Z1fB2v2v"), "_Z1fB2v2v _Z1fB2v1v");  // f[abi:v2]()
}

TEST(EquivalentSpellings, SaysWhenThereMayBeMore) {
  EXPECT_EQ(SpellingsOf("tag - v2", "_Z1fv"), "_Z1fv ...");  // f()
  EXPECT_EQ(SpellingsOf("tag - v2", "main"), "main");
  EXPECT_EQ(SpellingsOf("ignore constraints", "_Z1fIiEvv"), "_Z1fIiEvv ...");  // f<int>()
  EXPECT_EQ(SpellingsOf("type m y", "_Z1fyyy", 4), "_Z1fyyy _Z1fmmm ...");
  // util::f(), which had a file before it.
  EXPECT_EQ(SpellingsOf("rename \"(anonymous namespace)::f\" util::f", "_ZN4util1fEv"),
            "_ZN4util1fEv _ZN12_GLOBAL__N_11fEv _ZN4utilL1fEv ...");
}

// Every N::C<int>::F(N::C<int>, T) over a few words, as a compiler would spell it.
std::vector<std::string> SmallWorld() {
  std::vector<std::string> classes;
  for (const std::string scope : {"1a", "1b", "1c"}) {
    for (const char* name : {"1XIiE", "1YIiE"}) classes.push_back(scope + name);
  }
  std::vector<std::string> symbols;
  Parser parser;
  for (const std::string& owner : classes) {
    for (const std::string& parameter : classes) {
      for (const char* function : {"1f", "1g"}) {
        for (const char* type : {"m", "y"}) {
          const std::string symbol = "_ZN" + owner + function + "EN" + parameter + "E" + type;
          symbols.push_back(Mangle(*parser.Parse(symbol).term).value_or(""));
        }
      }
    }
  }
  return symbols;
}

TEST(EquivalentSpellings, ACompleteListHasEveryNameWithTheSameKey) {
  const char* lines[] = {"rename a b",
                         "rename b c",
                         "rename b a",
                         "rename a::X a::Y",
                         "rename a::X c::X",
                         "rename b::Y c::X",
                         "name 1X 1Y",
                         "type m y",
                         "rename a::X::f a::X::g",
                         "name 1f 1g",
                         "rename b::Y::f c::Y::g"};
  const std::vector<std::string> world = SmallWorld();
  std::mt19937 random(1);
  size_t complete = 0;
  for (int round = 0; round < 60; ++round) {
    std::string text;
    for (int i = 0; i < 3; ++i) text.append(lines[random() % std::size(lines)]).append("\n");
    const Rules rules = Rules::Parse(text, "r").value();
    Parser parser(RuleSet::Of(rules).equivalences());
    std::map<uint64_t, std::set<std::string>> by_key;
    for (const std::string& name : world) by_key[parser.Parse(name).term->key.low].insert(name);
    const EquivalentSpellings spellings(rules);
    for (int i = 0; i < 8; ++i) {
      const std::string& name = world[random() % world.size()];
      const Spellings found = spellings.Of(name, 64);
      if (!found.complete) continue;
      ++complete;
      EXPECT_EQ(std::set(found.names.begin(), found.names.end()),
                by_key[parser.Parse(name).term->key.low])
          << text << name;
    }
  }
  EXPECT_GT(complete, 400U);
}

}  // namespace
}  // namespace cxxremap
