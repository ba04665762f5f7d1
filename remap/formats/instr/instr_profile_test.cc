#include "remap/formats/instr/instr_profile.h"

#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/instr/bytes.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Format = WriteOptions::Format;

constexpr std::array kBinaryFiles = {"ir.profraw",      "front-end.profraw", "ir.profdata",
                                     "heap-0.profdata", "heap-1.profdata",   "heap-2.profdata",
                                     "heap-3.profdata", "heap-4.profdata"};

std::string TestData(const std::string& name) {
  return std::string(Input::Read("testdata/instr/" + name)->bytes());
}

absl::StatusOr<std::unique_ptr<Profile>> Open(std::string_view bytes) {
  return OpenInstrProfile(Input::FromBytes(bytes, "in"));
}

std::string ErrorOf(std::string_view bytes) { return std::string(Open(bytes).status().message()); }

absl::StatusOr<std::string> Merge(const std::vector<std::string>& inputs, WriteOptions options = {},
                                  std::vector<std::string>* warnings = nullptr) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Profile> sum, Open(inputs.front()));
  for (size_t i = 1; i < inputs.size(); ++i) {
    ASSIGN_OR_RETURN(std::unique_ptr<Profile> next, Open(inputs[i]));
    RETURN_IF_ERROR(sum->Merge(std::move(next)));
  }
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  RETURN_IF_ERROR(sum->Write(options, out));
  if (warnings != nullptr) *warnings = sum->Warnings();
  return std::string(bytes);
}

// The merged text without its comments, on one line.
std::string Sum(const std::vector<std::string>& inputs,
                std::vector<std::string>* warnings = nullptr) {
  const absl::StatusOr<std::string> text = Merge(inputs, {Format::kText, {}}, warnings);
  if (!text.ok()) return std::string(text.status().message());
  std::string words;
  for (llvm::StringRef rest = *text, line; !rest.empty();) {
    std::tie(line, rest) = rest.split('\n');
    if (!line.empty() && line.front() != '#') words += (words.empty() ? "" : " ") + line.str();
  }
  return words;
}

TEST(InstrProfileTest, RefusesEveryPrefixOfABinaryProfile) {
  for (const char* name : kBinaryFiles) {
    const std::string whole = TestData(name);
    ASSERT_EQ(ErrorOf(whole), "") << name;
    for (size_t size = 1; size < whole.size(); ++size) {
      ASSERT_THAT(ErrorOf(whole.substr(0, size)), StartsWith("in: cut short")) << name << size;
    }
  }
}

TEST(InstrProfileTest, AcceptsZerosButNoJunkAfterABinaryProfile) {
  for (const char* name : kBinaryFiles) {
    const std::string padded = TestData(name) + std::string(13, '\0');
    EXPECT_EQ(Merge({padded}).value(), Merge({TestData(name)}).value()) << name;
    EXPECT_EQ(ErrorOf(padded + "x"), "in: junk follows the end of the profile, from byte " +
                                         std::to_string(padded.size()));
  }
}

TEST(InstrProfileTest, NoticesEveryCutInsideATextRecord) {
  const std::string whole = TestData("ir.proftext");
  for (size_t size = whole.find("_ZN3zoo4FeedEi\n") + 1; size < whole.size(); ++size) {
    const llvm::StringRef cut(whole.data(), size);
    const auto profile = Open(cut);
    if (cut.ends_with("\n\n")) {
      EXPECT_TRUE(profile.ok()) << size;
    } else if (profile.ok()) {
      // Only a cut after a record's last counter or value leaves a file that could be whole.
      EXPECT_TRUE(cut.ends_with("\n")) << size;
      EXPECT_THAT((*profile)->Warnings(), ElementsAre(HasSubstr("may be cut short"))) << size;
    } else {
      EXPECT_THAT(std::string(profile.status().message()), HasSubstr("cut short")) << size;
    }
  }
}

