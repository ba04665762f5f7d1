#include "remap/symbols/symbols.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace cxxremap {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kCount =
    "_ZN4park2v25CountERKNS0_6AnimalEi";  // park::v2::Count(const Animal&, int)

std::string BytesOf(unsigned clang, const std::string& name) {
  return std::string(
      Input::Read("testdata/toolchains/" + std::to_string(clang) + "/" + name).value().bytes());
}

Symbols Read(std::string_view bytes) { return ReadSymbols(Input::FromBytes(bytes, "in")).value(); }

std::string Replaced(std::string bytes, std::string_view from, std::string_view to) {
  return bytes.replace(bytes.find(from), from.size(), to);
}

InstrumentedRecord RecordOf(const Symbols& symbols, std::string_view name) {
  for (const InstrumentedRecord& record : symbols.records) {
    if (record.name == name) return record;
  }
  return {};
}

TEST(SymbolsTest, AnObjectShowsItsClangAndWhereTheCountersAre) {
  for (unsigned clang = 14; clang <= 23; ++clang) {
    for (const auto& [name, level] : {std::pair("ir", InstrumentationLevel::kIr),
                                      std::pair("front-end", InstrumentationLevel::kFrontEnd)}) {
      SCOPED_TRACE(std::to_string(clang) + name);
      const Symbols object = Read(BytesOf(clang, name + std::string(".obj")));
      EXPECT_EQ(object.clang_version, clang);
      EXPECT_EQ(object.level, level);
      EXPECT_EQ(Read(BytesOf(clang, name + std::string(".profraw"))).level, level);
    }
  }
}

TEST(SymbolsTest, BitcodeShowsThemToo) {
  for (unsigned clang = 14; clang <= 19; ++clang) {
    const Symbols bitcode = Read(BytesOf(clang, "ir.bc"));
    EXPECT_EQ(bitcode.clang_version, clang);
    EXPECT_EQ(bitcode.level, InstrumentationLevel::kIr);
  }
}

TEST(SymbolsTest, WithoutItsNameAClangIsTheOldestOfItsLayout) {
  for (const auto& [clang, oldest] : {std::pair(17U, 14U), {18, 18}, {21, 19}, {23, 23}}) {
    EXPECT_EQ(
        Read(Replaced(BytesOf(clang, "ir.obj"), "clang version", "other version")).clang_version,
        oldest);
    EXPECT_EQ(Read(BytesOf(clang, "ir.profraw")).clang_version, oldest);
  }
  // Apple's 19 is not LLVM's.
  const std::string apple = Replaced(BytesOf(19, "front-end.obj"), "Debian clang", " Apple clang");
  EXPECT_EQ(Read(apple).clang_version, std::nullopt);
}

TEST(SymbolsTest, TheTwoLayoutsOfOneSizeAreToldApart) {
  for (const unsigned clang : {18, 19}) {
    const InstrumentedRecord with_mcdc = RecordOf(Read(BytesOf(clang, "front-end.obj")), kCount);
    EXPECT_GT(with_mcdc.bitmap_bytes, 0);
    EXPECT_THAT(with_mcdc.value_sites, ElementsAre(0, 0, 0));
    const InstrumentedRecord with_calls = RecordOf(Read(BytesOf(clang, "ir.obj")), kCount);
    EXPECT_EQ(with_calls.bitmap_bytes, 0);
    EXPECT_THAT(with_calls.value_sites, ElementsAre(2, 0, clang == 19 ? 1 : 0));
  }
}

TEST(SymbolsTest, AnUnknownLayoutGivesNamesAndAWarning) {
  const std::string version = {11, 0, 0, 0, 0, 0, 0, 1};
  const Symbols symbols = Read(Replaced(BytesOf(23, "ir.obj"), version, "\14" + version.substr(1)));
  EXPECT_THAT(symbols.names, testing::Contains(kCount));
  EXPECT_THAT(symbols.records, ElementsAre());
  EXPECT_THAT(symbols.warnings, ElementsAre(HasSubstr("not laid out as in clang 14 to 23")));
}

TEST(SymbolsTest, TheOldestClangIsThatOfABuildAndNotOfAProfile) {
  const Symbols profile = Read(BytesOf(14, "ir.profraw"));
  EXPECT_EQ(OldestClang({profile, Read("main\n")}), std::nullopt);
  EXPECT_EQ(OldestClang({Read(BytesOf(22, "ir.obj")), profile, Read(BytesOf(18, "ir.obj"))}), 18);
}

TEST(SymbolsTest, ALineOfNmGivesItsSymbolIfThatIsDefined) {
  for (const char* line :
       {"f", "0000000000001130 T f", "00001130 0000000b t f", "---------------- W f", "f T 1130 b",
        "f T 1130 ", "a.o: f T 0 b", "a.o:0000000000001130 T f", "0000000000001130 T f@@V1"}) {
    const Symbols symbols =
        Read("a.o:\n   U g\n   w h\ni U         \nj w 0 0\n" + std::string(line));
    EXPECT_THAT(symbols.names, ElementsAre("f")) << line;
    EXPECT_THAT(symbols.warnings, ElementsAre()) << line;
  }
}

TEST(SymbolsTest, AStrayLineInAListIsKeptAndReported) {
  const Symbols symbols = Read("f\ng\nh(int)\n");
  EXPECT_THAT(symbols.names, ElementsAre("f", "g", "h(int)"));
  EXPECT_THAT(symbols.warnings, ElementsAre(HasSubstr("in:3: 'h(int)' is a demangled name")));
}

}  // namespace
}  // namespace cxxremap
