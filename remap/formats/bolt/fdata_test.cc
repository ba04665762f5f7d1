#include "remap/formats/bolt/fdata.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "gtest/gtest.h"
#include "remap/formats/test_renaming.h"

namespace cxxremap {
namespace {

TEST(BoltData, SpellsANewNameForItsLinkage) {
  const std::tuple<const char*, Linkage, const char*> cases[] = {
      {"f", Linkage::kUnknown, "g"},         {"f/2", Linkage::kUnknown, "g/2"},
      {"f", Linkage::kLocal, "g/1"},         {"f(*2)", Linkage::kLocal, "g/1(*2)"},
      {"f@PLT", Linkage::kLocal, "g@PLT"},   {"f/1(*2)", Linkage::kExternal, "g(*2)"},
      {"f/a.cc/1", Linkage::kExternal, "g"}, {"f/a.cc/1", Linkage::kLocal, "g/my\\ b.cc/1"},
  };
  TestRenaming renaming;
  renaming.names = {{"f", "g"}, {"a.cc:f", "my b.cc:g"}};
  const auto profile = [](const std::string& name) { return "no_lbr\n1 " + name + " 4 7\n"; };
  for (const auto& [before, linkage, after] : cases) {
    renaming.linkage = linkage;
    EXPECT_EQ(renaming.Apply(OpenBoltData(Input::FromBytes(profile(before), "in"))),
              profile(after));
  }
}

TEST(BoltData, NeverMergesFunctionsThatOnlyANumberTellsApart) {
  TestRenaming renaming;
  renaming.linkage = Linkage::kExternal;
  const std::string text = "no_lbr\n1 f/1 4 7\n1 f/2 4 8\n";
  EXPECT_EQ(renaming.Apply(OpenBoltData(Input::FromBytes(text, "in"))), text);
}

TEST(BoltData, ListsACallWithItsCaller) {
  std::vector<std::tuple<std::string_view, uint64_t, uint32_t>> uses;
  const auto profile =
      OpenBoltData(Input::FromBytes("1 f 4 1 f 8 0 2\n1 g 4 1 h 0 0 3\n", "in")).value();
  profile->ForEachUse([&](const NameUse& use) {
    if (use.role == NameUse::Role::kCallTarget) uses.emplace_back(use.name, use.weight, use.caller);
  });
  EXPECT_EQ(uses, (decltype(uses){{"h", 3, 1}}));
}

}  // namespace
}  // namespace cxxremap
