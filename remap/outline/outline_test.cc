#include "remap/outline/outline.h"

#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "remap/outline/compile_command.h"
#include "remap/outline/excerpt.h"
#include "remap/outline/ir_module.h"
#include "remap/outline/outline_file.h"
#include "remap/outline/test_outline.h"

namespace cxxremap::outline {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr char kSource[] = "void run(int n) {\n  if (n < LIMIT) hook = rare;\n}\n";

constexpr char kModule[] = R"(source_filename = "a.c"
@hook = global ptr @usual
@__profn_run = private constant [3 x i8] c"run"
define void @run(i32 %0) !dbg !2 {
  call void @llvm.instrprof.increment(ptr @__profn_run, i64 77, i32 2, i32 0)
  %2 = icmp slt i32 %0, LIMIT, !dbg !3
    #dbg_value(ptr @unused, !4, !DIExpression(), !3)
  br i1 %2, label %3, label %4, !dbg !3

3:
  call void @llvm.instrprof.increment(ptr @__profn_run, i64 77, i32 2, i32 1)
  store ptr @rare, ptr @hook, align 8, !dbg !3
  br label %4

4:
  ret void
}
!1 = !DIFile(filename: "src/a.c", directory: ".")
!2 = distinct !DISubprogram(name: "run", scope: !1, file: !1, line: 1)
!3 = !DILocation(line: 2, column: 9, scope: !2)
)";

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

absl::StatusOr<Outline> Read(const std::string& module, const std::string& source = kSource) {
  Builder builder;
  Unit unit;
  const absl::Status status =
      ReadModule(module, [&](const std::string&) { return source; }, builder, unit);
  if (!status.ok()) return status;
  builder.AddUnit(std::move(unit));
  return std::move(builder).Finish();
}

Outline WithLimit(const std::string& limit, const std::string& source = kSource) {
  return *Read(Replaced(kModule, "LIMIT", limit), source);
}

std::vector<std::string> Strings(const Outline& outline, const std::vector<Id>& ids) {
  std::vector<std::string> strings;
  for (const Id id : ids) strings.push_back(outline.strings[id]);
  return strings;
}

TEST(IrTest, ReadsTheGraphCountersLinesAndReferences) {
  const Outline outline = WithLimit("10");
  const Function& function = FunctionNamed(outline, "run");
  EXPECT_EQ(function.hash, 77U);
  ASSERT_EQ(function.blocks.size(), 3U);
  const Block& entry = function.blocks[0];
  EXPECT_EQ(entry.terminator, Terminator::kBranch);
  EXPECT_EQ(entry.edges.at(1).target, 2U);
  EXPECT_EQ(outline.lines[outline.locations[entry.condition.location].line].number, 2U);
  EXPECT_TRUE(entry.references.empty());
  EXPECT_EQ(function.blocks[1].counter, 1U);
  EXPECT_EQ(function.blocks[2].counter, kNoCounter);
  EXPECT_THAT(Strings(outline, function.blocks[1].references), ElementsAre("rare", "hook"));
  EXPECT_THAT(Strings(outline, outline.units[0].variables.at(0).references), ElementsAre("usual"));
}

TEST(IrTest, AConditionShowsItsConstantsButNotItsLayout) {
  const auto condition = [](const Outline& outline) {
    return outline.functions[1].blocks[0].condition;
  };
  const auto text = [&](const Outline& outline) {
    return outline.lines[outline.locations[condition(outline).location].line].text;
  };
  const Outline plain = WithLimit("10");
  EXPECT_NE(condition(plain).expression, condition(WithLimit("99")).expression);
  EXPECT_EQ(text(plain), text(WithLimit("10", Replaced(kSource, "= rare;", "=rare ; // Why."))));
  EXPECT_NE(text(plain), text(WithLimit("10", Replaced(kSource, "rare", "other"))));
}

TEST(IrTest, RefusesAFunctionWhoseCountersItCannotAllFind) {
  const absl::Status status = Read(Replaced(kModule, "i32 2, i32 1", "i32 3, i32 1")).status();
  EXPECT_THAT(std::string(status.message()), HasSubstr("cannot follow the IR"));
}

TEST(OutlineFileTest, ReadsBackWhatItWroteAndRefusesEachShorterFile) {
  const std::string bytes = EncodeOutline(WithLimit("10"));
  const absl::StatusOr<Outline> read = ReadOutline(Input::FromBytes(bytes, "whole"));
  ASSERT_TRUE(read.ok());
  EXPECT_EQ(EncodeOutline(*read), bytes);
  EXPECT_THAT(Strings(*read, read->functions[1].blocks[1].references), ElementsAre("rare", "hook"));
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(ReadOutline(Input::FromBytes(bytes.substr(0, size), "short")).ok()) << size;
}

TEST(OutlineFileTest, TheOrderOfUnitsDoesNotShowOnceSorted) {
  const TestUnit a = {"a.cc", {{"f", {{"ret 1"}}}}};
  const TestUnit b = {"b.cc", {{"g", {{"ret 2"}}}}};
  EXPECT_NE(EncodeOutline(MakeTestOutline({a, b})), EncodeOutline(MakeTestOutline({b, a})));
  EXPECT_EQ(EncodeOutline(Sorted(MakeTestOutline({a, b}))),
            EncodeOutline(Sorted(MakeTestOutline({b, a, b}))));
}