TEST(InstrProfileTest, WhatSurvivesDamageIsWrittenInAFormThatReadsBack) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  for (const char* name : kBinaryFiles) {
    const std::string whole = TestData(name);
    for (int round = 0; round < 300; ++round) {
      std::string damaged = whole;
      damaged[random() % damaged.size()] = static_cast<char>(round % 2 == 0 ? random() : 0xff);
      const absl::StatusOr<std::string> once = Merge({damaged});
      if (once.ok()) {
        ASSERT_EQ(Merge({*once}).status(), absl::OkStatus()) << name << round;
      }
    }
  }
}

TEST(InstrProfileTest, BadTextNamesItsLine) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {":ir\nf\n1\n2\n5\nmany\n", "in:6: expected a counter, not 'many'"},
           {":ir\nf\n1\n0\n", "in:4: expected at least one counter, not '0'"},
           {":ir\nf\n1\n99999999999\n5\n", "in:5: cut short: expected a counter"},
           {":ir\nf\n1\n1\n5\n1\n7\n", "in:7: expected a kind of value from 0 to 2, not '7'"},
           {":jit\n", "in:1: expected a kind of profile, such as :ir or :fe, not ':jit'"},
       }) {
    EXPECT_EQ(ErrorOf(text), error);
  }
}

TEST(InstrProfileTest, CountsSaturateBelowTheMarkersForHotAndWarm) {
  const std::string half =
      ":ir\nf\n1\n2\n10000000000000000000\n1\n1\n1\n1\n1\n8:10000000000000000000\n";
  EXPECT_EQ(Sum({half, half}), ":ir f 1 2 18446744073709551613 2 1 1 1 1 8:18446744073709551615");
}

TEST(InstrProfileTest, BitmapsAndValuesAddUp) {
  EXPECT_EQ(Sum({"f\n1\n1\n5\n$1\n0x1\n1\n0\n1\n2\ng:3\nh:2\n",
                 "f\n1\n1\n4\n$1\n0x4\n1\n0\n1\n1\nh:4\n"}),
            "f 1 1 9 $1 0x5 1 0 1 2 h:6 g:3");
}

TEST(InstrProfileTest, RecordsThatCannotBeAddedAreReported) {
  const std::string light = ":ir\nf\n1\n2\n1\n1\n";
  const std::string heavy = ":ir\nf\n1\n1\n9\n";
  std::vector<std::string> warnings;
  EXPECT_EQ(Sum({light, heavy}), ":ir f 1 1 9");
  EXPECT_EQ(Sum({heavy, light}, &warnings), ":ir f 1 1 9");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("two records of f")));
  EXPECT_THAT(Sum({heavy, ":ir\n:entry_first\nf\n1\n1\n9\n"}), HasSubstr("only one has counters"));
}

TEST(InstrProfileTest, TheHeavierRecordIsJudgedAfterAddingUp) {
  const std::string two = ":ir\nf\n1\n2\n2\n2\n";
  const std::string one = ":ir\nf\n1\n1\n9\n";
  EXPECT_EQ(Sum({one, two, two, two}), ":ir f 1 2 6 6");
  EXPECT_EQ(Sum({two, two, two, one}), ":ir f 1 2 6 6");
}

TEST(InstrProfileTest, CountersAddUpWhenOnlyOneBuildHasAKindOfValueOrABitmap) {
  const std::string plain = "f\n1\n1\n5\n";
  const std::string more = "f\n1\n1\n4\n$1\n0x4\n1\n2\n1\n1\n_ZTV1A:4\n";  // vtable for A
  std::vector<std::string> warnings;
  EXPECT_EQ(Sum({plain, more, plain}, &warnings), "f 1 1 14 $1 0x4 1 2 1 1 _ZTV1A:4");
  EXPECT_EQ(Sum({more, plain, plain}), "f 1 1 14 $1 0x4 1 2 1 1 _ZTV1A:4");
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_EQ(Sum({more, "f\n1\n1\n4\n$2\n0x1\n0x2\n"}, &warnings),
            "f 1 1 8 $2 0x1 0x2 1 2 1 1 _ZTV1A:4");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("kept the longer list")));
}

TEST(InstrProfileTest, TargetsWithoutNamesStayApart) {
  const std::string run =
      ":ir\nf\n1\n1\n9\n1\n0\n1\n3\ng:4\n** External Symbol **:3\n** External Symbol **:2\n";
  EXPECT_EQ(Sum({run, run}),
            ":ir f 1 1 18 1 0 1 3 g:8 ** External Symbol **:6 ** External Symbol **:4");
}

