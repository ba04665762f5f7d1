#include "remap/formats/sample/encodings.h"

#include <array>
#include <random>
#include <string>

#include "gtest/gtest.h"

namespace cxxremap {
namespace {

using Encoding = Samples::Encoding;

absl::StatusOr<Samples> Read(std::string_view bytes) {
  return ReadSamples(Input::FromBytes(bytes, "in"));
}

class RandomSamples {
 public:
  explicit RandomSamples(unsigned seed) : random_(seed) {}

  Samples Make(bool contexts, bool probes) {
    Samples samples;
    samples.traits.contexts = contexts;
    samples.traits.probes = probes;
    samples.traits.vtables = probes;
    for (int n = 0; n < 3; ++n) {
      Context context = {{Name(), {}}};
      if (contexts) context.insert(context.begin(), {Name(), Place()});
      samples.functions[context] = Function(probes, contexts ? 0 : 2);
      samples.functions[context].head = Count();
    }
    return samples;
  }

 private:
  uint64_t Count() { return random_() >> (random_() % 48 + 16); }
  Location Place() {
    return {static_cast<uint16_t>(Count()), static_cast<uint32_t>(random_() % 2)};
  }
  SampleName Name() { return {std::array{"f", "g.cold", "_Z1hv", "operator<"}[random_() % 4]}; }

  FunctionSamples Function(bool probes, int depth) {
    FunctionSamples function;
    function.total = Count();
    function.lines[Place()] = {Count(), {{Name(), Count()}, {Name(), Count()}}};
    if (probes) {
      function.checksum = Count();
      function.attributes = static_cast<uint32_t>(random_() % 8);
      function.vtables[Place()] = {{Name(), Count()}};
    }
    for (int n = 0; n < depth; ++n) function.inlined[{Place(), Name()}] = Function(probes, n);
    return function;
  }

  std::mt19937_64 random_;
};

TEST(Encodings, EachReadsBackWhatItWroteOrRefusesToWriteIt) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Samples samples = RandomSamples(seed).Make(seed % 2 != 0, seed % 4 >= 2);
    for (const Encoding encoding : {Encoding::kText, Encoding::kBinary, Encoding::kExtBinary}) {
      const absl::StatusOr<std::string> bytes = WriteSamples(samples, encoding);
      ASSERT_EQ(bytes.ok(), encoding != Encoding::kBinary || seed % 4 == 0) << seed;
      if (!bytes.ok()) continue;
      const absl::StatusOr<Samples> again = Read(*bytes);
      ASSERT_TRUE(again.ok()) << again.status();
      EXPECT_TRUE(again->functions == samples.functions) << seed;
    }
  }
}

TEST(Encodings, ABinaryProfileIsRefusedWhereverItIsCut) {
  const Samples samples = RandomSamples(1).Make(false, false);
  for (const Encoding encoding : {Encoding::kBinary, Encoding::kExtBinary}) {
    const std::string bytes = *WriteSamples(samples, encoding);
    for (size_t size = 1; size < bytes.size(); ++size) {
      EXPECT_FALSE(Read(bytes.substr(0, size)).ok()) << size;
    }
    EXPECT_FALSE(Read(bytes + "junk").ok());
  }
}

TEST(Encodings, ANewerVersionOrLayoutIsRefusedByName) {
  const std::string bytes =
      *WriteSamples(RandomSamples(1).Make(false, false), Encoding::kExtBinary);
  const auto error_has = [](const std::string& changed, std::string_view text) {
    return Read(changed).status().message().find(text.data()) != std::string_view::npos;
  };
  constexpr size_t kVersionAt = 9;
  std::string newer = bytes;
  newer[kVersionAt] = 104;
  EXPECT_TRUE(error_has(newer, "version 104"));

  // Each entry in the table of sections is 32 bytes: its type, its flags, its offset and its size.
  const auto with_flag = [&](char type, int own_flag) {
    std::string changed = bytes;
    size_t entry = kVersionAt + 1 + 8;
    while (changed.at(entry) != type) entry += 32;
    changed[entry + 12] = static_cast<char>(changed[entry + 12] | 1 << own_flag);
    return changed;
  };
  EXPECT_TRUE(error_has(with_flag(2, 3), "Eytzinger"));
  EXPECT_TRUE(error_has(with_flag(4, 1), "Eytzinger"));
  EXPECT_TRUE(error_has(with_flag(3, 0), "--md5-prof-sym-list"));
}

TEST(Encodings, NamesThatAreNotMangledMayHoldColonsAndBlanks) {
  const std::string text = "a::f<int, 2>:9:1\n 1: 5 b::g<x, 1>:3 h:2\n 2: operator new:4\n  0: 4\n";
  const absl::StatusOr<Samples> samples = Read(text);
  EXPECT_EQ(samples->functions.begin()->second.lines.at({1, 0}).targets.at({"b::g<x, 1>"}), 3U);
  EXPECT_EQ(*WriteSamples(*samples, Encoding::kText), text);
}

TEST(Encodings, TextRefusesANameThatWouldReadBackAsSomethingElse) {
  Samples samples;
  samples.encoding = Encoding::kBinary;
  samples.functions[{{{"#f"}, {}}}].total = 1;
  EXPECT_FALSE(WriteSamples(samples, Encoding::kText).ok());
}

TEST(Encodings, GccCountsANameInWordsUntilVersion2AndThenInBytes) {
  const auto words = [](std::initializer_list<uint32_t> values) {
    std::string bytes;
    for (const uint32_t value : values) {
      for (const int shift : {0, 8, 16, 24}) bytes += static_cast<char>(value >> shift);
    }
    return bytes;
  };
  const auto read = [&](uint32_t version, uint32_t length, std::string_view name) {
    return Read("adcg" + words({version, 0, 0xaa000000, 0, 1, length}) + std::string(name) +
                words({0xac000000, 0, 1, /*head*/ 7, 0, /*name*/ 0, /*lines*/ 1, /*callees*/ 0}) +
                words({3 << 16, /*targets*/ 0, /*count*/ 50, 0}));
  };
  for (const auto& samples : {read(1, 2, {"_Z1fv\0\0\0", 8}), read(2, 6, {"_Z1fv\0", 6})}) {
    ASSERT_TRUE(samples.ok()) << samples.status();
    const FunctionSamples& function = samples->functions.at({{{"_Z1fv"}, {}}});
    EXPECT_EQ(function.head, 7U);
    EXPECT_EQ(function.lines.at({3, 0}).count, 50U);
  }
  EXPECT_FALSE(read(3, 6, {"_Z1fv\0", 6}).ok());
}

TEST(Encodings, InliningIsLimitedInDepth) {
  std::string text = "f:1:1\n";
  for (size_t depth = 1; depth <= kMaxInlineDepth; ++depth) {
    text += std::string(depth, ' ') + "1: f:1\n";
  }
  EXPECT_TRUE(Read(*WriteSamples(*Read(text), Encoding::kBinary)).ok());
  EXPECT_EQ(Read(text + std::string(kMaxInlineDepth + 1, ' ') + "1: f:1\n").status().message(),
            "in:1002: functions are inlined over 1000 deep");
}

}  // namespace
}  // namespace cxxremap
