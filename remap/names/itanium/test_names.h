// Names for tests: from testdata/names, and built to be hard.

#ifndef REMAP_NAMES_ITANIUM_TEST_NAMES_H_
#define REMAP_NAMES_ITANIUM_TEST_NAMES_H_

#include <fstream>
#include <initializer_list>
#include <iterator>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cxxremap {

inline std::string ReadTestNames(const std::string& file) {
  std::ifstream in("testdata/names/" + file);
  return {std::istreambuf_iterator<char>(in), {}};
}

inline constexpr const char* kPairFiles[] = {"googletest-clang.pairs", "googletest-gcc.pairs",
                                             "json-clang.pairs"};

// What a compiler called the same symbols before and after a rule.
struct CompilerPairs {
  explicit CompilerPairs(const std::string& file) {
    std::istringstream in(ReadTestNames(file));
    std::getline(in.ignore(2), rule);
    for (std::string a, b; in >> a >> b;) pairs.emplace_back(a, b);
  }

  std::string rule;
  std::vector<std::pair<std::string, std::string>> pairs;
};

inline std::string Repeat(std::string_view text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

// FUNCTION(P<int, int>, P<P<int, int>, P<int, int>>, ...), each parameter twice the last.
inline std::string ExponentialName(const std::string& function, int doublings) {
  const auto substitution = [](int index) {
    std::string digits;
    for (; digits.empty() || index > 0; index /= 36) {
      digits.insert(0, 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[index % 36]);
    }
    return "S" + digits + "_";
  };
  std::string name = "_Z" + std::to_string(function.size()) + function + "1PIiiE";
  for (int i = 0; i < doublings; ++i) name += "S_I" + Repeat(substitution(i), 2) + "E";
  return name;
}

// For each production that can hold itself, a use of `f` that nests it this deep.
inline std::vector<std::string> DeepNames(size_t depth) {
  const auto nest = [depth](const char* start, const char* open, const char* core,
                            const char* close, const char* end) {
    return start + Repeat(open, depth) + core + Repeat(close, depth) + end;
  };
  return {
      nest("_Z1f", "P", "i", "", ""),           nest("_Z1f", "1AI", "i", "E", ""),
      nest("_Z1f", "A1_", "i", "", ""),         nest("_Z1f", "PF", "v", "vE", ""),
      nest("_Z1f", "U1q", "i", "", ""),         nest("_Z1f", "u1tI", "i", "E", ""),
      nest("_Z1fI", "J", "i", "E", "Evv"),      nest("_Z1fI", "Tp", "Tyi", "", "Evv"),
      nest("_Z1fI", "Ty", "i", "", "Evv"),      nest("_Z1fI", "Tt", "Ty", "E", "iEvv"),
      nest("_Z1fDT", "ng", "fp_", "", "E"),     nest("_Z1fDTil", "di1x", "fp_", "", "EE"),
      nest("_Z1fDT", "rqQ", "fp_", "E", "E"),   nest("_Z1f", "DTsr", "T_", "1xE", ""),
      nest("_Z", "Z", "1fv", "E1gv", ""),       nest("_ZZ1fvE", "Z1gvE", "1x", "", ""),
      nest("_Z", "Th0_", "1fv", "", ""),        nest("_Z1f", "N1Acv", "i", "E", ""),
      nest("_Z1f", "N1ACI1", "1B", "E", ""),    nest("_Z1f", "N1AUl", "i", "E_E", ""),
      nest("_Z1f", "Z1gvE1AI", "i", "E_0", ""),
  };
}

// The same for lists, which the parser reads in a loop but which are deep as trees.
inline std::vector<std::string> LongNames(size_t length) {
  return {"_Z1f" + Repeat("i", length), "_Z1fI" + Repeat("Li1E", length) + "Evv",
          "_ZN1f" + Repeat("1a", length) + "Ev", "_Z1f" + Repeat("B1t", length) + "v",
          "_Z1f" + Repeat("W1m", length) + "1A"};
}

// Symbols and rules at random, from so few words that they often meet. Some do not parse.
class RandomNames {
 public:
  explicit RandomNames(unsigned seed) : random_(seed) {}

  std::string Symbol() {
    return Expand(Pick({"_Z<name><type>", "_Z<name><type><type><type>", "_Z<name><type><type>",
                        "_Z<name>v", "_ZTV<type>", "_ZZ<name>vE<id>", "_ZZ<name>vE<id>_0",
                        "_ZNK<id><id>E<type>", "_ZNK<id>Ev", "_ZN<id><id>C2E<type>", "<word>",
                        "_ZN<id><id>plE<type>", "_Z<name>I<type>E<type>", "a.cc;_ZL<id><type>",
                        "_Z<name>v.cold", "_ZGVbN2v_<word>", "_ZZ<id>vE12_Z3aaav.Frame"}),
                  0);
  }

  std::string Rules() {
    std::string text;
    for (size_t count = 1 + random_() % 3; count > 0; --count) {
      const bool is_swap = random_() % 3 != 0;
      text += Expand(is_swap ? Pick({"name <plain> <plain>", "rename <word> <word>",
                                     "rename aaa::<word> aaa::<word>", "type <plain> <plain>",
                                     "rename <word>::<word> <word>::<word>", "tag <tag> <tag>",
                                     "name N3aaa<plain>E N3aaa<plain>E"})
                             : Pick({"rename <word> <word>::<word>", "rename <word>::<word> <word>",
                                     "type P<plain> <plain>", "type <plain>IiE <plain>", "tag t* u",
                                     "tag <tag> -", "tag <tag> <tag> in <word>", "type <plain> i",
                                     "encoding <plain>v <plain>v", "rename std::<word> std::<word>",
                                     "rename aaa::operator+ aaa::<word>", "tag <tag> 2x",
                                     "template <word><T> <word><T,_>", "use libc++-versions"}),
                     0);
      text += "\n";
    }
    return text;
  }

 private:
  std::string_view Pick(std::initializer_list<std::string_view> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  // Replaces each of the placeholders below, and keeps any other text.
  std::string Expand(std::string_view pattern, int depth) {
    std::string text;
    while (!pattern.empty()) {
      const std::string_view hole = pattern.substr(0, pattern.find('>') + 1);
      const std::string filled = pattern[0] == '<' ? Fill(hole, depth + 1) : "";
      text += filled.empty() ? pattern.substr(0, 1) : filled;
      pattern.remove_prefix(filled.empty() ? 1 : hole.size());
    }
    return text;
  }

  std::string Fill(std::string_view hole, int depth) {
    if (hole == "<word>") {
      if (random_() % 24 == 0) return std::string(Pick({"std", "allocator", "_GLOBAL__N_1"}));
      return std::string(Pick({"aaa", "aaa", "b", "cc", "longerThanTen", "x3aaa", "ddd", "ee"}));
    }
    if (hole == "<tag>") return std::string(Pick({"t", "tt", "u", "aaa"}));
    if (hole == "<plain>" || hole == "<mangled tag>") {
      const std::string word = Fill(hole == "<plain>" ? "<word>" : "<tag>", depth);
      return std::to_string(word.size()) + word;
    }
    if (hole == "<id>") {
      if (random_() % 8 != 0) return Fill("<plain>", depth);
      return Expand(Pick({"<plain>B<mangled tag>", "<plain>B<mangled tag>", "L<plain>",
                          "<plain>B<mangled tag>B<mangled tag>", "W<plain><plain>"}),
                    depth);
    }
    if (hole == "<name>") {
      if (depth > 4) return Fill("<id>", depth);
      return Expand(Pick({"<id>", "N<id><id>E", "N3aaa<id>E", "N<id><id><id>E", "St<id>",
                          "N<id>I<type>E<id>E", "NS_<id>E", "N<id>E"}),
                    depth);
    }
    if (hole != "<type>") return "";
    if (depth > 4) return "i";
    return Expand(Pick({"<name>", "<name>", "<name>", "P<type>", "RK<type>", "i", "S_", "S0_", "T_",
                        "<id>I<type>E", "SaI<type>E", "M<name>Fv<type>E", "DTdtfp_<plain>E",
                        "DTsrT_<id>E", "DTsr<plain>E<plain>E", "U<plain><type>", "NT_<id>E"}),
                  depth);
  }

  std::mt19937 random_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_TEST_NAMES_H_
