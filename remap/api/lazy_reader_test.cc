#include <cstdint>
#include <fstream>
#include <future>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cxxremap/index.h"
#include "cxxremap/instr_reader.h"
#include "cxxremap/sample_reader.h"
#include "gtest/gtest.h"

namespace cxxremap {
namespace {

constexpr const char* kCount =
    "_ZN4park2v25CountERKNS0_6AnimalEi";  // park::v2::Count(Animal const&, int)
constexpr uint64_t kCountHash = 190355454836180922;

Rules Parse(std::string_view text) { return Rules::Parse(text, "rules.txt").value(); }

TEST(LazyInstrReader, FindsARecordAndRenamesItsTargetsInEveryEncoding) {
  for (const std::string file : {"ir.profraw", "ir.profdata", "ir.proftext"}) {
    const InstrReader reader =
        InstrReader::Open("testdata/instr/" + file, Parse("rename zoo park::v2")).value();
    const InstrLookup found = reader.Find(kCount, kCountHash);
    ASSERT_EQ(found.outcome, InstrLookup::Outcome::kRemapped) << file;
    EXPECT_EQ(found.old_name, "_ZN3zoo5CountERKNS_6AnimalEi");
    const auto& [calls, sizes, vtables] = found.record->value_sites;
    EXPECT_EQ(calls[0][0].value,
              NameHash("_ZNK4park2v24Bird4LegsEi"));                  // park::v2::Bird::Legs(int)
    EXPECT_EQ(vtables[0][0].value, NameHash("_ZTVN4park2v24BirdE"));  // Its vtable.
    EXPECT_EQ(reader.Find(kCount, 1).outcome, InstrLookup::Outcome::kBodyChanged);
    EXPECT_EQ(reader.Find("added", 1).outcome, InstrLookup::Outcome::kMissing);
  }
}

TEST(LazyInstrReader, GivesEveryThreadTheSameRecord) {
  // The tag makes it scan.
  const InstrReader reader =
      InstrReader::Open("testdata/instr/ir.profdata", Parse("rename zoo park::v2\ntag - w*"))
          .value();
  const auto find = [&] { return reader.Find(kCount, kCountHash).record; };
  auto other = std::async(std::launch::async, find);
  const InstrRecord* record = find();
  EXPECT_NE(record, nullptr);
  EXPECT_EQ(other.get(), record);
}

TEST(LazyInstrReader, ReportsDamageOnlyWhereItLooks) {
  std::ifstream in("testdata/instr/ir.profdata", std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(in), {});
  const std::string old_name = "_ZN3zoo5CountERKNS_6AnimalEi";
  bytes[bytes.find(old_name) + old_name.size() + 15] = 1;  // The top of its number of counters.
  const std::string path = testing::TempDir() + "damaged.profdata";
  std::ofstream(path, std::ios::binary) << bytes;
  const InstrReader reader = InstrReader::Open(path, Parse("rename zoo park::v2")).value();
  EXPECT_EQ(reader.Find(kCount, kCountHash).outcome, InstrLookup::Outcome::kDamaged);
  EXPECT_EQ(reader.Find("main", 1).outcome, InstrLookup::Outcome::kBodyChanged);
}

TEST(LazySampleReader, FindsWhatAFreshProfileHasInEveryEncoding) {
  std::ifstream list("testdata/shapes/new.syms");
  const std::vector<std::string> names(std::istream_iterator<std::string>(list), {});
  const Rules rules = Rules::Load({"testdata/shapes/rules.txt"}).value();
  for (const std::string form :
       {"plain.txt", "md5.extbin", "cs.txt", "probe-cs.extbin", "probe-nested.txt"}) {
    const SampleReader lazy = SampleReader::Open("testdata/shapes/old." + form, rules).value();
    const SampleReader fresh =
        SampleReader::Open("testdata/shapes/new." + form, Rules(), {names.begin(), names.end()})
            .value();
    const auto summary = [](const SampleLookup& found) {
      std::multiset<std::pair<uint64_t, uint64_t>> records;
      for (const SampleRecord& each : found.records)
        records.emplace(each.total_samples, each.probe_checksum);
      return records;
    };
    size_t renamed = 0;
    for (const std::string& name : names) {
      EXPECT_EQ(summary(lazy.Find(name)), summary(fresh.Find(name))) << form << " " << name;
      renamed += lazy.Find(name).outcome == SampleLookup::Outcome::kRemapped ? 1 : 0;
    }
    EXPECT_GT(renamed, 0U) << form;
  }
}

}  // namespace
}  // namespace cxxremap
