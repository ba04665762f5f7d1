#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <tuple>

#include "cxxremap/c.h"
#include "cxxremap/key.h"
#include "gtest/gtest.h"

namespace cxxremap {
namespace {

constexpr std::string_view kRules = "rename mill forge\npath src/ lib/\ntag v1* v2*\ntype m y\n";

Key KeyOf(std::string_view name) { return {Rules::Parse(kRules, "rules").value(), name}; }

TEST(Key, IsEqualForOneFunctionAlone) {
  // mill::step(), forge::step() and forge::stop()
  const std::tuple<const char*, const char*, bool> cases[] = {
      {"_ZN4mill4stepEv", "_ZN5forge4stepEv", true},
      {"_ZN4mill4stepEv", "_ZN5forge4stopEv", false},
      {"_ZN4mill4stepEv", "_ZN5forge4stepEv.llvm.7", true},
      {"_ZN4mill4stepEv", "_ZN5forge4stepEv.cold", false},
      {"src/a.c;f", "./lib/a.c;f", true},
      {"src/a.c;f", "lib/b.c;f", false},
      {"src/a.c;f", "f", false},
      {"src/a.c;f.__uniq.1", "lib/a.c;f.__uniq.2", true},
      {"f.__uniq.1", "f.__uniq.2", false},
      {"_Zjunk", "_Zjunk", true},
      {"_Zjunk", "_Zrubbish", false},
  };
  for (const auto& [a, b, equal] : cases) {
    EXPECT_EQ(KeyOf(a) == KeyOf(b), equal) << a << " " << b;
    EXPECT_EQ(KeyOf(a) < KeyOf(b) || KeyOf(b) < KeyOf(a), !equal) << a << " " << b;
    EXPECT_EQ(std::hash<Key>()(KeyOf(a)) == std::hash<Key>()(KeyOf(b)), equal) << a << " " << b;
  }
}

constexpr std::string_view kTouchedByEveryRule =
    "src/a.cc;_ZN4millL4stepB3v10Em";  // mill::step[abi:v10](unsigned long)

// This style of death test runs the program anew, with other addresses and hash seeds.
TEST(KeyDeathTest, IsTheSameInAnotherProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Key key = KeyOf(kTouchedByEveryRule);
  const std::string bits = std::to_string(key.high()) + " " + std::to_string(key.low());
  EXPECT_EXIT((std::fputs(bits.c_str(), stderr), std::_Exit(0)), testing::ExitedWithCode(0), bits);
}

TEST(Key, IsTheSameInC) {
  cxxremap_rules* rules = cxxremap_rules_parse(kRules.data(), kRules.size(), "rules", nullptr);
  const cxxremap_key key =
      cxxremap_key_of(rules, kTouchedByEveryRule.data(), kTouchedByEveryRule.size());
  cxxremap_rules_destroy(rules);
  EXPECT_EQ(key.high, KeyOf(kTouchedByEveryRule).high());
  EXPECT_EQ(key.low, KeyOf(kTouchedByEveryRule).low());
}

}  // namespace
}  // namespace cxxremap
