#include "remap/names/pairing/pairing.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "remap/names/pairing/name_parts.h"

namespace cxxremap::pairing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Ids = std::pair<uint32_t, uint32_t>;

std::vector<Ids> IdsOf(const Pairing& pairing) {
  std::vector<Ids> ids;
  for (const Pair& pair : pairing.pairs()) ids.emplace_back(pair.old_id, pair.new_id);
  return ids;
}

Pairing Paired(const Pass& pass, const std::vector<Candidate>& olds,
               const std::vector<Candidate>& news) {
  Pairing pairing(olds.size(), news.size());
  pairing.Run(pass, olds, news);
  return pairing;
}

Pass WithTies(OnTie on_tie) { return {Reason::kQualifiedName, false, on_tie}; }

TEST(PairingTest, PairsTheMostAlikeFirstAndOnlyWithinAGroup) {
  const Pairing pairing =
      Paired({Reason::kBodyHash, /*exact=*/true}, {{0, 1, {1, 2}}, {1, 1, {1, 2, 3}}, {2, 2, {9}}},
             {{0, 1, {1, 2, 3}}, {1, 1, {1}}, {2, 3, {9}}});
  EXPECT_THAT(IdsOf(pairing), ElementsAre(Ids(1, 0), Ids(0, 1)));
  EXPECT_EQ(pairing.OfNew(0)->reason, Reason::kBodyHash);
  EXPECT_TRUE(pairing.OfOld(0)->exact);
  EXPECT_EQ(pairing.OfOld(2), nullptr);
}

TEST(PairingTest, FollowsThePassOnATie) {
  for (const std::vector<Hash>& features : {std::vector<Hash>{}, std::vector<Hash>{7}}) {
    const std::vector<Candidate> one = {{0, 1, features}};
    const std::vector<Candidate> two = {{0, 1, features}, {1, 1, features}};
    EXPECT_THAT(IdsOf(Paired(WithTies(OnTie::kFirst), two, one)), ElementsAre(Ids(0, 0)));
    EXPECT_THAT(IdsOf(Paired(WithTies(OnTie::kInOrder), two, one)), IsEmpty());
    EXPECT_THAT(IdsOf(Paired(WithTies(OnTie::kInOrder), two, two)),
                ElementsAre(Ids(0, 0), Ids(1, 1)));
    EXPECT_TRUE(Paired(WithTies(OnTie::kNoPair), two, one).IsOpen(kOld, 1));

    Pairing ambiguous = Paired(WithTies(OnTie::kAmbiguous), two, one);
    EXPECT_TRUE(ambiguous.IsAmbiguous(kOld, 1));
    ambiguous.Run(WithTies(OnTie::kFirst), two, one);
    EXPECT_THAT(IdsOf(ambiguous), IsEmpty());
  }
}

TEST(PairingTest, MakesNoPairThatIsTooUnlikeForbiddenOrClosed) {
  const std::vector<Candidate> olds = {{0, 1, {1, 2, 3}}};
  const std::vector<Candidate> news = {{0, 1, {3, 4, 5}}};
  Pass pass = WithTies(OnTie::kFirst);
  EXPECT_THAT(IdsOf(Paired(pass, olds, news)), ElementsAre(Ids(0, 0)));

  Pairing closed(1, 1);
  closed.Close(kNew, 0);
  closed.Run(pass, olds, news);
  EXPECT_THAT(IdsOf(closed), IsEmpty());

  pass.least_likeness = 0.5;
  EXPECT_THAT(IdsOf(Paired(pass, olds, news)), IsEmpty());
  pass.allows = [](uint32_t, uint32_t) { return false; };
  EXPECT_THAT(IdsOf(Paired(pass, olds, olds)), IsEmpty());
}

TEST(PairingTest, MayDoubtASecondChoiceWhereFunctionsCameOrWent) {
  Pass pass = WithTies(OnTie::kAmbiguous);
  pass.doubts_second_choices = true;
  const std::vector<Candidate> olds = {{0, 1, {1, 2, 3}}, {1, 1, {1, 2, 4}}};
  std::vector<Candidate> news = {{0, 1, {1, 2, 3}}, {1, 1, {4, 5, 6}}};
  EXPECT_THAT(IdsOf(Paired(pass, olds, news)), ElementsAre(Ids(0, 0), Ids(1, 1)));
  news.push_back({2, 1, {7}});
  EXPECT_THAT(IdsOf(Paired(pass, olds, news)), ElementsAre(Ids(0, 0)));
  EXPECT_TRUE(Paired(pass, olds, news).IsAmbiguous(kOld, 1));
}

TEST(PairingTest, FindsEachPartnerInALargeGroupByItsRarestFeature) {
  constexpr uint32_t kCount = 5000;
  std::vector<Candidate> olds;
  std::vector<Candidate> news;
  for (uint32_t i = 0; i < kCount; ++i) {
    olds.push_back({i, 1, {0, 1 + i}});
    news.push_back({i, 1, {0, kCount - i}});
  }
  const Pairing pairing = Paired(WithTies(OnTie::kNoPair), olds, news);
  ASSERT_EQ(pairing.pairs().size(), kCount);
  for (const Pair& pair : pairing.pairs()) EXPECT_EQ(pair.new_id, kCount - 1 - pair.old_id);
}

TEST(NamePartsTest, AQualifiedNameLeavesOutVersionsArgumentsAndParameters) {
  Parser parser;
  const auto name = [&](const char* symbol) {
    return NameParts::Of(symbol, parser).qualified_name;
  };
  // fmt::v11::write<char>(int), fmt::v12::write<wchar_t>(long) and fmt::v11::print<char>(int).
  EXPECT_EQ(name("_ZN3fmt3v115writeIcEEvi"), name("_ZN3fmt3v125writeIwEEvl"));
  EXPECT_NE(name("_ZN3fmt3v115writeIcEEvi"), name("_ZN3fmt3v115printIcEEvi"));
}

TEST(NamePartsTest, TheNearestNameHasTheSameSymbolOrElseAlikeLetters) {
  EXPECT_THAT(NearestNames({"batch_0.c;inner_c", "parse_header", "main"},
                           {"batch_0.c;inner_a", "other/batch_1.c;inner_c", "parse_headers"}),
              ElementsAre("other/batch_1.c;inner_c", "parse_headers", ""));
}

}  // namespace
}  // namespace cxxremap::pairing