TEST(InstrProfileTest, AGarbageCounterIsNoticedInEveryForm) {
  for (const char* name : {"ir.profraw", "ir.profdata"}) {
    std::string bytes = TestData(name);
    bytes.at(bytes.find(std::string("\xA0\x0F\0\0\0\0\0\0\1", 9)) + 7) = '\x70';  // Was 4000.
    EXPECT_THAT(ErrorOf(bytes), HasSubstr(" is 8070450532247932832, more than any run")) << name;
  }
  std::vector<std::string> warnings;
  const std::string indexed =
      Merge({":ir\nf\n1\n1\n9000000000000000000\n"}, {Format::kIndexed, {}}, &warnings).value();
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("will make all other code look cold")));
  EXPECT_EQ(ErrorOf(indexed), "");  // Its summary agrees.
}

TEST(InstrProfileTest, MemProfRefusesANameThatItWouldSplit) {
  struct WithSeparator : Renaming {
    std::string_view NewName(std::string_view) const override { return "a\1b"; }
    uint64_t NewHash(uint64_t hash) const override { return hash; }
  } const renaming;
  const std::unique_ptr<Profile> profile = Open(TestData("heap-4.profdata")).value();
  ASSERT_TRUE(profile->Rename(renaming).ok());
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  EXPECT_THAT(std::string(profile->Write({}, out).message()), HasSubstr("no room for byte 1"));
}

TEST(InstrProfileTest, AnOverfullSiteKeepsItsMostFrequentValues) {
  std::string text = ":ir\nf\n1\n1\n5\n1\n1\n1\n256\n";
  for (int i = 1; i <= 256; ++i) text += "7" + std::to_string(i) + ":" + std::to_string(i) + "\n";
  std::vector<std::string> warnings;
  const std::string kept = Sum({Merge({text}, {Format::kIndexed, {}}, &warnings).value()});
  EXPECT_THAT(kept, HasSubstr(" 255 7256:256 "));
  EXPECT_THAT(kept, Not(HasSubstr(" 71:1")));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("room for 255 values")));
}

TEST(InstrProfileTest, AnIndexedSiteThatIsOutOfOrderIsSorted) {
  std::string indexed =
      Merge({":ir\nf\n1\n1\n5\n1\n1\n1\n2\n8:2222\n9:1111\n"}, {Format::kIndexed, {}}).value();
  instr::Output count;
  count.Word(1111);
  llvm::support::endian::write64le(&indexed.at(indexed.find(count.bytes())), 3333);
  EXPECT_EQ(Sum({indexed}), ":ir f 1 1 5 1 1 1 2 9:3333 8:2222");
}

TEST(InstrProfileTest, TextRefusesATraceWhoseNameItWouldSplit) {
  struct WithComma : Renaming {
    std::string_view NewName(std::string_view) const override { return "a,b.cc;f"; }
    uint64_t NewHash(uint64_t hash) const override { return hash; }
  } const renaming;
  const std::unique_ptr<Profile> profile =
      Open(":ir\n:temporal_prof_traces\n1\n1\n1\nf,\n\nf\n1\n1\n5\n\n").value();
  ASSERT_TRUE(profile->Rename(renaming).ok());
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  EXPECT_THAT(std::string(profile->Write({Format::kText, {}}, out).message()),
              HasSubstr("the name 'a,b.cc;f'"));
  EXPECT_TRUE(profile->Write({Format::kIndexed, {}}, out).ok());
}

TEST(InstrProfileTest, AMixOfVersionsGetsTheOldestThatHoldsItAll) {
  const std::string text = ":ir\nf\n1\n1\n5\n";
  const auto as = [&](unsigned version) {
    return Merge({text}, {Format::kIndexed, version}).value();
  };
  const auto version_of = [](const std::vector<std::string>& inputs) {
    return int{Merge(inputs, {Format::kIndexed, {}}).value()[8]};
  };
  EXPECT_EQ(version_of({text}), 12);
  EXPECT_EQ(version_of({as(12), as(11), text}), 11);
  EXPECT_EQ(version_of({as(11), TestData("ir.profraw")}), 12);  // It has vtables.
  EXPECT_EQ(version_of({as(13), as(13)}), 13);
  EXPECT_EQ(version_of({as(13), as(12)}), 12);
}

