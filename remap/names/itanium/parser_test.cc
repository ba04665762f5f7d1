#include "remap/names/itanium/parser.h"

#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "remap/names/itanium/arena.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/itanium/test_names.h"

namespace cxxremap {
namespace {

namespace demangle = llvm::itanium_demangle;

std::vector<std::string> GrammarNames() {
  std::vector<std::string> names;
  std::istringstream in(ReadTestNames("grammar.txt"));
  for (std::string line; std::getline(in, line);) {
    if (!line.empty() && line[0] == '_') names.push_back(line.substr(0, line.find(' ')));
  }
  return names;
}

std::string WithoutSuffix(const std::string& name) { return name.substr(0, name.find('.')); }

// Notes which kinds of node the stock demangler makes.
struct KindRecorder {
  template <typename T, typename... Arguments>
  T* makeNode(Arguments&&... arguments) {
    T* node = new (arena.Allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
    kinds.insert(node->getKind());
    return node;
  }
  void* allocateNodeArray(size_t size) { return arena.Allocate(size * sizeof(void*)); }
  void reset() {}

  Arena arena;
  std::set<int> kinds;
};

// If this fails with a newer LLVM, add a name with the new node to grammar.txt.
TEST(Grammar, TheSamplesUseEveryKindOfNodeThatLlvmHas) {
  std::set<int> seen;
  for (const std::string& name : GrammarNames()) {
    demangle::ManglingParser<KindRecorder> stock(name.data(), name.data() + name.size());
    if (stock.parse() != nullptr) seen.merge(stock.ASTAllocator.kinds);
  }
#define NODE(X) EXPECT_EQ(seen.count(demangle::Node::K##X), 1U) << #X;
#include "llvm/Demangle/ItaniumNodes.def"
}

TEST(Grammar, EverySampleIsMangledBackToItsBytes) {
  std::vector<std::string> names = GrammarNames();
  for (const char* file : kPairFiles) {
    for (const auto& pair : CompilerPairs(file).pairs) names.push_back(pair.first);
  }
  ASSERT_GT(names.size(), 300U);
  for (const std::string& name : names) {
    Parser parser;
    const Term* term = parser.Parse(WithoutSuffix(name)).term;
    ASSERT_NE(term, nullptr) << name;
    parser.NumberOccurrences();
    EXPECT_EQ(Mangle(*term), WithoutSuffix(name));
  }
}

// Nothing is lost: a name with one byte changed either has another key, or is another way to write
// the same thing, in which case both are mangled alike.
TEST(Keys, DifferWheneverOneByteChangesTheMeaning) {
  Parser parser;
  for (const std::string& sample : GrammarNames()) {
    const std::string name = WithoutSuffix(sample);
    const Term* original = parser.Parse(name).term;
    ASSERT_NE(original, nullptr) << name;
    const Fingerprint key = original->key;
    const std::optional<std::string> mangled = Mangle(*original);
    for (size_t i = 2; i < name.size(); ++i) {
      for (const char other : std::string_view("01_EKLYci")) {
        std::string changed = name;
        changed[i] = other;
        parser.Reset();
        const Term* term = parser.Parse(changed).term;
        if (term != nullptr && term->key == key) {
          EXPECT_EQ(Mangle(*term), mangled) << changed;
        }
      }
    }
  }
}

TEST(Keys, OfSimilarIdentifiersAndTagsNeverCollideInEitherHalf) {
  Parser parser;
  std::set<uint64_t> halves;
  size_t count = 0;
  for (size_t padding : {0, 7, 15, 31, 40}) {
    for (char a = 'a'; a <= 'z'; ++a) {
      for (char b = 'a'; b <= 'z'; ++b, count += 2) {
        const std::string identifier = std::to_string(padding + 1) + std::string(padding, 'x');
        parser.Reset();
        const Fingerprint key =
            KeyOf(parser.Parse(("_Z" + identifier + a + "B").append(identifier) + b + "v").term);
        halves.insert({key.low, key.high});
      }
    }
  }
  EXPECT_EQ(halves.size(), count);
}

TEST(Keys, OfAbbreviationsAreThoseOfTheirLongForms) {
  const std::map<std::string, std::string> forms = {
      {"Sa", "St9allocator"},                                // std::allocator
      {"Sb", "St12basic_string"},                            // std::basic_string
      {"Ss", "St12basic_stringIcSt11char_traitsIcESaIcEE"},  // std::string
      {"Si", "St13basic_istreamIcSt11char_traitsIcEE"},      // std::istream
      {"So", "N3std13basic_ostreamIcSt11char_traitsIcEEE"},  // std::ostream
      {"Sd", "St14basic_iostreamIcSt11char_traitsIcEE"},     // std::iostream
  };
  Parser parser;
  for (const auto& [abbreviation, long_form] : forms) {
    const Term* term = parser.Parse(long_form, Grammar::kType).term;
    ASSERT_NE(term, nullptr);
    EXPECT_TRUE(KeyOf(parser.Parse(abbreviation, Grammar::kType).term) == term->key)
        << abbreviation;
    EXPECT_EQ(Mangle(*term, Grammar::kType), abbreviation);
  }
}

TEST(Parser, RejectsWhatIsCutShortOrRefersToNothing) {
  for (const char* name :
       {"_Z", "_ZN", "_ZNE", "_Z3fo", "_Z1fS_", "_Z1f1AS0_", "_ZN1aIiEIiEEv", "_ZC1v", "_Z1fP",
        "_Z99999999999999999999999f", "_Z1fSZZZZZZZZZZZZZZZZZZZZZZ_", "_Z1fDA", "_Z1fv!"}) {
    EXPECT_EQ(Parser().Parse(name).status, Parsed::Status::kUnparseable) << name;
  }
}

TEST(Parser, ReadsEachNestingUpToALimitAndRefusesMore) {
  Parser parser;
  for (const std::string& name : DeepNames(4))
    EXPECT_EQ(parser.Parse(name).status, Parsed::Status::kOk) << name;
  for (const std::string& name : DeepNames(100'000)) {
    parser.Reset();
    EXPECT_EQ(parser.Parse(name).status, Parsed::Status::kTooComplex) << name.substr(0, 40);
  }
}

TEST(Parser, ReadsTagsUpToALimitAndRefusesMore) {
  const auto status = [](int tags) {
    return Parser().Parse("_Z1f" + Repeat("B1t", tags) + "v").status;
  };
  EXPECT_EQ(status(kMaxTags), Parsed::Status::kOk);
  EXPECT_EQ(status(kMaxTags + 1), Parsed::Status::kTooComplex);
}

TEST(Arena, GivesAnAddressEvenForNoBytes) { EXPECT_NE(Arena().Allocate(0), nullptr); }

TEST(Spelling, KeepsFileAndSuffixes) {
  EXPECT_EQ(CxxSpelling("a.cc;_ZN4millL4stepEi.cold"), "a.cc;mill::step(int).cold");
  EXPECT_EQ(CxxSpelling("main"), "main");
  EXPECT_EQ(CxxSpelling("_ZN4mill4tur"), "_ZN4mill4tur");
}

TEST(Spelling, CutsShortWhatWouldBeEnormous) {
  EXPECT_EQ(CxxSpelling(ExponentialName("pour", 60)), "pour [...]");
  EXPECT_LE(CxxSpelling(ExponentialName("pour", 10)).size(), kMaxSpellingBytes);
  // f<int, ...>(A<T..., A<T..., ...>...>...): each expansion multiplies the text.
  const std::string packs =
      "_Z1fIJ" + Repeat("i", 50) + "EEv" + Repeat("Dp1AIT_", 12) + Repeat("E", 12);
  EXPECT_EQ(CxxSpelling(packs), "f [...]");
  // f<int, A<T1, T1>, A<T2, T2>, ...>(): each argument is twice the one before.
  std::string parameters = "_Z1fIi1AIT_T_E";
  for (int i = 0; i < 60; ++i) parameters += "1AI" + Repeat("T" + std::to_string(i) + "_", 2) + "E";
  EXPECT_EQ(CxxSpelling(parameters + "Evv"), "f [...]");
}

TEST(Spelling, FindsTheScopesAroundAName) {
  using Scopes = std::vector<std::string>;
  EXPECT_EQ(EnclosingScopes("_ZNK4calc3AddIiE4evalEv"),
            (Scopes{"calc", "calc::Add"}));  // calc::Add<int>::eval()
  EXPECT_EQ(EnclosingScopes("_ZTVN4calc3AddE"),
            (Scopes{"calc", "calc::Add"}));                               // vtable for calc::Add
  EXPECT_EQ(EnclosingScopes("_ZZN4calc3runEvEN1A1fEv"), Scopes{"calc"});  // calc::run()::A::f()
  EXPECT_EQ(EnclosingScopes("main"), Scopes{});
}

TEST(Spelling, KeepsTheFunctionsOwnNameLongest) {
  // Lexer<Map<long double, long double>, int>::scan(unsigned long, unsigned long) const
  const std::string_view name = "_ZNK5LexerI3MapIeeEiE4scanEmm";
  EXPECT_EQ(CxxSpelling(name, 70),
            "Lexer<Map<...>, int>::scan(unsigned long, unsigned long) const");
  EXPECT_EQ(CxxSpelling(name, 55), "Lexer<...>::scan(unsigned long, unsigned long) const");
  EXPECT_EQ(CxxSpelling(name, 30), "Lexer<...>::scan(...) const");
  EXPECT_EQ(CxxSpelling(name, 20), "...::scan(...) const");
  // void operator<< <long double>(int), and the same of operator<
  EXPECT_EQ(CxxSpelling("_ZlsIeEvi", 26), "void operator<<<...>(int)");
  EXPECT_EQ(CxxSpelling("_ZltIeEvi", 26), "void operator<<...>(int)");
}

}  // namespace
}  // namespace cxxremap
