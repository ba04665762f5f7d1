// Made-up builds, for naming.h, new_objects.h, placement.h and layout.h.

#include "remap/formats/gcda/placement.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "remap/formats/gcda/layout.h"
#include "remap/formats/gcda/naming.h"

namespace cxxremap::gcov {
namespace {

class TableOfNames : public Renaming {
 public:
  std::string_view NewName(std::string_view old_name) const override {
    const auto found = names.find(old_name);
    return found != names.end() ? found->second : old_name;
  }
  uint64_t NewHash(uint64_t old_hash) const override { return old_hash; }
  bool HasMatch(std::string_view old_name) const override { return old_name != ambiguous; }
  bool IsSameBody(uint64_t a, uint64_t b) const override { return ignores_bodies || a == b; }

  std::map<std::string_view, std::string_view> names;
  std::string_view ambiguous;
  bool ignores_bodies = false;
};

NotedFunction Function(const std::string& symbol, uint32_t graph = 1, bool is_in_header = false) {
  NotedFunction function;
  function.name = function.symbol = symbol;
  function.is_in_header = is_in_header;
  function.id = {PublicIdent(symbol), LinenoChecksum("", 1, symbol), graph};
  function.counted_arcs = 1;
  return function;
}

// Of a build in the folder /no/such.
Notes Object(const std::string& path, std::vector<NotedFunction> functions) {
  Notes notes;
  notes.path = {"/no/such/" + path + ".gcno", path, "/no/such", "/no/such/" + path};
  notes.directory = "/no/such";
  notes.functions = std::move(functions);
  return notes;
}

// Each function has one arc, which was taken `count` times.
Counts CountsOf(const Notes& notes, uint64_t count = 5) {
  Counts counts;
  counts.path = notes.path;
  counts.runs = 1;
  for (const NotedFunction& function : notes.functions) {
    counts.records.push_back({function.id, {{CounterKind::kArcs, {1, {count}, {}}}}});
  }
  return counts;
}

class PlacementTest : public testing::Test {
 protected:
  void Place(const std::vector<Notes>& old_notes, std::vector<Notes> new_notes) {
    if (profile_.empty()) {
      for (const Notes& notes : old_notes) profile_.push_back(CountsOf(notes));
    }
    NameFromOldNotes(old_notes, profile_);
    std::vector<const Notes*> objects;
    objects.reserve(new_notes.size());
    for (const Notes& notes : new_notes) objects.push_back(&notes);
    placement_ = gcov::Place(profile_, renaming_, NewObjects(objects));
  }

  // In the file of the new object at this position. Zero if it has no such record.
  uint64_t Weight(size_t object, std::string_view symbol) const {
    const Counts counts = placement_.objects.at(object).Finish(nullptr);
    for (const Record& record : counts.records) {
      if (record.id.ident == PublicIdent(symbol)) return WeightOf(record.counters);
    }
    return 0;
  }

  TableOfNames renaming_;
  std::vector<Counts> profile_;
  Placement placement_;
};

TEST_F(PlacementTest, ARecordThatNoNotesListStays) {
  profile_ = {CountsOf(Object("a", {Function("f"), Function("external")}))};
  Place({Object("a", {Function("f")})}, {Object("a", {Function("f")})});
  EXPECT_EQ(Weight(0, "external"), 5U);
  EXPECT_EQ(placement_.uses, (std::vector{Placed::kAsMatched, Placed::kUnlisted}));
}

TEST_F(PlacementTest, AnExternalRecordIsRenamedWhereItIs) {
  const Notes instance = Object("b", {Function("g"), Function("old", 1, true)});
  profile_ = {CountsOf(Object("a", {Function("f"), Function("old")}), 9), CountsOf(instance)};
  renaming_.names = {{"old", "new"}};
  Place({Object("a", {Function("f")}), instance},
        {Object("a", {Function("f")}), Object("b", {Function("g"), Function("new", 1, true)})});
  EXPECT_EQ(Weight(0, "new"), 9U);
  EXPECT_EQ(Weight(1, "new"), 5U);
}

TEST_F(PlacementTest, ACopyThatChangedInOneObjectIsReported) {
  const auto build = [](uint32_t graph) {
    return std::vector{Object("a", {Function("f"), Function("inline", 1, true)}),
                       Object("b", {Function("g"), Function("inline", graph, true)})};
  };
  Place(build(1), build(2));
  EXPECT_EQ(Weight(1, "inline"), 0U);
  EXPECT_EQ(placement_.uses.back(), Placed::kOtherBody);
  EXPECT_EQ(placement_.loses_counts, (std::vector{false, true}));
}

TEST_F(PlacementTest, TheRenamingAloneJudgesNamesAndBodies) {
  renaming_.ignores_bodies = true;
  renaming_.ambiguous = "g";
  Place({Object("a", {Function("f", 1), Function("g")})},
        {Object("a", {Function("f", 2), Function("g")})});
  EXPECT_EQ(Weight(0, "f"), 5U);
  EXPECT_EQ(Weight(0, "g"), 0U);
}

TEST_F(PlacementTest, ARemovedProgramDoesNotGiveItsMainToAnother) {
  Place(
      {Object("main", {Function("main")}), Object("tool/main", {Function("main"), Function("f")})},
      {Object("main", {Function("main")})});
  EXPECT_EQ(Weight(0, "main"), 5U);
  EXPECT_EQ(placement_.successors, (Successors{0, std::nullopt}));
}

TEST_F(PlacementTest, JoinedFilesAreStillOneRun) {
  Place({Object("a", {Function("f")}), Object("b", {Function("g")})},
        {Object("a", {Function("f"), Function("g")})});
  EXPECT_EQ(Weight(0, "g"), 5U);
  EXPECT_EQ(placement_.objects.at(0).runs, 1U);
}

TEST(Layout, AMovedObjectGetsANameOfTheSameForm) {
  const Notes stays = Object("lib/a", {Function("f")});
  const Notes moved = Object("core/b", {Function("g")});
  const std::vector<std::vector<std::string>> cases = {
      // Of the one that stays, and of the other before and after.
      {"lib/a", "src/b", "core/b"},
      {"#no#such#lib#a", "#no#such#src#b", "#no#such#core#b"},
      {"#no#such#.#lib#a", "#no#such#.#src#b", "#no#such#.#core#b"},
      {"such#lib#a", "such#src#b", "such#core#b"},
      {"no/such/lib/a", "no/such/src/b", "no/such/core/b"},
  };
  for (const std::vector<std::string>& names : cases) {
    std::vector<Counts> profile = {CountsOf(stays), CountsOf(moved)};
    profile[0].path.object = names[0];
    profile[1].path.object = names[1];
    EXPECT_EQ(FileNames(profile, {0, 1}, {&stays, &moved}), (std::vector{names[0], names[2]}));
  }
}

TEST(Layout, OnlyAWholeComponentOfTwoDotsIsAbbreviated) {
  EXPECT_EQ(Flattened("/b/../../a../c"), "#b#^#^#a..#c");
  EXPECT_EQ(Flattened(".././/a"), "^#.##a");
  EXPECT_EQ(Unflattened("#b#^#a"), "/b/../a");
}

}  // namespace
}  // namespace cxxremap::gcov
