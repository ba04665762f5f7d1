// Names for tests: from testdata/names, and built to be hard.

#ifndef REMAP_NAMES_ITANIUM_TEST_NAMES_H_
#define REMAP_NAMES_ITANIUM_TEST_NAMES_H_

#include <fstream>
#include <iterator>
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

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_TEST_NAMES_H_
