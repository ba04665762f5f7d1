#include "remap/names/index/rust_names.h"

#include <cstddef>
#include <cstdint>

#include "remap/names/rust/pairing.h"
#include "remap/names/rust/rust_name.h"

namespace cxxremap {

void MatchRustNames(const Index::Table& table, const std::vector<std::string_view>& old_names,
                    const BodyHashes& hashes, std::vector<Verdict>& verdicts) {
  std::vector<std::string_view> new_names;
  new_names.reserve(table.size());
  for (uint32_t i = 0; i < table.size(); ++i) new_names.push_back(table.name(i));
  std::vector<RustChoice> choices(old_names.size());
  for (size_t i = 0; i < old_names.size(); ++i) {
    if (table.MatchOf(verdicts[i]).found()) choices[i].position = verdicts[i].position;
  }
  PairRustNames(old_names, new_names, hashes, choices);
  for (size_t i = 0; i < old_names.size(); ++i) {
    if (table.MatchOf(verdicts[i]).found()) continue;
    if (choices[i].position) {
      verdicts[i] = {*choices[i].position, Outcome::kRemapped};
    } else if (RustName::Parse(old_names[i])) {
      verdicts[i].outcome = choices[i].ambiguous ? Outcome::kAmbiguous : Outcome::kMissing;
    }
  }
}

}  // namespace cxxremap
