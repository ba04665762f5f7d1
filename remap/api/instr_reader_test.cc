#include "cxxremap/instr_reader.h"

#include <fstream>
#include <iterator>
#include <string>

#include "cxxremap/index.h"
#include "cxxremap/instr_compare.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace cxxremap {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using Result = InstrLookup::Outcome;

std::string TestData(const std::string& name) {
  std::ifstream file("testdata/instr/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Rules Parse(std::string_view text) { return Rules::Parse(text, "rules.txt").value(); }

TEST(InstrReaderTest, RenamesCallAndVTableTargets) {
  const char* const count = "_ZN4park2v25CountERKNS0_6AnimalEi";  // park::v2::Count(Animal&, int)
  const char* const legs = "_ZNK4park2v24Bird4LegsEi";            // park::v2::Bird::Legs(int)
  const char* const vtable = "_ZTVN4park2v24BirdE";               // vtable for park::v2::Bird
  for (const std::string file :
       {"ir.profraw", "ir.profdata", "ir.proftext", "unnamed-vtables.profdata"}) {
    const InstrReader reader =
        InstrReader::Open("testdata/instr/" + file, Parse("rename zoo park::v2"),
                          {count, legs, vtable})
            .value();
    const InstrLookup found = reader.Find(count, 190355454836180922);
    ASSERT_EQ(found.outcome, Result::kRemapped) << file;
    EXPECT_EQ(found.record->name, count);
    EXPECT_EQ(found.record->name_hash, NameHash(count));
    const auto& [calls, sizes, vtables] = found.record->value_sites;
    EXPECT_EQ(calls[0][0].value, NameHash(legs));
    EXPECT_EQ(calls[0][1].value, NameHash("_ZNK4park2v24Goat4LegsEi"));  // Goat::Legs, not given
    EXPECT_EQ(vtables[0][0].value, NameHash(vtable));
  }
}

TEST(InstrReaderTest, EveryLookupHasAnOutcome) {
  const InstrReader reader =
      InstrReader::FromBuffer(
          ":ir\nsame\n1\n1\n5\nold\n1\n1\n6\nold\n2\n1\n7\nx\n1\n1\n8\ny\n1\n1\n9\n",
          Parse("rename old young\nrename x z\nrename y z"),
          {std::string("same"), std::string("young"), "z", "added"})
          .value();
  EXPECT_EQ(reader.Find("same", 1).outcome, Result::kExact);
  EXPECT_THAT(reader.Find("young", 1).record->counters, ElementsAre(6));
  EXPECT_THAT(reader.Find("young", 2).record->counters, ElementsAre(7));
  EXPECT_EQ(reader.Find("young", 3).outcome, Result::kBodyChanged);
  EXPECT_EQ(reader.Find("young", 3).old_name, "old");
  EXPECT_EQ(reader.Find("z", 1).outcome, Result::kAmbiguous);
  EXPECT_EQ(reader.Find("added", 1).outcome, Result::kMissing);
  EXPECT_EQ(reader.Find("old", 1).record, nullptr);
}

TEST(InstrReaderTest, AnErrorNamesTheFile) {
  const auto error_of = [](const std::string& path) {
    return std::string(InstrReader::Open(path, Rules(), {}).status().message());
  };
  EXPECT_THAT(error_of("nowhere"), HasSubstr("nowhere: "));
  EXPECT_THAT(error_of("testdata/instr/zoo.cc"),
              EndsWith("zoo.cc: not an instrumentation profile"));
}

TEST(CompareWithBinaryTest, AcceptsTheBinaryThatWroteTheProfile) {
  for (const char* file : {"ir.profraw", "ir.profdata", "ir.proftext"}) {
    EXPECT_TRUE(CompareWithBinary(TestData(file), TestData("old.obj"))->identical()) << file;
  }
}

TEST(CompareWithBinaryTest, AcceptsARenamedBinaryOnlyWithTheRules) {
  const std::string profile = TestData("ir.profraw");
  const std::string binary = TestData("new.obj");
  EXPECT_TRUE(CompareWithBinary(profile, binary, Parse("rename zoo park::v2"))->identical());
  const InstrComparison without = CompareWithBinary(profile, binary, Rules(), 1).value();
  EXPECT_EQ(without.differences, 10);  // Five functions on each side.
  EXPECT_THAT(without.first_differences,
              ElementsAre("zoo::Count(zoo::Animal const&, int): only in the profile"));
}

TEST(CompareWithBinaryTest, NamesWhatDiffersInARecord) {
  const std::string whole = TestData("ir.proftext");
  const size_t start = whole.find("\nmain\n");
  const size_t size = whole.find("\n\n", start + 1) - start;
  for (const auto& [record, cause] : std::vector<std::pair<std::string, std::string>>{
           {"\nmain\n7\n3\n1\n1\n1", "main: control-flow hash: 7 in the profile"},
           {"\nmain\n942389666994816328\n1\n1",
            "main: counters: 1 in the profile, 3 in the binary"},
           {"\nmain\n942389666994816328\n3\n1\n1\n1\n1\n0\n1\n0",
            "main: indirect-call sites: 1 in"},
           {"", "main: only in the binary"},
       }) {
    const std::string profile = std::string(whole).replace(start, size, record);
    EXPECT_THAT(CompareWithBinary(profile, TestData("old.obj"))->first_differences,
                ElementsAre(HasSubstr(cause)));
  }
}

TEST(CompareWithBinaryTest, RefusesWhatIsNotInstrumented) {
  EXPECT_THAT(std::string(CompareWithBinary(TestData("ir.profraw"), "main\n").status().message()),
              HasSubstr("not instrumented"));
}

}  // namespace
}  // namespace cxxremap
