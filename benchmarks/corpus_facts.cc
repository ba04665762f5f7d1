// Says how well the parser copes with a list of distinct symbols on standard input: whether each
// has a key of its own and is mangled back to its bytes, and how far they are from the limits.

#include <algorithm>
#include <iostream>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "remap/names/index/symbol_key.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

int Depth(const Term* term, absl::flat_hash_map<const Term*, int>& known) {
  if (term == nullptr || term->IsLeaf()) return 0;
  if (const auto found = known.find(term); found != known.end()) return found->second;
  const int depth = 1 + std::max(Depth(term->left, known), Depth(term->right, known));
  return known[term] = depth;
}

void Report() {
  size_t names = 0;
  size_t parsed = 0;
  size_t survived = 0;
  size_t longest = 0;
  int deepest = 0;
  absl::flat_hash_set<Fingerprint> keys;
  Parser parser;
  for (std::string name; std::getline(std::cin, name); ++names) {
    keys.insert(SymbolKey::Of(name, Equivalences::None()).key);
    longest = std::max(longest, name.size());
    const std::string_view symbol = ProfileName::Split(name).symbol;
    parser.Reset();
    const Term* term = parser.Parse(symbol).term;
    if (term != nullptr) {
      ++parsed;
      parser.NumberOccurrences();
      absl::flat_hash_map<const Term*, int> depths;
      deepest = std::max(deepest, Depth(term, depths));
    }
    if (term != nullptr && Mangle(*term) == symbol) {
      ++survived;
    } else {
      std::cerr << "not mangled back: " << name << '\n';
    }
  }
  std::cout << "Of " << names << " names, " << parsed << " parse and " << survived
            << " are mangled back to their bytes. They have " << keys.size()
            << " keys.\nThe longest has " << longest << " bytes, and the deepest tree " << deepest
            << " levels.\n";
}

}  // namespace
}  // namespace cxxremap

int main() { cxxremap::Report(); }
