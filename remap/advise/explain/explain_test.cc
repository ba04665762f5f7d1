#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/advise/explain/explanation.h"
#include "remap/advise/explain/rule_tracer.h"
#include "remap/advise/explain/rule_usage.h"

namespace cxxremap {
namespace {

Rules RulesOf(std::string_view text) { return Rules::Parse(text, "r").value(); }

// The indented lines of an explanation.
std::vector<std::string> RulesIn(const Explanation& explanation) {
  std::vector<std::string> rules;
  for (llvm::StringRef line : llvm::split(explanation.text, '\n')) {
    if (line.consume_front("  ")) rules.push_back(line.str());
  }
  return rules;
}

struct Case {
  const char* old_name;
  const char* new_name;
  const char* rule;
};

TEST(Explain, SuggestsARuleThatThenMakesTheNamesEqual) {
  const Case cases[] = {
      {"_ZN1a3Cup4fillEv", "_ZN1b3Cup4fillEv", "rename a b"},  // a::Cup::fill()
      // f(a::X, a::Y) keeps one class in a, and f(std::allocator<char>) gets the library's own.
      {"_Z1fN1a1XENS_1YE", "_Z1fN1b1XEN1a1YE", "rename a::X b::X"},
      {"_Z1fSaIcE", "_Z1fN3lib9allocatorIcEE", "rename std::allocator lib::allocator"},
      {"_Z1fi", "_Z1fl", "signature f"},                             // f(int)
      {"_ZN3Cup4sizeEv", "_ZNK3Cup4sizeEv", "signature Cup::size"},  // Cup::size()
      {"_ZN3CupC2Ei", "_ZN3CupC2Eib", "signature Cup::Cup"},         // Cup::Cup(int)
      // sort<f(int)::$_0>()
      {"_Z4sortIZ1fiE3$_0Evv", "_Z4sortIZ1fiiE3$_0Evv", "signature f"},
      // Table<int>::clear(), and f(Buf<char, 4ul>)
      {"_ZN5TableIiE5clearEv", "_ZN5TableIiLb0EE5clearEv", "template Table<T1> Table<T1,false>"},
      {"_ZN5TableIiE5clearEv", "_ZN5TableIPciE5clearEv", "template Table<T1> Table<_,T1>"},
      {"_Z1f3BufIcLm4EE", "_Z1f3BufIcLm8EE", "template Buf<T1,4ul> Buf<T1,8ul>"},
      {"_ZN3Out3putEv", "_ZN3OutIcE3putEv", "template Out Out<char>"},       // Out::put()
      {"_ZN3geo4areaEi", "_ZN3geoW3geoW4core4areaEi", "module - geo.core"},  // geo::area(int)
      // main::$_0::operator()() const, and the same of f()::{lambda(int)#2}
      {"_ZZ4mainENK3$_0clEv", "_ZZ4mainENK3$_1clEv", "renumber main::$_ 0:1"},
      {"_ZZ1fvENKUliE0_clEi", "_ZZ1fvENKUliE_clEi", "renumber f::{lambda(int)} 2:1"},
  };
  for (const Case& c : cases) {
    const Explanation before = Explain(Rules(), c.old_name, c.new_name);
    EXPECT_FALSE(before.equal) << before.text;
    const std::vector<std::string> suggested = RulesIn(before);
    ASSERT_FALSE(suggested.empty()) << before.text;
    EXPECT_EQ(suggested[0], c.rule) << before.text;
    for (const std::string& rule : suggested) {
      const Explanation after = Explain(RulesOf(rule), c.old_name, c.new_name);
      EXPECT_TRUE(after.equal) << rule;
      EXPECT_EQ(RulesIn(after), std::vector{"r:1: " + rule});
    }
  }
}

TEST(RuleTracer, NamesOnlyTheRulesThatTwoNamesNeed) {
  RuleTracer tracer(
      RulesOf("rename a b\nrename b c\nrename x y\ntemplate T<U> T<U,_>\nsignature a::g"));
  const auto lines = [&](std::string_view old_name, std::string_view new_name) {
    std::vector<size_t> numbers;
    for (const Rule* rule : tracer.RulesBetween(old_name, new_name)) numbers.push_back(rule->line);
    return numbers;
  };
  using Lines = std::vector<size_t>;
  EXPECT_EQ(lines("_ZN1a1fEv", "_ZN1c1fEv"), (Lines{1, 2}));           // a::f()
  EXPECT_EQ(lines("_ZN1a1fE1TIiiE", "_ZN1b1fE1TIiiE"), Lines{1});      // a::f(T<int, int>)
  EXPECT_EQ(lines("_ZN1a1fE1TIiE", "_ZN1b1fE1TIiiE"), (Lines{1, 4}));  // a::f(T<int>)
  EXPECT_EQ(lines("_ZN1a1gEi", "_ZN1b1gEl"), (Lines{1, 5}));           // a::g(int)
}

TEST(RuleUsage, FindsARuleThatOnlyOneOfManyNamesNeeds) {
  const Rules rules = RulesOf("rename a b\nrename rare seldom\nrename c::Lone c::Other\npath x y");
  std::vector<std::string> olds = {"_ZN1c4Lone1fEv"};  // c::Lone::f(), which no rule moves.
  std::vector<std::string> news = olds;
  for (int i = 10000; i < 30000; ++i) {
    const std::string rest = "6f" + std::to_string(i) + "Ev";
    olds.push_back((i == 29695 ? "_ZN4rare" : "_ZN1a") + rest);
    news.push_back((i == 29695 ? "_ZN6seldom" : "_ZN1b") + rest);
  }
  const Index index(rules, {news.begin(), news.end()});
  RuleUsage usage(rules, &index);
  usage.Add({olds.begin(), olds.end()}, {news.begin(), news.end()});
  EXPECT_EQ(llvm::join(usage.Warnings({news.begin(), news.end()}), "\n"),
            "r:3: 'rename c::Lone c::Other' matched nothing: no new name has 'c::Other'\n"
            "r:4: 'path x y' matched nothing: no old name has 'x'");
}

TEST(RuleUsage, SaysWhyARuleDidNothing) {
  const auto warnings = [](std::string_view rules, const std::vector<std::string_view>& new_names) {
    const Index index(RulesOf(rules), new_names);
    RuleUsage usage(RulesOf(rules), new_names.empty() ? nullptr : &index);
    usage.Add({"_ZN4shop3addEi"}, {""});  // shop::add(int)
    return llvm::join(usage.Warnings(new_names), "\n");
  };
  EXPECT_EQ(
      warnings("rename shpo mall", {}),
      "r:1: 'rename shpo mall' matched nothing: no old name has 'shpo'; did you mean 'shop'?");
  EXPECT_EQ(warnings("signature shop", {}),
            "r:1: 'signature shop' matched nothing: it needs the new build's names");
  // It is ambiguous between mall::add(int) and mart::add(int), or between two overloads.
  EXPECT_EQ(warnings("rename shop mall\nrename shop mart", {"_ZN4mall3addEi", "_ZN4mart3addEi"}),
            "");
  EXPECT_EQ(warnings("signature shop", {"_ZN4shop3addEl", "_ZN4shop3addEs"}), "");
}

}  // namespace
}  // namespace cxxremap
