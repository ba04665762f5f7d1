#include "remap/names/profile_name.h"

#include <tuple>

#include "gtest/gtest.h"

namespace cxxremap {
namespace {

TEST(ProfileName, SplitsIntoPartsThatJoinAgain) {
  const std::tuple<const char*, const char*, const char*, const char*> cases[] = {
      {"_Z1fv", "", "_Z1fv", ""},  // f()
      {"src/a.cc;_ZL1fv.cold.1", "src/a.cc", "_ZL1fv", ".cold.1"},
      {"C:\\src\\a.c:f", "C:\\src\\a.c", "f", ""},
      {"__Z1fv", "", "_Z1fv", ""},
      {"a.m:-[Shape set:to:].cold", "a.m", "-[Shape set:to:]", ".cold"},
      {"a.cc;_GLOBAL__sub_I_a.cc.llvm.7", "a.cc", "_GLOBAL__sub_I_a.cc", ".llvm.7"},
      {"_ZN8._anon_11fEv", "", "_ZN8._anon_11fEv", ""},  // GCC's ._anon_1::f()
  };
  for (const auto& [name, file, symbol, suffixes] : cases) {
    const ProfileName parts = ProfileName::Split(name);
    EXPECT_EQ(parts.file, file);
    EXPECT_EQ(parts.symbol, symbol);
    EXPECT_EQ(parts.suffixes, suffixes);
    EXPECT_EQ(parts.Join(), name);
  }
}

TEST(Suffixes, TellAnotherFunctionFromAnotherBuild) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {".__uniq.12.llvm.34.cold", ".cold", ".llvm.34"},
      {".9f86d081884c7d659a2feaa0c55ad015", "", ".9f86d081884c7d659a2feaa0c55ad015"},
      {".742261418966908927", "", ".742261418966908927"},
      {".17", ".17", ""},
      {".part.0.lto_priv.3.cfi", ".part.0", ""},
  };
  for (const auto& [suffixes, identity, module_hash] : cases) {
    EXPECT_EQ(Suffixes::Parse(suffixes).identity, identity);
    EXPECT_EQ(Suffixes::Parse(suffixes).module_hash, module_hash);
  }
  EXPECT_EQ(WithoutModuleHash(".__uniq.12.llvm.34.cold"), ".__uniq.12.cold");
}

TEST(HaveMachOUnderscores, GuessesOnlyWhenAllowedTo) {
  EXPECT_TRUE(HaveMachOUnderscores({"_main", "ltmp0"}, false));
  EXPECT_TRUE(HaveMachOUnderscores({"__Z1fv", "_api"}, false));
  EXPECT_FALSE(HaveMachOUnderscores({"_api"}, false));
  EXPECT_TRUE(HaveMachOUnderscores({"_api"}, true));
  EXPECT_FALSE(HaveMachOUnderscores({"_start", "_api"}, true));
  EXPECT_FALSE(HaveMachOUnderscores({"_Z1fv", "_api"}, true));
}

}  // namespace
}  // namespace cxxremap
