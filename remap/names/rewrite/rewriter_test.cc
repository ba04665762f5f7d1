#include "cxxremap/rewriter.h"

#include <cstdlib>
#include <string>
#include <tuple>

#include "gtest/gtest.h"
#include "llvm/ADT/StringExtras.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/test_names.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/remangler.h"

namespace cxxremap {
namespace {

using Result = Rewrite::Outcome;

Rewrite Apply(std::string_view rules, std::string_view name,
              Direction direction = Direction::kOldToNew) {
  return Rewriter(Rules::Parse(rules, "r").value(), direction).Apply(name);
}

struct Case {
  const char* rules;
  const char* name;
  const char* expected;
};

TEST(Rewriter, AgreesWithCompilersInBothDirections) {
  for (const char* file : kPairFiles) {
    const CompilerPairs truth(file);
    ASSERT_FALSE(truth.pairs.empty());
    const Rules rules = Rules::Parse(truth.rule, file).value();
    const Rewriter forward(rules);
    const Rewriter backward(rules, Direction::kNewToOld);
    for (const auto& [old_name, new_name] : truth.pairs) {
      EXPECT_EQ(forward.Apply(old_name).name, new_name);
      EXPECT_EQ(backward.Apply(new_name).name, old_name);
    }
  }
}

// The same symbol with every substitution that a compiler would make.
std::string Substituted(const std::string& symbol) {
  Parser parser;
  const Term* term = parser.Parse(symbol).term;
  return term != nullptr ? Mangle(*term).value_or(symbol) : symbol;
}

// --test_env=SEEDS=100000 runs more.
TEST(Splicer, GivesWhatTheTreeGives) {
  const char* more = std::getenv("SEEDS");
  size_t spliced = 0;
  for (int seed = 0; seed < (more != nullptr ? std::atoi(more) : 800); ++seed) {
    RandomNames random(seed);
    const std::string text = random.Rules();
    const absl::StatusOr<Rules> rules = Rules::Parse(text, "r");
    if (!rules.ok()) continue;
    const Remangler remangler(RuleSet::Of(*rules),
                              seed % 2 == 0 ? Direction::kOldToNew : Direction::kNewToOld);
    const Splicer splicer(remangler.rules());
    for (int i = 0; i < 60; ++i) {
      const std::string symbol = i % 4 == 0 ? random.Symbol() : Substituted(random.Symbol());
      const auto result = [&](bool may_splice) {
        const Rewrite rewrite = remangler.Apply(symbol, may_splice);
        return std::tuple(rewrite.outcome, rewrite.name, rewrite.rule, rewrite.spellings);
      };
      ASSERT_EQ(result(true), result(false)) << "seed " << seed << "\n" << text << symbol;
      Parser parser;
      Splicer::Text ignored;
      spliced += parser.Parse(symbol).term != nullptr &&
                 splicer.Apply(parser, ignored) == Splicer::Result::kSpliced;
    }
  }
  EXPECT_GT(spliced, 500U);
}

TEST(Rewriter, AppliesEachKindOfRuleAndUndoesIt) {
  const Case cases[] = {
      {"rename Cup a::b::Cup", "_Z4pourR3CupS0_", "_Z4pourRN1a1b3CupES2_"},  // pour(Cup&, Cup&)
      {"rename Box::put Crate::store", "_ZN3BoxIiE3putERS0_",
       "_ZN5CrateIiE5storeER3BoxIiE"},                                   // Box<int>::put(Box<int>&)
      {"rename step pace", "_ZL4stepB2v1i.cold", "_ZL4paceB2v1i.cold"},  // static step[abi:v1](int)
      {"rename old_api new_api", "old_api", "new_api"},
      {"rename push pull\nrename pull push", "_Z4pushv", "_Z4pullv"},  // push()
      {"name 3std St3__1", "_Z4showRSo",
       "_Z4showRNSt3__113basic_ostreamIcNS_11char_traitsIcEEEE"},  // show(std::ostream&)
      {"name 4mill 5forge", "__ZN1a4mill4turnEv",
       "__ZN1a5forge4turnEv"},                               // a::mill::turn(), in Mach-O
      {"type m y", "_Z4fillILm4EEvPm", "_Z4fillILy4EEvPy"},  // fill<4ul>(unsigned long*)
      {"encoding 1fi 1gl", "_ZZ1fiE1x", "_ZZ1glE1x"},        // f(int)::x
      {"tag a z", "_Z1fB1aB1mv", "_Z1fB1mB1zv"},             // f[abi:a][abi:m]()
      {"module a b.c", "_ZGIW1a", "_ZGIW1bW1c"},             // The initializer of the module a,
      {"module a b", "_ZGIW1aWP1p", "_ZGIW1bWP1p"},          // and of its partition a:p.
      {"path src/old/ lib/", "./src/old/x/a.cc;step", "./lib/x/a.cc;step"},
      {"path src/a.cc lib/b.cc", "a.cc:step", "b.cc:step"},
      {"path src/a.cc lib/b.cc", "src/a.cc;_GLOBAL__sub_I_a.cc", "lib/b.cc;_GLOBAL__sub_I_b.cc"},
  };
  for (const Case& c : cases) {
    EXPECT_EQ(Apply(c.rules, c.name).name, c.expected) << c.rules;
    EXPECT_EQ(Apply(c.rules, c.expected, Direction::kNewToOld).name, c.name) << c.rules;
  }
}

TEST(Rewriter, AppliesRulesOnceAndTheWidestWins) {
  const Case cases[] = {
      {"rename a b\nrename b c", "_ZN1a1fEv", "_ZN1b1fEv"},                      // a::f()
      {"rename a b\nrename a::C x::C", "_ZN1a1C1fENS_1DE", "_ZN1x1C1fEN1b1DE"},  // a::C::f(a::D)
      {"rename a b\nrename a::keep a::keep", "_ZN1a4keepB1tEv",
       "_ZN1a4keepB1tEv"},                                             // a::keep[abi:t]()
      {"rename shop shop::v2", "_ZN4shop2v21fEv", "_ZN4shop2v21fEv"},  // shop::v2::f()
      {"path src/ lib/\npath src/x/ y/", "src/x/a.c;f", "y/a.c;f"},
      {"type m y", "_Z1fPmPy", "_Z1fPyS_"},  // f(unsigned long*, unsigned long long*)
      {"type m y", "_Z1fM1AFvmEPFvyE",
       "_Z1fM1AFvyEPFvyE"},  // f(void (A::*)(unsigned long), void (*)(unsigned long long))
      {"tag rel1* rel200", "_Z1fB6rel104v", "_Z1fB6rel200v"},      // f[abi:rel104]()
      {"use libstdc++-to-libc++", "_Z4nameB5cxx11v", "_Z4namev"},  // name[abi:cxx11]()
      {"tag - wide", "main", "main"},
      {"rename f \"(anonymous namespace)::f\"", "a.cc;_ZL1fi",
       "a.cc;_ZN12_GLOBAL__N_11fEi"},  // static f(int)

      {"rename \"(anonymous namespace)::f\" detail::f", "a.cc;_ZN12_GLOBAL__N_11fEv",
       "_ZN6detail1fEv"},
  };
  for (const Case& c : cases) {
    const Rewrite result = Apply(c.rules, c.name);
    EXPECT_TRUE(result.settled()) << c.rules;
    EXPECT_EQ(result.name, c.expected) << c.rules;
  }
}

TEST(Rewriter, ComposesRulesForAScopeAndForWhatIsInIt) {
  const Case cases[] = {
      // shop::Basket::add(int), whichever way the class's rule spells its namespace
      {"rename shop store\nrename shop::Basket shop::Cart", "_ZN4shop6Basket3addEi",
       "_ZN5store4Cart3addEi"},
      {"rename shop store\nrename store::Basket store::Cart", "_ZN4shop6Basket3addEi",
       "_ZN5store4Cart3addEi"},
      {"rename shop store\nrename shop::Basket store::Cart", "_ZN4shop6Basket3addEi",
       "_ZN5store4Cart3addEi"},
      {"rename shop shop::v2\nrename shop::Basket shop::Cart", "_ZN4shop6Basket3addEi",
       "_ZN4shop2v24Cart3addEi"},
      {"rename a b\nrename a::C a::D\nrename a::C::f a::C::g", "_ZN1a1CIiE1fEv",
       "_ZN1b1DIiE1gEv"},  // a::C<int>::f()
      {"rename a b\nrename b::C b::D\nrename b::D::f b::D::g", "_ZN1a1CIiE1fEv", "_ZN1b1DIiE1gEv"},
      {"rename a b\nencoding N1a1fEi N1a1fEl", "_ZN1a1fEi", "_ZN1b1fEl"},          // a::f(int)
      {"rename Cup Mug\ntype P3Cup R3Cup", "_Z1fP3Cup", "_Z1fR3Mug"},              // f(Cup*)
      {"rename a b\nrename b a\nrename a::C b::D", "_ZN1a1C1fEv", "_ZN1b1D1fEv"},  // a::C::f()
      {"rename a b\nrename b a\nrename b::C a::D", "_ZN1a1C1fEv", "_ZN1b1C1fEv"},
      {"rename base core::base", "_Z1fIN4base1XEEDTcldtfp_4baseEET_",
       "_Z1fIN4core4base1XEEDTcldtfp_4baseEET_"},  // decltype(x.base()) f<base::X>(base::X)
      {"path C:\\work\\ /build/", "C:\\work\\src\\a.cc;f", "/build/src/a.cc;f"},
      {"path src// moved//", "src//a.c;f", "moved//a.c;f"},
      {"path src/a.c ./src//b.c", "src/a.c;f", "./src//b.c;f"},
      {"path ./src ./lib", "src/a.c;f", "lib/a.c;f"},
      {"path src/ lib/x/", "src\\y\\a.cc;f", "lib\\x\\y\\a.cc;f"},
  };
  for (const Case& c : cases) {
    EXPECT_EQ(Apply(c.rules, c.name).name, c.expected) << c.rules;
    EXPECT_EQ(Apply(c.rules, c.expected, Direction::kNewToOld).name, c.name) << c.rules;
  }
}

TEST(Rewriter, ListsTheFewSpellingsThatTheRulesLeaveOpen) {
  const Case cases[] = {
      {"rename a b\nrename a c", "x.cc;_ZN1aL1fEv", "x.cc;_ZN1bL1fEv x.cc;_ZN1cL1fEv"},  // a::f()
      {"path a b\npath a c", "a/x.c;f", "b/x.c;f c/x.c;f"},
      // decltype(x.fill()) f<Cup>(Cup)
      {"rename Cup::fill Cup::pour", "_Z1fI3CupEDTcldtfp_4fillEET_",
       "_Z1fI3CupEDTcldtfp_4fillEET_ _Z1fI3CupEDTcldtfp_4pourEET_"},
      // decltype(lib::Is<T>::v) app::f<int>(), where that may be app::lib
      {"rename lib zed", "_ZN3app1fIiEEDtsr3lib2IsIT_EE1vEv",
       "_ZN3app1fIiEEDtsr3zed2IsIT_EE1vEv _ZN3app1fIiEEDtsr3lib2IsIT_EE1vEv"},
      // decltype(lib::Is<T>::v) f<int>(), where v2 may be inline
      {"rename lib lib::v2", "_Z1fIiEDtsr3lib2IsIT_EE1vEv",
       "_Z1fIiEDtsr3lib2v22IsIT_EE1vEv _Z1fIiEDtsr3lib2IsIT_EE1vEv"},
      {"rename f ns::f", "a.cc;_ZL1fv", "a.cc;_ZN2nsL1fEv _ZN2ns1fEv"},  // static f()
      {"rename f g", "a.cc;_ZL1fv", ""},
      {"rename a b\nrename a::f b::g", "_ZN1a1fEv", ""},
      {"tag v1 v*", "_Z1fB2v1v", ""},  // f[abi:v1]()
  };
  for (const Case& c : cases) {
    EXPECT_EQ(llvm::join(Apply(c.rules, c.name).spellings, " "), c.expected) << c.rules;
  }
}

TEST(Rewriter, NamesTheRuleThatDoesNotSettleASpelling) {
  const Case cases[] = {
      {"tag v1 v*", "_Z1fB2v1v", "r:1: tag v1 v*"},                     // f[abi:v1]()
      {"tag - wide", "_Z1fv", "r:1: tag - wide"},                       // f()
      {"rename a b\nrename a c", "a.cc;_ZN1a1fEv", "r:2: rename a c"},  // a::f()
      {"path a b\npath a c", "a/x.c;f", "r:2: path a c"},
      {"path a/ b/", "_ZL1fv.__uniq.1", "r:1: path a/ b/"},       // static f(), in an unknown file
      {"type 3Cup K3Mug", "_Z1fPK3Cup", "r:1: type 3Cup K3Mug"},  // f(Cup const*)
      {"rename api ns::api", "_ZZ3apiE1x", "r:1: rename api ns::api"},          // api::x
      {"rename Cup::f f", "_ZNK3Cup1fEi", "r:1: rename Cup::f f"},              // Cup::f(int) const
      {"rename a::B::N b::N", "_ZN1a1BIiE1N1fEv", "r:1: rename a::B::N b::N"},  // a::B<int>::N::f()
      {"tag b m", "_Z1hB1b1UB1m", "r:1: tag b m"},  // h[abi:b](U[abi:m])
      {"rename api ns::api", "api", "r:1: rename api ns::api"},
      {"rename Cup::fill Cup::pour", "_Z1fI3CupEDTcldtfp_4fillEET_",
       "r:1: rename Cup::fill Cup::pour"},  // decltype(x.fill()) f<Cup>(Cup)
      {"use clang-18-mangling", "_Z1fIiEvv", "clang-18-mangling:"},             // f<int>()
      {"use libstdc++-to-libc++", "_Z1fSt9exception", "libstdc++-to-libc++:"},  // f(std::exception)
  };
  for (const Case& c : cases) {
    const Rewrite result = Apply(c.rules, c.name);
    EXPECT_EQ(result.outcome, Result::kUnsettled) << c.rules;
    EXPECT_EQ(result.name, c.name);
    EXPECT_EQ(result.rule.rfind(c.expected, 0), 0U) << result.rule;
  }
}

TEST(Rewriter, GivesNoResultThatItCannotProve) {
  EXPECT_EQ(Apply("name 1f 1g", "_ZN1fEv").outcome,
            Result::kUnverified);  // f(), as no compiler spells it
  EXPECT_EQ(Apply("type 3Cup i", "_ZN3Cup4fillEv").outcome, Result::kUnverified);  // Cup::fill()
  EXPECT_EQ(Apply("name 1f 1g", "_ZN1f4tur").outcome, Result::kUnparseable);
  EXPECT_EQ(Apply("name 1f 1g", DeepNames(100'000)[0]).outcome, Result::kTooComplex);
}

TEST(Rewriter, FollowsAMovedFileInTheUniqueNameSuffix) {
  EXPECT_EQ(Apply("path a.cc b.cc", "f.__uniq." + UniqNumber("a.cc")).name,
            "f.__uniq." + UniqNumber("b.cc"));
  EXPECT_EQ(Apply("path a.cc b.cc", "f.__uniq.1").outcome, Result::kUnchanged);
}

TEST(Rewriter, NeverExpandsSubstitutions) {
  EXPECT_EQ(Apply("rename f g", ExponentialName("f", 500)).name, ExponentialName("g", 500));
}

TEST(Rewriter, FollowsTemplatesModulesAndNumbers) {
  const Case cases[] = {
      // Table<int>::swap(Table<char>&)
      {"template Table<T> Table<T,false>", "_ZN5TableIiE4swapERS_IcE",
       "_ZN5TableIiLb0EE4swapERS_IcLb0EE"},
      {"template Buf<4ul,T> Buf<8ul,T>", "_Z1f3BufILm4EcE",
       "_Z1f3BufILm8EcE"},                                                   // f(Buf<4ul, char>)
      {"template Out Out<char>", "_ZN3Out3putERS_", "_ZN3OutIcE3putERS0_"},  // Out::put(Out&)
      {"template a::T<X> b::U<X,int>", "_Z1fN1a1TIcEE", "_Z1fN1b1UIciEE"},   // f(a::T<char>)
      {"rename a b\ntemplate a::T<X> a::T<X,int>", "_Z1fN1a1TIcEE", "_Z1fN1b1TIciEE"},
      {"module geo geo.core", "_ZW3geo4areai", "_ZW3geoW4core4areai"},  // area@geo(int)
      // sort<main::$_0>(main::$_0), and main::{lambda(int)#1}::operator()(int) const
      {"renumber main::$_ 0:1 1:2", "a.cc;_Z4sortIZ4mainE3$_0EvT_", "a.cc;_Z4sortIZ4mainE3$_1EvT_"},
      {"rename main::$_0 main::$_10", "_Z4sortIZ4mainE3$_0EvT_", "_Z4sortIZ4mainE4$_10EvT_"},
      {"renumber main::{lambda(int)} 1:2", "_ZZ4mainENKUliE_clEi", "_ZZ4mainENKUliE0_clEi"},
      {"renumber main::{lambda(char)} 1:2", "_ZZ4mainENKUliE_clEi", "_ZZ4mainENKUliE_clEi"},
      // Cup::Cup()::{lambda()#2}::operator()() const, f(int)::Guard::run() and g(Cup::{unnamed
      // type#1})
      {"rename Cup Mug\nrenumber Cup::Cup::{lambda()} 2:1", "_ZZN3CupC1EvENKUlvE0_clEv",
       "_ZZN3MugC1EvENKUlvE_clEv"},
      {"renumber f(int)::Guard 1:2", "_ZZ1fiEN5Guard3runEv", "_ZZ1fiEN5Guard3runE_0v"},
      {"renumber f(char)::Guard 1:2", "_ZZ1fiEN5Guard3runEv", "_ZZ1fiEN5Guard3runEv"},
      {"renumber \"Cup::{unnamed type}\" 1:3", "_Z1gN3CupUt_E", "_Z1gN3CupUt1_E"},
  };
  for (const Case& c : cases) {
    EXPECT_EQ(Apply(c.rules, c.name).name, c.expected) << c.rules;
    EXPECT_EQ(Apply(c.rules, c.expected, Direction::kNewToOld).name, c.name) << c.rules;
  }
  EXPECT_EQ(Apply("module geo -", "_ZW3geo4areai").name, "_Z4areai");
  EXPECT_EQ(Apply("module - geo", "_Z4areai").outcome, Result::kUnsettled);
  EXPECT_EQ(Apply("template T<X> T<X,_>", "_Z1f1TIcE").outcome, Result::kUnsettled);  // f(T<char>)
}

}  // namespace
}  // namespace cxxremap
