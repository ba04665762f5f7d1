// Finds the records of one module's functions in an old profile, as a compiler would: without the
// names of the rest of the build, and without reading the rest of the profile.
//
//   find_records old.profdata rules.txt FUNCTIONS
//
// Each line of FUNCTIONS has a name and its control-flow hash.

#include <chrono>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "cxxremap/instr_reader.h"

namespace {

using cxxremap::InstrLookup;
using Clock = std::chrono::steady_clock;

int Fail(const std::string& message) {
  std::cerr << message << '\n';
  return 1;
}

std::string Describe(const InstrLookup& found) {
  if (found.record != nullptr) {
    return std::to_string(found.record->counters.size()) + " counters, from " +
           std::string(found.old_name);
  }
  if (found.outcome == InstrLookup::Outcome::kDamaged) return "the profile is damaged";
  return found.outcome == InstrLookup::Outcome::kBodyChanged ? "its body has changed" : "no record";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return Fail("usage: find_records PROFILE RULES FUNCTIONS");
  std::ifstream list(argv[3]);
  if (!list) return Fail(std::string("cannot read ") + argv[3]);
  std::vector<std::pair<std::string, uint64_t>> functions;
  for (std::pair<std::string, uint64_t> each; list >> each.first >> each.second;)
    functions.push_back(each);

  const Clock::time_point start = Clock::now();
  const absl::StatusOr<cxxremap::Rules> rules = cxxremap::Rules::Load({argv[2]});
  if (!rules.ok()) return Fail(std::string(rules.status().message()));
  const absl::StatusOr<cxxremap::InstrReader> reader = cxxremap::InstrReader::Open(argv[1], *rules);
  if (!reader.ok()) return Fail(std::string(reader.status().message()));
  std::vector<InstrLookup> lookups;
  lookups.reserve(functions.size());
  for (const auto& [name, body_hash] : functions) lookups.push_back(reader->Find(name, body_hash));
  const std::chrono::duration<double, std::milli> taken = Clock::now() - start;

  size_t found = 0;
  for (size_t i = 0; i < functions.size(); ++i) {
    std::cout << functions[i].first << ": " << Describe(lookups[i]) << '\n';
    found += lookups[i].record != nullptr ? 1 : 0;
  }
  std::cerr << "found " << found << " of " << functions.size() << " in " << taken.count()
            << " ms\n";
  return 0;
}
