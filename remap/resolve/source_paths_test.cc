#include "remap/resolve/source_paths.h"

#include "gtest/gtest.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {
namespace {

struct Case {
  const char* title;
  const char* rules;
  std::vector<std::string_view> in_profile;
  std::vector<std::string_view> in_dwarf;  // The last is asked about.
  const char* likeliest;
  const char* other;
};

TEST(SourcePaths, LearnFromTheProfileWhatClangLooksFor) {
  const Case cases[] = {
      {"unchanged", "", {"src/a.cc"}, {"src/a.cc"}, "src/a.cc", ""},
      {"normalised", "", {"./src//a.cc"}, {"src/a.cc"}, "./src//a.cc", ""},
      {"moved", "path src lib", {"./src/a.cc"}, {"lib/a.cc"}, "./lib/a.cc", ""},
      {"moved without a rule", "", {"src/a.cc"}, {"lib/a.cc"}, "lib/a.cc", ""},
      {"likewise in one tree", "", {"/w/src/a.cc"}, {"/w/lib/a.cc"}, "/w/lib/a.cc", ""},
      {"mapped", "", {"/w/x/a.cc", "/w/y/a.cc"}, {"./x/a.cc", "./y/a.cc"}, "/w/y/a.cc", "./y/a.cc"},
      {"mapped or moved", "path /w /b", {"/w/a.cc"}, {"/b/a.cc"}, "/b/a.cc", "/w/a.cc"},
      {"stripped", "", {"a.cc"}, {"src/a.cc"}, "a.cc", "src/a.cc"},
      {"perhaps stripped", "", {"b.cc"}, {"b.cc", "src/a.cc"}, "src/a.cc", "a.cc"},
      {"not stripped", "", {"a.cc", "x/b.cc"}, {"x/b.cc", "src/a.cc"}, "src/a.cc", ""},
      {"like the others",
       "",
       {"/w/a.cc"},
       {"/b/a.cc", "/b/x/new.cc"},
       "/w/x/new.cc",
       "/b/x/new.cc"},
  };
  for (const Case& each : cases) {
    const Rules rules = Rules::Parse(each.rules, "rules").value();
    llvm::BumpPtrAllocator arena;
    const SourcePaths paths(each.in_profile, each.in_dwarf, /*as_given=*/false,
                            PathMover(RuleSet::Of(rules), Direction::kOldToNew), arena);
    EXPECT_EQ(paths.Of(each.in_dwarf.back()).likeliest, each.likeliest) << each.title;
    EXPECT_EQ(paths.Of(each.in_dwarf.back()).other, each.other) << each.title;
  }
}

}  // namespace
}  // namespace cxxremap
