#include "remap/names/rust/pairing.h"

#include <array>
#include <map>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/name_map.h"
#include "remap/names/rust/rust_name.h"

namespace cxxremap {
namespace {

enum Side : uint8_t { kOld, kNew };

// A function may be compiled into several codegen units, and then has a name in each.
struct Copy {
  RustName name;
  uint32_t position;
};
struct Function {
  std::vector<Copy> copies;  // Those without a match yet.
  std::set<uint64_t> bodies;
  bool is_paired = false;
};

// The functions of both builds that have one key, by symbol.
using Namesakes = std::array<std::map<std::string_view, Function>, 2>;

// All copies are of one function, so the units only make for the closest counts.
void PairCopies(Function& old_function, Function& new_function, std::vector<RustChoice>& choices) {
  old_function.is_paired = new_function.is_paired = true;
  for (const int detail : {2, 1, 0}) {
    const auto place = [&](const Copy& copy) {
      return std::pair(detail > 0 ? copy.name.crate : "", detail > 1 ? copy.name.unit_number : "");
    };
    std::multimap<std::pair<std::string_view, std::string_view>, Copy> free;
    for (const Copy& copy : std::exchange(new_function.copies, {})) free.emplace(place(copy), copy);
    llvm::erase_if(old_function.copies, [&](const Copy& copy) {
      const auto found = free.lower_bound(place(copy));
      if (found == free.end() || found->first != place(copy)) return false;
      choices[copy.position].position = found->second.position;
      free.erase(found);
      return true;
    });
    for (const auto& entry : free) new_function.copies.push_back(entry.second);
  }
}

// Pairs the functions that are alone on both sides with their bodies, or else without regard to it.
void PairUnique(Namesakes& namesakes, bool by_body, std::vector<RustChoice>& choices) {
  std::map<std::set<uint64_t>, std::array<std::vector<Function*>, 2>> groups;
  for (const Side side : {kOld, kNew}) {
    for (auto& [symbol, function] : namesakes[side]) {
      if (function.is_paired || (by_body && function.bodies.empty())) continue;
      groups[by_body ? function.bodies : std::set<uint64_t>()][side].push_back(&function);
    }
  }
  for (const auto& [bodies, group] : groups) {
    if (group[kOld].size() != 1 || group[kNew].size() != 1) continue;
    PairCopies(*group[kOld].front(), *group[kNew].front(), choices);
  }
}

void PairNamesakes(Namesakes& namesakes, std::vector<RustChoice>& choices) {
  for (auto& [symbol, function] : namesakes[kOld]) {
    const auto same = namesakes[kNew].find(symbol);
    if (same != namesakes[kNew].end()) PairCopies(function, same->second, choices);
  }
  PairUnique(namesakes, /*by_body=*/true, choices);
  PairUnique(namesakes, /*by_body=*/false, choices);
  const auto is_paired = [](const auto& entry) { return entry.second.is_paired; };
  if (llvm::all_of(namesakes[kNew], is_paired)) return;
  for (const auto& [symbol, function] : namesakes[kOld]) {
    for (const Copy& copy : function.copies)
      choices[copy.position].ambiguous |= !function.is_paired;
  }
}

}  // namespace

void PairRustNames(const std::vector<std::string_view>& old_names,
                   const std::vector<std::string_view>& new_names, const BodyHashes& hashes,
                   std::vector<RustChoice>& choices) {
  NameSet taken;
  for (const RustChoice& choice : choices) {
    if (choice.position) taken.insert(new_names[*choice.position]);
  }

  absl::flat_hash_map<uint64_t, Namesakes> by_key;
  const auto add = [&](Side side, uint32_t position, std::string_view text, bool is_free) {
    const std::optional<RustName> name = RustName::Parse(text);
    if (!name) return;
    Function& function = by_key[name->key][side][name->symbol];
    if (is_free) function.copies.push_back({*name, position});
    if (!hashes.known()) return;
    const BodyHashes::List bodies = (side == kOld ? hashes.of_old : hashes.of_new)(position);
    function.bodies.insert(bodies.begin(), bodies.end());
  };
  // A list may repeat a name.
  NameMap<uint32_t> firsts;
  for (uint32_t i = 0; i < old_names.size(); ++i) {
    if (firsts.try_emplace(old_names[i], i).second)
      add(kOld, i, old_names[i], !choices[i].position);
  }
  for (uint32_t i = 0; i < new_names.size(); ++i) {
    add(kNew, i, new_names[i], taken.insert(new_names[i]).second);
  }
  for (auto& [key, namesakes] : by_key) PairNamesakes(namesakes, choices);
  for (uint32_t i = 0; i < old_names.size(); ++i) choices[i] = choices[firsts[old_names[i]]];
}

}  // namespace cxxremap
