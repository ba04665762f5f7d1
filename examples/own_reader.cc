// Adds remapping to a profile format of one's own, with the core library alone. Like LLVM's, this
// format spells out each function's name and keeps only the hash of its most frequent callee.

#include <cstdint>
#include <iostream>
#include <optional>
#include <string_view>
#include <vector>

#include "cxxremap/index.h"
#include "cxxremap/rules.h"

namespace {

struct Record {
  std::string_view function;
  uint64_t calls;
  uint64_t callee_hash;
};

std::vector<Record> ReadOldProfile() {
  constexpr std::string_view kAdd = "_ZN4shop6Basket3addEi";       // shop::Basket::add(int)
  constexpr std::string_view kTotal = "_ZNK4shop6Basket5totalEv";  // shop::Basket::total() const
  constexpr std::string_view kClear = "_ZN4shop6Basket5clearEv";   // shop::Basket::clear()
  return {{"main", 1, cxxremap::NameHash(kAdd)},
          {kAdd, 900, cxxremap::NameHash(kTotal)},
          {kTotal, 850, 0},
          {kClear, 2, 0}};
}

}  // namespace

int main() {
  const absl::StatusOr<cxxremap::Rules> rules =
      cxxremap::Rules::Parse("rename shop::Basket shop::Cart", "rules.txt");
  if (!rules.ok()) {
    std::cerr << rules.status().message() << '\n';
    return 1;
  }
  const cxxremap::Index new_build(*rules, {
                                              "main",
                                              "_ZN4shop4Cart3addEi",     // shop::Cart::add(int)
                                              "_ZNK4shop4Cart5totalEv",  // shop::Cart::total()
                                          });

  const std::vector<Record> profile = ReadOldProfile();
  std::vector<std::string_view> old_names;
  old_names.reserve(profile.size());
  for (const Record& record : profile) old_names.push_back(record.function);
  const cxxremap::Mapping mapping(new_build, old_names);

  for (size_t i = 0; i < profile.size(); ++i) {
    const cxxremap::Match match = mapping.match(i);
    if (!match.found()) {
      std::cout << "dropped " << old_names[i] << ": " << OutcomeName(match.outcome) << '\n';
      continue;
    }
    std::cout << match.name << ": " << profile[i].calls << " calls";
    // NewHash() would give the hash to store; PositionOf() leads to the name.
    const std::optional<size_t> callee = mapping.PositionOf(profile[i].callee_hash);
    if (callee) std::cout << ", mostly to " << mapping.ProfileName(*callee);
    std::cout << '\n';
  }
  return 0;
}
