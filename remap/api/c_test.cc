#include "cxxremap/c.h"

#include <array>
#include <string>
#include <string_view>

#include "gtest/gtest.h"

namespace {

constexpr std::string_view kOld = "_ZN4shop6Basket3addEi";  // shop::Basket::add(int)
constexpr std::string_view kNew = "_ZN4shop4Cart3addEi";    // shop::Cart::add(int)

cxxremap_rules* Parse(std::string_view text, char** error = nullptr) {
  return cxxremap_rules_parse(text.data(), text.size(), "rules.txt", error);
}

// Its rules and its names are gone by the time that it is used.
cxxremap_index* MakeIndex() {
  cxxremap_rules* rules = Parse("rename shop::Basket shop::Cart");
  const std::string name(kNew);
  const std::array names = {"main", name.c_str()};
  cxxremap_index* index = cxxremap_index_create(rules, names.data(), names.size());
  cxxremap_rules_destroy(rules);
  return index;
}

TEST(CApi, ErrorsNameTheFileAndLine) {
  char* error = nullptr;
  EXPECT_EQ(Parse("\nrenam a b", &error), nullptr);
  EXPECT_EQ(std::string(error).substr(0, 13), "rules.txt:2: ");
  cxxremap_free(error);
  EXPECT_EQ(Parse("renam a b"), nullptr);

  const char* path = "no/such/file";
  EXPECT_EQ(cxxremap_rules_load(&path, 1, &error), nullptr);
  EXPECT_EQ(std::string(error).substr(0, 14), "no/such/file: ");
  cxxremap_free(error);
}

TEST(CApi, FindsANameThatEndsInNoNul) {
  cxxremap_index* index = MakeIndex();
  const std::string padded = std::string(kOld) + "junk";
  const cxxremap_match match = cxxremap_index_find(index, padded.data(), kOld.size());
  EXPECT_EQ(match.outcome, CXXREMAP_MATCH_REMAPPED);
  EXPECT_EQ(match.name, kNew);
  EXPECT_EQ(match.position, 1U);
  EXPECT_EQ(cxxremap_index_find(index, "gone", 4).name, nullptr);
  cxxremap_index_destroy(index);
}

TEST(CApi, MappingOutlivesItsIndexAndFindsHashes) {
  cxxremap_index* index = MakeIndex();
  const std::string name(kOld);
  const std::array names = {name.c_str(), "gone"};
  cxxremap_mapping* mapping = cxxremap_mapping_create(index, names.data(), names.size());
  cxxremap_index_destroy(index);

  uint64_t hash = 0;
  EXPECT_EQ(cxxremap_mapping_find_hash(mapping, cxxremap_name_hash("gone", 4), &hash).name,
            nullptr);
  EXPECT_EQ(cxxremap_mapping_find_hash(mapping, 12345, &hash).outcome, CXXREMAP_MATCH_MISSING);
  EXPECT_EQ(hash, 0U);
  const uint64_t old_hash = cxxremap_name_hash(kOld.data(), kOld.size());
  EXPECT_EQ(cxxremap_mapping_find_hash(mapping, old_hash, &hash).name, kNew);
  EXPECT_EQ(hash, cxxremap_name_hash(kNew.data(), kNew.size()));
  EXPECT_EQ(cxxremap_mapping_match(mapping, 0).name, kNew);
  EXPECT_EQ(cxxremap_mapping_match(mapping, 2).outcome, CXXREMAP_MATCH_MISSING);
  cxxremap_mapping_destroy(mapping);
}

TEST(CApi, RewritesInEitherDirection) {
  cxxremap_rules* rules = Parse("rename shop::Basket shop::Cart");
  for (const cxxremap_direction direction : {CXXREMAP_OLD_TO_NEW, CXXREMAP_NEW_TO_OLD}) {
    const bool forwards = direction == CXXREMAP_OLD_TO_NEW;
    const std::string_view name = forwards ? kOld : kNew;
    cxxremap_rewriter* rewriter = cxxremap_rewriter_create(rules, direction);
    char* result = nullptr;
    EXPECT_EQ(cxxremap_rewriter_apply(rewriter, name.data(), name.size(), &result),
              CXXREMAP_REWRITE_REWRITTEN);
    EXPECT_EQ(result, forwards ? kNew : kOld);
    cxxremap_free(result);
    cxxremap_rewriter_destroy(rewriter);
  }
  cxxremap_rules_destroy(rules);
}

}  // namespace