TEST(InstrProfileTest, UniformityIsLeftOutWithAWarning) {
  // Version 14 has a bitmap and then the uniformity, alike in form. The bitmap moves over.
  std::string indexed = Merge({"f\n1\n1\n5\n$1\n0x7b\n"}, {Format::kIndexed, 14}).value();
  const std::string none(8, '\0');
  const std::string one_byte = '\1' + none.substr(1) + '\x7b' + none.substr(1);
  indexed.replace(indexed.find(one_byte + none), 24, none + one_byte);
  std::vector<std::string> warnings;
  EXPECT_EQ(Sum({indexed}, &warnings), "f 1 1 5");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("ran uniformly on a GPU")));
}

// Two functions, of which `f` calls `g` through a pointer 7 times.
std::string RawProfile(llvm::endianness order, size_t pointer_size) {
  std::string bytes;
  const auto put = [&](size_t size, std::initializer_list<uint64_t> values) {
    for (const uint64_t value : values) {
      for (size_t i = 0; i < size; ++i) {
        bytes +=
            static_cast<char>(value >> 8 * (order == llvm::endianness::big ? size - 1 - i : i));
      }
    }
  };
  const uint64_t entry_size = 32 + 4 * pointer_size;
  const uint64_t delta = -uint64_t{16};  // The counters lie before the entries in memory.
  put(8, {pointer_size == 8 ? 0xff6c70726f667281 : 0xff6c70726f665281, 10 | uint64_t{1} << 56, 0, 2,
          0, 2, 0, 0, 0, 5, delta, 0, 0, 0, 0, 2});
  for (const uint64_t i : {0, 1}) {
    put(8, {llvm::MD5Hash(i == 0 ? "f" : "g"), 40 + i});
    put(pointer_size, {delta + 8 * i - entry_size * i, 0, 0x1000 + i, 0});
    put(4, {1});
    put(2, {1 - i, 0, 0, 0});
    put(4, {0});
  }
  put(8, {5, 7});
  bytes.append("\3\0f\1g\0\0\0", 8);
  put(4, {40, 1, 0, 1});
  put(1, {1, 0, 0, 0, 0, 0, 0, 0});
  put(8, {0x1001, 7});
  return bytes;
}

TEST(InstrProfileTest, ReadsRawProfilesOfEveryByteOrderAndPointerSize) {
  for (const llvm::endianness order : {llvm::endianness::little, llvm::endianness::big}) {
    for (const size_t pointer_size : {4, 8}) {
      EXPECT_EQ(Sum({RawProfile(order, pointer_size)}), ":ir f 40 1 5 1 0 1 1 g:7 g 41 1 7");
    }
  }
}

TEST(InstrProfileTest, AVTableNameIsNotSplitAtTheSeparatorOfNames) {
  std::vector<std::string> warnings;
  const absl::StatusOr<std::string> indexed =
      Merge({":ir\nf\n1\n1\n5\n1\n2\n1\n2\n_ZTV1A:3\n_ZTV1B\1_ZTV1C:2\n\n"}, {Format::kIndexed, {}},
            &warnings);
  ASSERT_TRUE(indexed.ok());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("kept only the hash of 1")));
  EXPECT_THAT(*indexed, Not(HasSubstr("_ZTV1C")));
  EXPECT_EQ(Sum({*indexed}), ":ir f 1 1 5 1 2 1 2 _ZTV1A:3 ** External Symbol **:2");
}

TEST(InstrProfileTest, AListOfNamesIsNoProfile) {
  for (const char* list : {"main\nf\n", "# names\nmain\n", "main:100:1\n 1: 100\n", "::f\n", ""}) {
    EXPECT_FALSE(IsInstrProfile(Input::FromBytes(list, "in"))) << list;
  }
}

}  // namespace
}  // namespace cxxremap
