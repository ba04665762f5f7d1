#include "cxxremap/rules.h"

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/tag_classes.h"
#include "remap/names/rules/presets.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {
namespace {

std::string ErrorOf(std::string_view text) {
  return std::string(Rules::Parse(text, "r.txt").status().message());
}

std::string Listing(std::string_view text) {
  const absl::StatusOr<Rules> rules = Rules::Parse(text, "r.txt");
  if (!rules.ok()) return rules.status().ToString();
  std::string listing;
  for (const Rule& rule : RuleSet::Of(*rules).rules()) listing += rule.Describe() + "\n";
  return listing;
}

TEST(RuleFile, AnErrorNamesFileLineAndFragmentAndShowsTheRightForm) {
  const std::pair<const char*, const char*> cases[] = {
      {"renmae a b", "unknown keyword 'renmae'; did you mean 'rename'?"},
      {"frobnicate a b", "expected one of: rename, tag"},
      {"use libstdc++-to-libcxx", "did you mean 'libstdc++-to-libc++'?"},
      {"rename a", "'rename a' needs two operands"},
      {"rename (anonymous namespace)::f g", "goes in double quotes"},
      {"rename \"a b", "no closing quote in '\"a b'"},
      {"rename \"\" b", "an empty operand"},
      {"name 4mil 5forge", "'4mil' is not a mangled <name>"},
      {"name shop::Basket shop::Cart",
       "write `rename shop::Basket shop::Cart` or `name N4shop6BasketE N4shop4CartE`"},
      {"type \"unsigned long\" \"unsigned long long\"", "write `type m y`"},
      {"encoding _Z1fv _Z1gv", "write `encoding 1fv 1gv`"},
      {"rename N4shop6BasketE N4shop4CartE", "write `rename shop::Basket shop::Cart`"},
      {"rename 4mill forge", "write `rename mill forge`"},
      {"rename Box<int> Crate<int>", "'Box<int>' has template arguments"},
      {"rename f(int) g(int)", "'f(int)' has parameters"},
      {"rename src/a.cc lib/a.cc", "for a file, use `path`"},
      {"rename a::::b c", "'a::::b' has an empty part"},
      {"tag v[0-9 v2", "no closing ']' in 'v[0-9'"},
      {"tag [abi:v1] v2", "write 'v1'"},
      {"tag a b in x::y", "'x::y' is not at the global scope"},
  };
  for (const auto& [line, expected] : cases) {
    const std::string error = ErrorOf(std::string("# A comment\n\n") + line + "\n");
    EXPECT_EQ(error.rfind("r.txt:3: ", 0), 0U) << error;
    EXPECT_NE(error.find(expected), std::string::npos) << error;
  }
}

TEST(RuleFile, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = "rename a b\npath \"x #1/\" y/\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : clean) utf16.append({c, '\0'});
  for (const std::string& variant : std::vector<std::string>{
           "\xEF\xBB\xBFrename a b\r\npath \"x #1/\" y/\r\n", "rename a b\rpath \"x #1/\" y/",
           "\t rename\ta  \"b\"# why\npath\xC2\xA0\"x #1/\" y/ # \"why\n\n", utf16}) {
    EXPECT_EQ(Listing(variant), "r.txt:1: rename a b\nr.txt:2: path \"x #1/\" y/\n");
  }
}

TEST(RuleFile, SpellsEachRuleSoThatItReadsBackTheSame) {
  // Half of a Unicode blank, and a typographic quote inside real ones.
  for (const char* text : {"path a\xE2\x80 b", "path \"\xE2\x80\x9C/\" b"})
    EXPECT_EQ(Listing(text), std::string("r.txt:1: ") + text + "\n");
}

TEST(RuleFile, RefusesWhatIsPastALimit) {
  EXPECT_NE(ErrorOf("type " + std::string(100'000, 'P') + "i l").find("is too complex"),
            std::string::npos);
  std::string patterns;
  for (int i = 0; i < 300; ++i) patterns += "tag v" + std::to_string(i) + "x* -\n";
  EXPECT_EQ(ErrorOf(patterns), "r.txt:257: more than 256 rules with wildcards");
}

TEST(Presets, EachParsesAndStartsWithASummary) {
  ASSERT_EQ(PresetNames().size(), 5U);
  for (const std::string_view name : PresetNames()) {
    EXPECT_EQ(ErrorOf(FindPreset(name)->text), "") << name;
    EXPECT_EQ(FindPreset(name)->Summary().back(), '.') << name;
  }
}

TEST(TagPattern, OverlapsExactlyWhenSomeShortTagMatchesBoth) {
  std::vector<std::string> tags = {""};
  for (size_t i = 0; tags[i].size() < 6; ++i)
    tags.insert(tags.end(), {tags[i] + "a", tags[i] + "b"});
  std::mt19937 random(1);
  const auto pattern = [&] {
    const char* elements[] = {"a", "b", "*", "?", "[a-b]", "[!a]"};
    std::string text;
    for (size_t n = 1 + random() % 3; n > 0; --n) text += elements[random() % 6];
    return text;
  };
  for (int trial = 0; trial < 300; ++trial) {
    const std::string texts[] = {pattern(), pattern()};
    const TagPattern a = TagPattern::Parse(texts[0]).value();
    const TagPattern b = TagPattern::Parse(texts[1]).value();
    const auto both = [&](const std::string& tag) { return a.Matches(tag) && b.Matches(tag); };
    EXPECT_EQ(a.Overlaps(b), std::any_of(tags.begin(), tags.end(), both))
        << texts[0] << " " << texts[1];
  }
}

// Random types as plain trees, and equivalence by the book: keep joining until nothing changes.
class SlowEngine {
 public:
  explicit SlowEngine(unsigned seed) : random_(seed) {}

  size_t Identifier() {
    return Add({std::string("1") + "abc" [random_() % 3], {}});
  }

  size_t Type(int depth) {
    switch (random_() % (depth > 0 ? 5 : 2)) {
      case 0:
        return Add({std::string(1, "im"[random_() % 2]), {}});
      case 1:
        return Add({"global", {Identifier()}});
      case 2:
        return Add({"P", {Type(depth - 1)}});
      case 3:
        return Add({"member", {Add({"global", {Identifier()}}), Identifier()}});
      default:
        return Add({"template", {Add({"global", {Identifier()}}), Type(depth - 1)}});
    }
  }

  // Without substitutions.
  std::string Mangled(size_t id) const {
    const auto& [label, parts] = trees_[id];
    if (label == "global") return Mangled(parts[0]);
    if (label == "member") return "N" + Mangled(parts[0]) + Mangled(parts[1]) + "E";
    if (label == "template") return Mangled(parts[0]) + "I" + Mangled(parts[1]) + "E";
    return parts.empty() ? label : label + Mangled(parts[0]);
  }

  void Equate(size_t a, size_t b) {
    std::replace(class_of_.begin(), class_of_.end(), size_t{class_of_[a]}, size_t{class_of_[b]});
  }
  bool Same(size_t a, size_t b) const { return class_of_[a] == class_of_[b]; }

  void Close() {
    const auto same = [this](size_t a, size_t b) { return Same(a, b); };
    for (bool changed = true; std::exchange(changed, false);) {
      for (size_t a = 0; a < trees_.size(); ++a) {
        for (size_t b = 0; b < a; ++b) {
          if (Same(a, b) || trees_[a].first != trees_[b].first) continue;
          if (!std::equal(trees_[a].second.begin(), trees_[a].second.end(),
                          trees_[b].second.begin(), same))
            continue;
          Equate(a, b);
          changed = true;
        }
      }
    }
  }

 private:
  using Tree = std::pair<std::string, std::vector<size_t>>;

  size_t Add(Tree tree) {
    trees_.push_back(std::move(tree));
    return class_of_.emplace_back(class_of_.size());
  }

  std::mt19937 random_;
  std::vector<Tree> trees_;
  std::vector<size_t> class_of_;
};

TEST(Keys, AreEqualExactlyWhenTheSlowEngineSaysSoInAnyOrderOfRules) {
  size_t equal_by_rules = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    SlowEngine engine(seed);
    std::vector<std::string> lines;
    for (unsigned i = 0; i < 1 + seed % 5; ++i) {
      const bool bare = (seed + i) % 4 == 0;
      const size_t a = bare ? engine.Identifier() : engine.Type(2);
      const size_t b = bare ? engine.Identifier() : engine.Type(2);
      engine.Equate(a, b);
      lines.push_back((bare ? "name " : "type ") + engine.Mangled(a) + " " + engine.Mangled(b) +
                      "\n");
    }
    std::vector<size_t> types(20);
    for (size_t& type : types) type = engine.Type(3);
    engine.Close();

    for (unsigned order = 0; order < 2; ++order) {
      std::shuffle(lines.begin(), lines.end(), std::mt19937(order));
      std::string text;
      for (const std::string& line : lines) text += line;
      const Rules rules = Rules::Parse(text, "r.txt").value();
      Parser parser(RuleSet::Of(rules).equivalences());
      std::map<size_t, Fingerprint> keys;
      for (const size_t type : types) {
        // By way of the mangler, so that the keys are of names with substitutions.
        Parser plain;
        const std::string name = Mangle(*plain.Parse("_Z1f" + engine.Mangled(type)).term).value();
        keys[type] = KeyOf(parser.Parse(name).term);
      }
      for (const auto& [a, a_key] : keys) {
        for (const auto& [b, b_key] : keys) {
          ASSERT_EQ(a_key == b_key, engine.Same(a, b))
              << text << engine.Mangled(a) << " " << engine.Mangled(b);
          equal_by_rules += engine.Same(a, b) && engine.Mangled(a) != engine.Mangled(b) ? 1 : 0;
        }
      }
    }
  }
  EXPECT_GT(equal_by_rules, 1000U);
}

TEST(RuleFile, RefusesAnEditThatCouldMeanTwoThings) {
  const std::pair<const char*, const char*> cases[] = {
      {"signature f(int)", "has parameters; leave them out"},
      {"template Map<K,V> Map<V,K>", "in another order"},
      {"template Map<K,_> Map<_,K>", "in another order"},
      {"template Map<K> Map<K>", "the same arguments as before"},
      {"template Map<K> Map<K,Less<K>>", "write _ for that"},
      {"template Map<K> Map<K, _>", "goes in double quotes"},
      {"module - geo:core", "is a partition"},
      {"renumber main::$_0 0:1", "write 'main::$_'"},
      {"renumber f::{lambda()} 0:1", "only `$_` counts from there"},
      {"renumber main::$_ 0-1", "is not OLD:NEW"},
      {"renumber main::$_ 0:1\nrenumber main::$_ 0:2", "r:2: two new numbers for 0"},
      {"renumber main::$_ 0:2 1:2", "two old numbers for 2"},
  };
  for (const auto& [text, expected] : cases) {
    const std::string error(Rules::Parse(text, "r").status().message());
    EXPECT_NE(error.find(expected), std::string::npos) << text << ": " << error;
  }
}

TEST(Omissions, GiveBothSpellingsOneKeyAndKeepOthersApart) {
  struct Case {
    const char* rules;
    const char* a;
    const char* b;
    bool equal;
  };
  const Case cases[] = {
      // f(V<T<int>>), with a second argument of false or true, or with char as the first
      {"template T<X> T<X,_>", "_Z1f1VI1TIiEE", "_Z1f1VI1TIiLb1EEE", true},
      {"template T<X> T<X,false>", "_Z1f1VI1TIiEE", "_Z1f1VI1TIiLb0EEE", true},
      {"template T<X> T<X,false>", "_Z1f1VI1TIiEE", "_Z1f1VI1TIiLb1EEE", false},
      {"template T<X> T<X,_>", "_Z1f1VI1TIiEE", "_Z1f1VI1TIcLb1EEE", false},
      {"template T<X> T<X,_>", "_Z1fN1n1TIiEE", "_Z1fN1n1TIiiEE", false},  // f(n::T<int>)
      // f(T<4>), and f(T<int, char>) with a pack
      {"template T<X,Y> T<X,Y,_>\ntemplate T<X> T<X,_>", "_Z1f1TILi4EE", "_Z1f1TILi4EccE", true},
      {"template T<X> T<_,X>", "_Z1f1TIJicEE", "_Z1f1TIbJicEE", true},
      {"template T<X> T<X,_>\nrename T U", "_Z1f1TIiE", "_Z1f1UIiiE", true},
      {"module - m", "_Z1f1A", "_ZW1m1fS_1A", true},  // f@m(A@m)
      {"module a b", "_ZW1a1fv", "_ZW1b1fv", true},
      {"module a b", "_ZW1a1fv", "_Z1fv", false},
      {"module - a", "_ZW1a1fv", "_ZW1aW1b1fv", false},
  };
  for (const Case& c : cases) {
    const Rules rules = Rules::Parse(c.rules, "r").value();
    Parser parser(RuleSet::Of(rules).equivalences());
    const Term* a = parser.Parse(c.a).term;
    const Term* b = parser.Parse(c.b).term;
    ASSERT_TRUE(a != nullptr && b != nullptr) << c.a << " " << c.b;
    EXPECT_EQ(a->key == b->key, c.equal) << c.rules << ": " << c.b;
  }
}

}  // namespace
}  // namespace cxxremap
