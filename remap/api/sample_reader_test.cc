#include "cxxremap/sample_reader.h"

#include <string>

#include "cxxremap/index.h"
#include "gtest/gtest.h"

namespace cxxremap {
namespace {

using Result = SampleLookup::Outcome;

// static shapes::v2::wrap(long, const Point&), and Circle::reach(const Point&) const, which calls
// it.
constexpr std::string_view kWrap = "_ZN6shapes2v2L4wrapElRKNS0_5PointE";
constexpr std::string_view kReach = "_ZNK6shapes2v26Circle5reachERKNS0_5PointE";
// shapes::v2::distance(const Point&, const Point&), which is inlined everywhere.
constexpr std::string_view kDistance = "_ZN6shapes2v28distanceERKNS0_5PointES3_";

SampleReader Open(const std::string& form) {
  const std::string local = "shapes.cpp;" + std::string(kWrap);
  return *SampleReader::Open("testdata/shapes/old." + form,
                             *Rules::Load({"testdata/shapes/rules.txt"}),
                             {"main", local, kReach, kDistance});
}

TEST(SampleReader, GivesRecordsWithTargetsAndInlinedCalleesRenamed) {
  for (const std::string form : {"plain.txt", "md5.extbin"}) {
    SCOPED_TRACE(form);
    const SampleReader reader = Open(form);
    const SampleLookup found = reader.Find(kReach);
    EXPECT_EQ(found.outcome, Result::kRemapped);
    EXPECT_EQ(found.old_name, "_ZNK3geo6Circle5reachERKNS_5PointE");
    ASSERT_EQ(found.records.size(), 1U);
    const SampleRecord& record = found.records[0];
    EXPECT_EQ(record.total_samples, 82800U);
    EXPECT_EQ(record.lines.at(2).place.discriminator, 1U);
    EXPECT_EQ(record.lines.at(2).call_targets.at(0).symbol.hash, NameHash(kWrap));
    EXPECT_EQ(record.inlined.at(0).function.hash, NameHash(kDistance));
    EXPECT_EQ(record.inlined.at(0).context.at(0).place.line, 1U);

    EXPECT_EQ(reader.Find("main").outcome, Result::kExact);
    EXPECT_EQ(reader.Find("shapes.cpp;" + std::string(kWrap)).outcome, Result::kRemapped);
    EXPECT_EQ(reader.Find(kDistance).outcome, Result::kMissing);
  }
}

TEST(SampleReader, GivesOneRecordForEachContextIfTheChecksumAgrees) {
  const SampleReader reader = Open("probe-cs.extbin");
  const SampleLookup found = reader.Find(kWrap, 72617220756);
  ASSERT_EQ(found.records.size(), 3U);
  int from_reach = 0;
  for (const SampleRecord& record : found.records) {
    from_reach += record.context.back().caller.name == kReach ? 1 : 0;
  }
  EXPECT_EQ(from_reach, 1);
  EXPECT_EQ(reader.Find(kWrap, 1).outcome, Result::kBodyChanged);
  EXPECT_TRUE(reader.Find(kWrap, 1).records.empty());
}

TEST(SampleReader, GivesNoRecordThatMayBeAnothers) {
  // a(), which may have become b() or c().
  const auto reader = SampleReader::FromBuffer(
      "_Z1av:1:1\n 1: 1\n", *Rules::Parse("name 1a 1b\nname 1a 1c", "rules"), {"_Z1bv", "_Z1cv"});
  EXPECT_EQ(reader->Find("_Z1bv").outcome, Result::kAmbiguous);
  EXPECT_TRUE(reader->Find("_Z1bv").records.empty());
}

TEST(SampleReader, RefusesWhatIsNoSampleProfile) {
  EXPECT_EQ(SampleReader::FromBuffer("main\n", Rules(), {}).status().message(),
            "<profile>:1: expected 'NAME:TOTAL:HEAD', found 'main'");
}

}  // namespace
}  // namespace cxxremap