// A source with functions of these names, each of which has lines of its own.
TestUnit UnitWith(const std::string& source, const std::vector<std::string>& symbols,
                  uint32_t lines = 2) {
  TestUnit unit = {source, {}};
  for (const std::string& symbol : symbols) {
    TestFunction& function = unit.functions.emplace_back(TestFunction{symbol, {}});
    for (uint32_t next = 1; next <= lines; ++next) {
      function.blocks.push_back({"line " + std::to_string(next) + " of many words in " + symbol});
      if (next < lines) function.blocks.back().targets = {next};
    }
  }
  return unit;
}

// As "source: name name", for each unit.
std::vector<std::string> ExcerptFor(const TestUnit& module, const std::vector<TestUnit>& old) {
  OutlineFile file = *OutlineFile::Open(Input::FromBytes(EncodeOutline(MakeTestOutline(old)), "o"));
  std::vector<std::string_view> names;
  for (const TestFunction& function : module.functions) names.emplace_back(function.name);
  const Outline excerpt = *ReadExcerpt(file, MakeTestOutline({module}), names);
  std::vector<std::string> units;
  for (const Unit& unit : excerpt.units) {
    std::string& text = units.emplace_back(excerpt.strings[unit.source] + ":");
    for (const Id id : unit.functions) text += " " + excerpt.strings[excerpt.functions[id].name];
  }
  return units;
}

TEST(ExcerptTest, HasTheOldUnitAndWhatMovedIntoIt) {
  std::vector<TestUnit> old = {UnitWith("a.cc", {"f", "g"}), UnitWith("b.cc", {"h", "i"})};
  for (int i = 0; i < 300; ++i)  // So that every table has several pages.
    old.push_back(UnitWith(std::to_string(i) + "/a.cc", {"other" + std::to_string(i)}));
  EXPECT_THAT(ExcerptFor(UnitWith("a.cc", {"f", "h", "other299", "new"}), old),
              ElementsAre("a.cc: f g", ": h other299"));
}

TEST(ExcerptTest, FindsASourceThatMovedOrWasRenamedButNotAMereNamesake) {
  constexpr uint32_t kLines = 4;
  const std::vector<TestUnit> old = {UnitWith("/one/x/util.cc", {"f", "g"}, kLines),
                                     UnitWith("/one/y/util.cc", {"h", "i"}, kLines)};
  EXPECT_THAT(ExcerptFor(UnitWith("/two/y/util.cc", {"h", "i", "j", "k", "l"}, kLines), old),
              ElementsAre("/one/y/util.cc: h i", ":"));
  EXPECT_THAT(ExcerptFor(UnitWith("tools.cc", {"f", "g", "j"}, kLines), old),
              ElementsAre("/one/x/util.cc: f g", ":"));
  EXPECT_THAT(ExcerptFor(UnitWith("/one/z/util.cc", {"j"}, kLines), old), IsEmpty());
}

TEST(ExcerptTest, TakesAFunctionOfAnotherNameOnlyIfMostOfItsTextMovedIn) {
  const TestFunction helper = {"a.cc;helper", {{"first", {1}}, {"second", {2}}, {"third"}}};
  const std::vector<TestUnit> old = {{"a.cc", {helper}}, UnitWith("b.cc", {"h"})};
  const TestFunction moved = {"b.cc;helper", helper.blocks};
  const TestFunction namesake = {"b.cc;helper", {{"first", {1}}, {"other"}}};
  EXPECT_THAT(ExcerptFor({"b.cc", {moved}}, old), ElementsAre("b.cc: h", ": a.cc;helper"));
  EXPECT_THAT(ExcerptFor({"b.cc", {namesake}}, old), ElementsAre("b.cc: h", ":"));
}

TEST(ExcerptTest, HasAllOfASourceThatWasSplit) {
  const std::vector<TestUnit> old = {UnitWith("all.cc", {"f", "g", "h"}, /*lines=*/4),
                                     UnitWith("b.cc", {"i"})};
  TestUnit part = UnitWith("part.cc", {"f", "g", "j", "k", "l"}, /*lines=*/4);
  for (TestFunction& function : part.functions) {
    function.name = "renamed_" + function.name;
    function.blocks.insert(function.blocks.begin(), {"declared " + function.name, {1}});
  }
  EXPECT_THAT(ExcerptFor(part, old), ElementsAre(": f g h"));
}

TEST(OutlineFileTest, NoticesDamageToAnyByte) {
  const std::string bytes = EncodeOutline(WithLimit("10"));
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] ^= 1;
    // zlib pads its last byte with bits that mean nothing.
    const absl::StatusOr<Outline> read = ReadOutline(Input::FromBytes(damaged, "damaged"));
    EXPECT_TRUE(!read.ok() || EncodeOutline(*read) == bytes) << i;
  }
}

TEST(CompileCommandTest, KeepsOnlyWhatDecidesTheCode) {
  const CompileCommand command = {".",
                                  "a.c",
                                  {"ccache", "clang", "-O2", "-g", "-MD", "-MF", "a.d",
                                   "-fprofile-use=p", "-DX=1", "-c", "a.c", "-o", "a.o"}};
  EXPECT_THAT(*EssentialArguments(command),
              ElementsAre("clang", "-O2", "-g", "-DX=1", "-c", "a.c"));
}

}  // namespace
}  // namespace cxxremap::outline
